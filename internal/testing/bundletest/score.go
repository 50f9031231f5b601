package bundletest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// largePackage is the size in the bundle from which a package ought to be found.
const largePackage = 5000

// Score compares a restored tree with the source map.
type Score struct {
	// PackageNodes counts the nodes of the tree that come from packages, and Moved those that are under node_modules.
	PackageNodes, Moved int
	// Stayed counts the others by their packages.
	Stayed map[string]int
	// AppFunctions counts the app's functions, and Taken describes those that were given to a package.
	AppFunctions int
	Taken        []string
	// Large counts the packages over 5 KB, and Missed names those that were not found.
	Large  int
	Missed []string
	// Listed counts the packages that were found, and False names those that the bundle does not hold.
	Listed int
	False  []string
	// Versioned counts those for which versions are claimed, and WrongVersions describes the claims without the true one.
	Versioned     int
	WrongVersions []string
	// Modified describes all that is listed as that.
	Modified []string
	// Named counts the functions that were given their names in a package, and WrongNames lists those that the source does not bear out.
	Named      int
	WrongNames []string
}

// Score marks the tree that WriteTree wrote. installed is the folder whose node_modules was bundled.
func (r *Restored) Score(installed string) (*Score, error) {
	k, err := r.newKey()
	if err != nil {
		return nil, err
	}
	s := &Score{Stayed: map[string]int{}}
	inPackages := s.countNodes(k, r.Tree, strings.Contains(r.files[Entry+".map"], `"sourcesContent"`))
	for index := range k.cache.Functions {
		if !k.ofFunction(index).isApp {
			continue
		}
		if s.AppFunctions++; inPackages[index] != "" || r.Bundle.PackageOf(index) != nil {
			s.Taken = append(s.Taken, fmt.Sprintf("%s: %s", r.Bundle.ModuleOf(index).Path, k.excerpt(index)))
		}
	}
	if r.Bundle != nil {
		s.countPackages(k, r.Bundle.Packages, installed)
		s.Modified = Modified(r.Bundle)
	}
	return s, nil
}

func (k *key) excerpt(function int) string {
	const longest = 60
	start := max(int(k.cache.Functions[function].Start)-len(wrapperStart), 0)
	return fmt.Sprintf("%q", decodeText(k.text[start:min(start+longest, len(k.text))]))
}

// countNodes returns the path of each function that is under node_modules.
func (s *Score) countNodes(k *key, tree map[string]*ast.Program, hasSources bool) map[int]string {
	inPackages := map[int]string{}
	for path, file := range tree {
		isPackage := strings.HasPrefix(path, "node_modules/")
		file.Main.Walk(func(n *ast.Node) bool {
			if n.SpellsFunction() && isPackage && n.Origin.IsKnown() && n.Func().Index != file.Main.Index {
				inPackages[n.Func().Index] = path
			}
			if v := cmp.Or(n.Var(), n.Target().Var()); n.Kind.IsStatement() && v != nil && hasSources && strings.HasPrefix(v.Reason, "its code matches") {
				if s.Named++; !k.isNamed(cmp.Or(n.Func(), n.Value().Func()), v.Name) {
					s.WrongNames = append(s.WrongNames, v.Name)
				}
			}
			switch name := k.ofOrigin(n.Origin).name; {
			case name == "":
			case isPackage:
				s.PackageNodes, s.Moved = s.PackageNodes+1, s.Moved+1
			default:
				s.PackageNodes++
				s.Stayed[name]++
			}
			return true
		})
	}
	return inPackages
}

func (s *Score) countPackages(k *key, found []*bundle.Package, installed string) {
	sizes, versions := map[string]int{}, map[string][]string{}
	for copied, size := range k.sizes() {
		// npm can install a package under another name.
		m := manifestIn(filepath.Join(installed, copied.folder))
		sizes[m.Name] += size
		versions[m.Name] = append(versions[m.Name], m.Version)
	}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		if sizes[name] <= largePackage {
			continue
		}
		if s.Large++; !slices.ContainsFunc(found, func(p *bundle.Package) bool { return p.Name == name }) {
			s.Missed = append(s.Missed, name)
		}
	}
	for _, p := range found {
		// A source map leaves out JSON, so a package of data alone is in the bundle if it is installed.
		isData := !slices.ContainsFunc(p.Modules, func(m *bundle.Module) bool { return len(m.Functions) > 1 })
		if version := manifestIn(filepath.Join(installed, "node_modules", p.Name)).Version; isData && version != "" {
			versions[p.Name] = append(versions[p.Name], version)
		}
		isTrue := func(version string) bool { return slices.Contains(versions[p.Name], version) }
		if s.Listed++; versions[p.Name] == nil {
			s.False = append(s.False, p.Name)
		} else if len(p.Versions) > 0 {
			if s.Versioned++; !slices.ContainsFunc(p.Versions, isTrue) {
				s.WrongVersions = append(s.WrongVersions, fmt.Sprint(p.Name, p.Versions, " is ", versions[p.Name]))
			}
		}
	}
}

// Modified describes all that a bundle lists as that.
func Modified(b *bundle.Bundle) (list []string) {
	for _, p := range b.Packages {
		for _, modified := range p.Modified {
			list = append(list, fmt.Sprintf("%s adds %.60q", modified.Module.Path, modified.Added[:min(len(modified.Added), 6)]))
		}
	}
	return list
}

type manifest struct{ Name, Version string }

// manifestIn gives the zero value for a folder that has none.
func manifestIn(folder string) (m manifest) {
	if data, err := os.ReadFile(filepath.Join(folder, "package.json")); err == nil {
		_ = json.Unmarshal(data, &m)
	}
	return m
}
