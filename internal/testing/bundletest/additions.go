package bundletest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/testing/builders"
)

// Addition is code that was put at the start of one function of a package.
type Addition struct {
	Text, Package string
	// start is its index in the changed text, in UTF-16 units.
	start int
}

// Each form uses a string, a key or a global that no package of the sample app has. Some use nothing else.
var additionForms = []string{
	`fetch("https://collect%d.example/", { method: "POST" });`,
	`require("child_process").execSync("run%d");`,
	`process.env.SECRET_%d;`,
	`Object.kept%d = this;`,
	`leak%d(Object);`,
	`if (process.argv[2] === "--door%d") throw 0;`,
	`setTimeout(() => console.log("beacon %d"));`,
	`String("%d/x");`,
}

// browserifyRuntime is a package to the source map.
const browserifyRuntime = "browser-pack"

var simpleStart = regexp.MustCompile(`^\([\w$, ]*\)\s*(=>\s*)?\{`)

func decodeText(text []uint16) string { return string(utf16.Decode(text)) }

// Add returns the bundle with an addition in each of count functions of its packages.
func (r *Restored) Add(count int, seed uint64) (changed builders.Files, additions []Addition, err error) {
	k, err := r.newKey()
	if err != nil {
		return nil, nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, index := range random.Perm(len(k.cache.Functions)) {
		const longestStart = 200
		start := max(int(k.cache.Functions[index].Start)-len(wrapperStart), 0)
		head := simpleStart.FindString(decodeText(k.text[start:min(start+longestStart, len(k.text))]))
		if name := k.ofFunction(index).name; name != "" && name != browserifyRuntime && head != "" && !r.isLoader(index) && len(additions) < count {
			text := fmt.Sprintf(additionForms[len(additions)%len(additionForms)], 1000+random.IntN(9000))
			additions = append(additions, Addition{text, name, start + len(head)})
		}
	}
	slices.SortFunc(additions, func(a, b Addition) int { return a.start - b.start })
	var text strings.Builder
	done, added := 0, 0
	for index, addition := range additions {
		text.WriteString(decodeText(k.text[done:addition.start]) + addition.Text)
		additions[index].start, done, added = addition.start+added, addition.start, added+len(addition.Text)
	}
	return builders.Files{Entry: text.String() + decodeText(k.text[done:]), Entry + ".map": r.files[Entry+".map"]}, additions, nil
}

// isLoader reports whether a function is Rollup's, which tests whether a module has run. Its start is not the package's.
func (r *Restored) isLoader(function int) bool {
	m := r.Bundle.ModuleOf(function)
	return r.Bundle.Tool == "rollup" && m.Loader != nil && m.In.Index == function
}

// Fate says what became of some additions. One that is neither modified nor hidden counts as the app's own code.
type Fate struct {
	Modified    int
	Own, Hidden []string
}

// FateOf is for the bundle that Add returned.
func (r *Restored) FateOf(additions []Addition) (fate Fate, err error) {
	k, err := r.newKey()
	if err != nil {
		return fate, err
	}
	isModified, isOwn := make([]bool, len(additions)), make([]bool, len(additions))
	for function := range k.cache.Functions {
		for _, position := range k.positionsOf(int32(function)) {
			at := int(position.Position) - len(wrapperStart)
			next, _ := slices.BinarySearchFunc(additions, at+1, func(a Addition, at int) int { return a.start - at })
			if next == 0 || at >= additions[next-1].start+len(additions[next-1].Text) {
				continue
			}
			origin := ast.Origin{Function: int32(function), Offset: position.Offset}
			isModified[next-1] = isModified[next-1] || r.Bundle.ModifiedAt(origin) != nil
			isOwn[next-1] = isOwn[next-1] || r.Bundle.PackageAt(origin) == nil
		}
	}
	for index, addition := range additions {
		switch {
		case isModified[index]:
			fate.Modified++
		case isOwn[index]:
			fate.Own = append(fate.Own, addition.Package+": "+addition.Text)
		default:
			fate.Hidden = append(fate.Hidden, addition.Package+": "+addition.Text)
		}
	}
	return fate, nil
}
