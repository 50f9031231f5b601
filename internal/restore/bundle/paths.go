package bundle

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
)

const modulesFolder = "node_modules/"

// SplitPackagePath takes `node_modules/a/node_modules/b/lib/x.js` apart into the folder of its innermost
// package, the name of that, and the rest. All are "" if the path is not in a package.
func SplitPackagePath(file string) (folder, name, rest string) {
	start := strings.LastIndex("/"+file, "/"+modulesFolder)
	if start < 0 {
		return "", "", ""
	}
	start += len(modulesFolder)
	name, rest, isInside := strings.Cut(file[start:], "/")
	if strings.HasPrefix(name, "@") {
		var second string
		second, rest, isInside = strings.Cut(rest, "/")
		name += "/" + second
	}
	if !isInside || name == "" || strings.HasPrefix(name, ".") {
		return "", "", ""
	}
	return file[:start] + name, name, rest
}

var (
	// A hashed id, such as "a/B3", is no path.
	looksLikePath = lazy.Regexp(`^\.\.?/|\.[a-z]{2,4}$`)
	// The store of pnpm, or of Bun, has a folder for each release.
	storeFolder = lazy.Regexp(`^node_modules/\.(?:pnpm|bun)/@?[^/@]+@(\d+\.\d+\.\d+[^/_(]*)[^/]*/(node_modules/.*)`)
)

// setTruePath takes a module's id, if that is a path.
func (m *Module) setTruePath(id string) {
	id = strings.ReplaceAll(id[strings.LastIndex(id, "!")+1:], `\`, "/") // after webpack's loaders
	id, _, _ = strings.Cut(id, "?")
	if !looksLikePath().MatchString(id) {
		return
	}
	file := path.Clean("/" + id)
	if start := strings.Index(file, "/"+modulesFolder); start >= 0 {
		file = file[start:]
	}
	m.Path, m.PathSource = file[1:], FromCache
	if parts := storeFolder().FindStringSubmatch(m.Path); parts != nil {
		m.Version, m.Path = parts[1], parts[2]
	}
}

// namePaths gives every module a path of its own.
func (b *Bundle) namePaths() {
	taken, counts := map[string]bool{}, map[string]int{}
	for _, source := range []PathSource{FromCache, FromReference, MadeUp} {
		for _, m := range b.Modules {
			if m.PathSource != source {
				continue
			}
			wanted := b.wantedPath(m)
			for m.Path = wanted; taken[m.Path]; {
				counts[wanted]++
				m.Path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, path.Ext(wanted)), counts[wanted]+1, path.Ext(wanted))
			}
			taken[m.Path] = true
		}
	}
}

func (b *Bundle) wantedPath(m *Module) string {
	switch {
	case m == b.Modules[0]:
		return "index.js"
	case m.Path != "" && m.PathSource == MadeUp && path.Ext(m.Path) == "":
		return strings.TrimLeft(path.Clean("/"+m.Path), "/") + ".js"
	case m.Path != "":
		return cmp.Or(strings.TrimLeft(path.Clean("/"+m.Path), "/"), "module.js")
	case m.Package == nil && m == b.onlyLoaded():
		return "src/main.js"
	case m.Package != nil:
		return modulesFolder + m.Package.Name + "/" + exportedName(m) + ".js"
	}
	return "modules/" + exportedName(m) + ".js"
}

// onlyLoaded returns the module that the entry does nothing but load, or nil.
func (b *Bundle) onlyLoaded() *Module {
	if list := b.Modules[0].Statements; len(list) == 1 {
		return b.Required(valueOf(list[0]))
	}
	return nil
}

// exportedName is the first name that a module exports, or failing that declares, and that no minifier chose.
func exportedName(m *Module) string {
	var exported, declared string
	note := func(to *string, name string) {
		const shortest, longest = 4, 40
		isTelling := len(name) >= shortest && len(name) <= longest && name != "default" && name != "exports" && name[0] != '_'
		if *to == "" && isTelling && ast.IsPlainName(name) {
			*to = name
		}
	}
	isExports := func(n *ast.Node) bool {
		return m.Loader != nil && (n.IsVariable(m.Exports) || n.HasKey("exports") && n.Object().IsVariable(m.Module))
	}
	for _, statement := range m.Statements {
		walkOwn(statement, false, func(n *ast.Node) {
			switch {
			case n.Is(ast.Assign) && isExports(n.Target().Object()) && !n.Value().Is(ast.Undefined) && !n.Value().Is(ast.Assign):
				note(&exported, n.Target().Key().Text())
			case n.Is(ast.Assign) && isExports(n.Target()) && n.Value().Is(ast.Identifier):
				note(&exported, n.Value().Var().Name)
			case n.Is(ast.Assign) && isExports(n.Target()):
				note(&exported, n.Value().First().Key().Text())
			case n.Is(ast.Call) && isExports(n.Arg(0)):
				note(&exported, n.Arg(1).Text())
			case n.Is(ast.DeclareFunction) || n.Is(ast.DeclareClass):
				note(&declared, n.Func().Name)
			}
		})
	}
	return cmp.Or(exported, declared, "module")
}

// loaderName gives `requireSemverCompare` for node_modules/semver/functions/compare.js.
func loaderName(file string) string {
	_, name, rest := SplitPackagePath(file)
	rest = cmp.Or(rest, file)
	stem := strings.TrimSuffix(path.Base(rest), path.Ext(rest))
	if stem == "index" {
		stem = path.Base(path.Dir(rest))
	}
	if name != "" && (stem == "lib" || stem == "dist" || stem == "src" || stem == name) {
		stem = ""
	}
	var text strings.Builder
	text.WriteString("require")
	isGap := func(char rune) bool {
		return char > unicode.MaxASCII || !unicode.IsLetter(char) && !unicode.IsDigit(char)
	}
	for _, word := range strings.FieldsFunc(name+"/"+stem, isGap) {
		text.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	const longest = 60
	if text.Len() == len("require") || text.Len() > longest {
		return "requireModule"
	}
	return text.String()
}
