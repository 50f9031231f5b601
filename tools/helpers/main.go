// Command helpers writes the table of digests by which internal/restore/transpiler/helper knows the helpers of
// transpilers. `make helper-table` runs it.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

const tablePath = "internal/restore/transpiler/helper/table.txt"

// sample makes every transpiler write all of its helpers.
//
//go:embed sample.txt
var sample string

var minifiers = []builders.Step{
	builders.Terser,
	builders.Terser.With(builders.Options{"compress": builders.Options{"passes": 2}}), // as in webpack
	builders.EsbuildMinify,
	builders.EsbuildMinify.With(builders.Options{"target": "es2015"}),
	builders.SWCMinify,
}

type row struct {
	role  helper.Role
	tools map[string]bool
}

var (
	rows  = map[string]row{}
	words = map[uint32]bool{}
	node  = roundtrip.NewNode("node", "node")
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	log.SetFlags(0)
	defer node.Close()
	iterates := builders.Options{"downlevelIteration": true}
	current := map[string][]builders.Step{
		"tsc":     {builders.TSC("es5").With(iterates), builders.TSC("es2015")},
		"Babel":   {builders.Babel("es5"), builders.Babel("es2015")},
		"swc":     {builders.SWC("es5"), builders.SWC("es2015")},
		"esbuild": {builders.Esbuild("es2015")},
	}
	for _, tool := range slices.Sorted(maps.Keys(current)) {
		missing := maps.Clone(roles[tool])
		for _, step := range current[tool] {
			for _, name := range learn(tool, must(builders.Build(sample, step)), roles[tool]) {
				delete(missing, name)
			}
		}
		if len(missing) > 0 {
			log.Fatalf("the sample does not make %s write %v", tool, missing)
		}
	}
	emit := exec.CommandContext(context.Background(), "node", "tools/helpers/releases/emit.js")
	emit.Stdin, emit.Stderr = strings.NewReader(sample), os.Stderr
	var outputs []struct{ Tool, Release, Text string }
	must(0, json.Unmarshal(must(emit.Output()), &outputs))
	for _, output := range outputs {
		log.Print(output.Release)
		learn(output.Tool, output.Text, olderRoles(output.Tool))
	}
	must(0, os.WriteFile(tablePath, []byte(tableText()), 0o644))
}

// program is a tree in which helpers can be looked for, whatever their words.
type program struct {
	*ast.Program
	*helper.Finder
	analysis *scope.Analysis
}

func open(tree *ast.Program) program {
	p := program{tree, helper.NewFinder(func(string) bool { return true }), scope.Analyze(tree.Main)}
	tree.Main.Walk(func(n *ast.Node) bool {
		p.Note(n)
		return true
	})
	p.Start(p.analysis)
	return p
}

// learn adds the helpers of a tool's output, and returns their names. A minifier makes something else of a helper
// if the code that it uses is shared, so each is minified alone and with all the others.
func learn(tool, output string, roles map[string]helper.Role) (names []string) {
	p := open(must(parse.Text(output, ast.CommonJS)))
	found := map[string]helper.Found{}
	var unseen []string
	for _, b := range p.analysis.Bindings {
		if name := b.Variable.Name; roles[name] != "" && b.Scope != nil && b.Scope.Function == p.Main {
			if found[name] = p.Find(ast.NewIdentifier(b.Variable)); found[name].Digest == "" {
				log.Printf("%s of %s has no digest", name, tool)
				delete(found, name)
				continue
			}
			if !rows[found[name].Digest].tools[tool] {
				unseen = append(unseen, name)
			}
			add(tool, roles[name], found[name])
		}
	}
	names = slices.Sorted(maps.Keys(found))
	var groups [][]string
	for _, name := range unseen {
		groups = append(groups, []string{name})
	}
	if len(unseen) > 0 {
		groups = append(groups, names)
	}
	for _, group := range groups {
		source := p.sourceOf(group, found)
		learnExports(tool, source, roles)
		for _, minifier := range minifiers {
			learnExports(tool, must(builders.Build(source, minifier)), roles)
		}
	}
	for _, name := range unseen {
		learnShortCalls(tool, name, p.sourceOf([]string{name}, found), roles)
	}
	return names
}

// fewestArguments has the helpers that are often called without their last arguments.
var fewestArguments = map[helper.Role]int{
	helper.ForOf: 1, helper.ImportStar: 1, helper.ToESM: 1, helper.TemplateObject: 1, helper.CreateClass: 2, helper.CallSuper: 2,
	helper.MemberGet: 2, helper.MemberSet: 3,
}

// learnShortCalls adds what is left of such a helper when swc has dropped the parameters that its only call does not fill.
func learnShortCalls(tool, name, source string, roles map[string]helper.Role) {
	if count := fewestArguments[roles[name]]; count > 0 {
		args := strings.Join([]string{"a", "b", "c"}[:count], ", ")
		source = strings.Replace(source, " = "+name+";", fmt.Sprintf(" = function (%s) { return %s(%s); };", args, name, args), 1)
		learnExports(tool, must(builders.Build(source, builders.SWCMinify)), roles)
	}
}

// sourceOf gives a module that has some of a program's helpers, and exports them.
func (p program) sourceOf(names []string, found map[string]helper.Found) string {
	var variables []*ast.Variable
	var text strings.Builder
	for _, name := range names {
		variables = append(variables, found[name].Variables...)
	}
	for _, statement := range p.Main.Body.Statements() {
		for _, v := range []*ast.Variable{statement.Var(), statement.Target().Var(), attachedBy(statement)} {
			if slices.Contains(variables, v) {
				text.WriteString(printer.Text(statement) + "\n")
			}
		}
	}
	for _, name := range names {
		fmt.Fprintf(&text, "exports.%s = %s;\n", "$"+name, name)
	}
	return text.String()
}

func attachedBy(statement *ast.Node) *ast.Variable {
	if value := statement.Value(); value.Is(ast.Sequence) {
		return helper.AttachedTo(value.First())
	}
	return helper.AttachedTo(statement.Value())
}

func learnExports(tool, source string, roles map[string]helper.Role) {
	decompiled := must(node.Through(source, roundtrip.CommonJS)).Program.Program
	for _, tree := range []*ast.Program{must(parse.Text(source, ast.CommonJS)), decompiled} {
		p := open(tree)
		tree.Main.Walk(func(n *ast.Node) bool {
			if name, isExport := strings.CutPrefix(n.Target().Key().Text(), "$"); isExport && n.Is(ast.Assign) {
				if found := p.Find(n.Value()); found.Digest != "" {
					add(tool, roles[name], found)
				} else {
					log.Printf("%s of %s has no digest in: %.300s", name, tool, source)
				}
			}
			return true
		})
	}
}

func add(tool string, role helper.Role, found helper.Found) {
	if old, isKnown := rows[found.Digest]; !isKnown {
		rows[found.Digest] = row{role, map[string]bool{}}
	} else if old.role != role {
		log.Printf("a helper of %s is %s, and stays %s", tool, role, old.role)
	}
	rows[found.Digest].tools[tool] = true
	for _, code := range found.Code {
		ast.Walk(code, func(n *ast.Node) bool {
			if n.Is(ast.String) {
				words[helper.HashOfWord(n.Text())] = true
			} else if n.Is(ast.Identifier) && n.Var().Global {
				words[helper.HashOfWord(n.Var().Name)] = true
			}
			return true
		})
	}
}

func tableText() string {
	var lines []string
	for digest, r := range rows {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\n", digest, r.role, strings.Join(slices.Sorted(maps.Keys(r.tools)), ", ")))
	}
	afterDigest := func(line string) string { return line[strings.Index(line, "\t"):] + line }
	slices.SortFunc(lines, func(a, b string) int { return strings.Compare(afterDigest(a), afterDigest(b)) })
	for hashes := range slices.Chunk(slices.Sorted(maps.Keys(words)), 12) {
		line := "words"
		for _, hash := range hashes {
			line += fmt.Sprintf("\t%08x", hash)
		}
		lines = append(lines, line+"\n")
	}
	return "# Written by `go run ./tools/helpers`.\n" + strings.Join(lines, "")
}
