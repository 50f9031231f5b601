package restoretest

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

//go:embed constructs.txt
var constructsText string

// Construct is a module that shows one thing which transpilers lower.
type Construct struct {
	Name, Source string
	features     []string
	driver       string
}

// Constructs are the rows of the matrix.
func Constructs() (all []Construct) {
	for _, entry := range strings.Split(constructsText, "\n=== ")[1:] {
		heading, rest, _ := strings.Cut(entry, "\n")
		name, features, _ := strings.Cut(heading, ": ")
		source, driver, _ := strings.Cut(rest, "\n--- ")
		all = append(all, Construct{name, source, strings.Fields(features), driver})
	}
	return all
}

// Transpilers and Minifiers are the matrix's other sides. esbuild cannot lower to ES5.
var (
	Transpilers = []builders.Step{
		builders.TSC("es5"), builders.TSC("es5").With(builders.Options{"downlevelIteration": true}), builders.TSC("es2015"),
		builders.Babel("es5"), builders.Babel("es2015"), builders.SWC("es5"), builders.SWC("es2015"), builders.Esbuild("es2015"),
	}
	Minifiers = [][]builders.Step{
		nil, {builders.Terser}, {builders.EsbuildMinify.With(builders.Options{"target": "es2015"})}, {builders.SWCMinify},
	}
)

// IsLoweredBy reports whether a transpiler takes the construct's syntax away.
func (c Construct) IsLoweredBy(transpiler builders.Step) (bool, error) {
	if slices.Contains(c.features, "enum") {
		return !strings.Contains(transpiler.String(), "babel"), nil // which is given no TypeScript
	}
	built, err := builders.Build(c.Source, transpiler)
	if err != nil {
		return false, err
	}
	if slices.Contains(c.features, "interop") {
		return true, nil
	}
	lowered, err := parse.Text(built, ast.CommonJS)
	if err != nil {
		return false, err
	}
	source, err := parse.Text(c.Source, ast.Module)
	if err != nil {
		return false, err
	}
	want, got := censusOf(source), censusOf(lowered)
	return slices.ContainsFunc(c.features, func(feature string) bool { return got[feature] < want[feature] }), nil
}

// Outcome is what became of one build of a construct.
type Outcome struct {
	Built, Text string
	// Lacks says how the text differs from the construct; "" if it came back.
	Lacks string
}

// Try builds, compiles and restores the construct. It is an error if the text behaves as neither source nor build.
// It came back if it has each of its features as often as the source, and no more functions, loops or `try`s.
func (c Construct) Try(node *roundtrip.Node, chain ...builders.Step) (outcome Outcome, err error) {
	if outcome.Built, err = builders.Build(c.Source, chain...); err != nil {
		return outcome, err
	}
	restored, err := Through(node, outcome.Built)
	if err != nil {
		return outcome, err
	}
	outcome.Text = restored.Text
	modern, err := builders.Build(c.Source, builders.TSC("esnext").With(builders.Options{"esModuleInterop": true}))
	if err != nil {
		return outcome, err
	}
	if outcome.Lacks, err = c.lacks(restored.Program.Program); err != nil {
		return outcome, err
	}
	return outcome, BehavesAsOneOf(node, c.driven(restored.Text), c.driven(modern), c.driven(outcome.Built))
}

func (c Construct) driven(text string) string {
	return text + "\n;((exports) => {" + c.driver + "})(module.exports);"
}

// BehavesAsOneOf runs some CommonJS, and compares what it logs with what the others do. Exports are not compared.
func BehavesAsOneOf(node *roundtrip.Node, text string, others ...string) error {
	run := func(source string) (string, error) {
		lines, err := node.Run(roundtrip.Request{Source: source, Form: roundtrip.CommonJS})
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "exports ") })
		return strings.Join(lines, "\n"), err
	}
	got, err := run(text)
	want := ""
	for _, other := range others {
		if err != nil {
			return err
		}
		if want, err = run(other); err == nil && got == want {
			return nil
		}
	}
	return fmt.Errorf("it behaves differently\ngot:\n%.2000s\nwant:\n%.2000s", got, want)
}

func (c Construct) lacks(restored *ast.Program) (string, error) {
	text := c.Source
	if slices.Contains(c.features, "enum") { // it should come back as an object literal
		text = "const anEnum = { a: 1 };" + text[strings.Index(text, "}")+1:]
		text = strings.ReplaceAll(text, "Level", "anEnum")
	}
	source, err := parse.Text(text, ast.Module)
	if err != nil {
		return "", err
	}
	want, got := censusOf(source), censusOf(restored)
	for _, feature := range c.features {
		if got[feature] != want[feature] {
			return fmt.Sprintf("it has %d of %s, not %d", got[feature], feature, want[feature]), nil
		}
	}
	for _, plumbing := range []string{"function", "loop", "try", "plumbing"} {
		if got[plumbing] > want[plumbing] {
			return fmt.Sprintf("it has %d of %s, not %d", got[plumbing], plumbing, want[plumbing]), nil
		}
	}
	return "", nil
}

var featureOfKind = map[ast.Kind]string{
	ast.Await: "await", ast.Yield: "yield", ast.Try: "try", ast.Switch: "switch", ast.ForIn: "for-in", ast.Super: "super",
	ast.Class: "class", ast.DeclareClass: "class", ast.PrivateName: "private", ast.Default: "default", ast.Template: "template",
	ast.ObjectPattern: "object-pattern", ast.ArrayPattern: "array-pattern", ast.TaggedTemplate: "tagged",
}

// censusOf counts a program's features. The getters by which a module exports are not among its functions.
func censusOf(program *ast.Program) map[string]int {
	census := map[string]int{}
	count := func(feature string, holds bool) {
		if holds {
			census[feature]++
		}
	}
	program.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		f := n.Func()
		isRest := at.Parent == nil || at.Parent.Kind.IsPattern()
		count(featureOfKind[n.Kind], true)
		count("loop", n.Kind.IsLoop())
		count("function", n.SpellsFunction() && !isExportGetter(n, at))
		count("async", n.SpellsFunction() && f.Async)
		count("generator", n.SpellsFunction() && f.Generator)
		count("arrow", n.SpellsFunction() && f.Arrow && ast.Contains(f.Body, func(n *ast.Node) bool { return n.Is(ast.This) }))
		count("for-of", n.Is(ast.ForOf))
		count("for-await", n.Has(ast.Awaited))
		count("method", n.IsMethod() && !at.Parent.Is(ast.Object))
		count("field", n.IsOp(ast.Property, ast.Field))
		count("computed", n.Has(ast.Computed))
		count("extends", n.Heritage() != nil)
		count("optional", n.Has(ast.Optional))
		count("coalesce", n.IsOp(ast.Binary, ast.Coalesce))
		count("logical-assignment", n.Is(ast.Assign) && n.Op.IsLogical())
		count("power", n.IsOp(ast.Binary, ast.Power))
		count("spread", n.Is(ast.Spread) && !isRest)
		count("rest", n.Is(ast.Spread) && isRest)
		count("typeof", n.IsOp(ast.Unary, ast.TypeOf) || n.IsOp(ast.Binary, ast.InstanceOf))
		count("enum", n.Is(ast.Object) && n.First().IsOp(ast.Property, ast.Init) && !at.Parent.Is(ast.Call))
		count("plumbing", n.Is(ast.Member) && slices.Contains([]string{"call", "apply", "prototype", "__esModule"}, n.Key().Text()))
		count("plumbing", n.Is(ast.Identifier) && slices.Contains([]string{"arguments", "WeakMap", "WeakSet"}, n.Var().Name))
		return n
	})
	return census
}

func isExportGetter(n *ast.Node, at ast.Place) bool {
	body := n.Func().Body.Statements()
	isGetter := at.Parent.IsOp(ast.Property, ast.Get) || at.Parent.Is(ast.Property) && at.Parent.HasKey("get")
	return isGetter && len(body) == 1 && body[0].Is(ast.Return) && body[0].Value().Is(ast.Identifier)
}
