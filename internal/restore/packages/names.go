package packages

import (
	"cmp"
	"fmt"

	"github.com/jscls/jscls/internal/js/ast"
)

// realName is what a function or class is called in its package's source.
type realName struct {
	variable *ast.Variable
	function *ast.Function
	name     string
	release  *release
}

func (f *Findings) addNames(p *piece, c *comparison) {
	const shortestName = 3
	for _, one := range p.prints[1:] {
		found := c.results[one]
		isTelling := len(one.Features) > 1 || c.total(one.Features) >= 1
		variable := cmp.Or(one.Variable, one.Node.Var(), one.Node.Func().Self)
		if variable == nil || !found.isUnique || found.similarity < 0.8 || !isTelling {
			continue
		}
		if u := c.release.unit(found.options[0]); len(u.Name) >= shortestName && u.Shape == one.Shape {
			f.names = append(f.names, realName{variable, one.Node.Func(), u.Name, c.release})
		}
	}
}

// GiveNames gives the packages' functions and classes their real names, where the build has destroyed
// those. It returns how many it gave.
func (f *Findings) GiveNames() (count int) {
	// Two functions that match one unit cannot both be it.
	type claim struct {
		name    string
		release *release
		in      *ast.Function
	}
	claims := map[claim]int{}
	for _, real := range f.names {
		claims[claim{real.name, real.release, real.function.Parent}]++
	}
	for _, real := range f.names {
		v := real.variable
		if v.Name != "" || claims[claim{real.name, real.release, real.function.Parent}] > 1 || !ast.IsIdentifier(real.name) {
			continue
		}
		v.Name, v.Source = real.name, ast.InferredName
		v.Reason = fmt.Sprintf("its code matches that of %s in %s %s", real.name, real.release.Name, real.release.Version)
		count++
	}
	return count
}
