// Package parse reads scripts and ES modules into the tree that caches are decompiled to.
package parse

import (
	"errors"
	"fmt"
	"path"
	"strings"

	syntax "github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// MaxSize is the most text that is parsed, in bytes.
const MaxSize = 64 << 20

// Error is why a text was not parsed. Message may quote the text, and so be hostile.
type Error struct {
	Line, Column int // from 1
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// IsScriptName reports whether a file's name says that it holds JavaScript.
func IsScriptName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".js" || extension == ".cjs" || extension == ".mjs"
}

// File parses a file as Node would load it: as CommonJS, unless its name or its syntax is a module's.
func File(name string, data []byte) (*ast.Program, error) {
	text := string(data)
	switch strings.ToLower(path.Ext(name)) {
	case ".mjs":
		return Text(text, ast.Module)
	case ".cjs":
		return Text(text, ast.CommonJS)
	}
	program, asCommonJS := Text(text, ast.CommonJS)
	if asCommonJS == nil {
		return program, nil
	}
	program, asModule := Text(text, ast.Module)
	if asModule != nil && !isLater(asModule, asCommonJS) {
		return nil, asCommonJS
	}
	return program, asModule
}

func isLater(a, b error) bool {
	var x, y *Error
	return errors.As(a, &x) && errors.As(b, &y) && (x.Line > y.Line || x.Line == y.Line && x.Column > y.Column)
}

// Text parses a program. Its comments are dropped.
func Text(text string, form ast.ProgramForm) (program *ast.Program, err error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("it is larger than %d MB, the most that is parsed", MaxSize>>20)
	}
	text = strings.ToValidUTF8(strings.TrimPrefix(text, "\ufeff"), "\ufffd")
	c := &converter{program: &ast.Program{Form: form, Source: &ast.SourceText{Text: text}}, names: map[string]*ast.Variable{}}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Error:
			program, err = nil, failure
		default:
			program, err = nil, fmt.Errorf("the parser failed, which is a fault of jscls: %v", failure)
		}
	}()
	c.program.SourceSize = len(text)
	c.convert(c.statementsOfFile())
	return c.program, nil
}

// converter makes our tree of the library's. It fails by a panic with an *Error.
type converter struct {
	program *ast.Program
	shift   int32 // from the library's positions to offsets in the text
	in      *ast.Function
	strict  bool
	names   map[string]*ast.Variable // stand-ins, until the scopes are resolved
}

func (c *converter) failAt(offset int32, message string) {
	line, column := c.program.Source.Position(offset)
	panic(&Error{Line: line, Column: column, Message: message})
}

func (c *converter) statementsOfFile() []syntax.Statement {
	text, before, after := c.program.Source.Text, "", ""
	if rest, hasHashbang := strings.CutPrefix(text, "#!"); hasHashbang {
		text = "//" + rest
	}
	options := []parser.Option{parser.WithDisableSourceMaps}
	switch c.program.Form {
	case ast.Module:
		options = append(options, parser.IsModule)
	case ast.CommonJS:
		before, after = "(function(){", "\n})"
	}
	c.shift = -1 - int32(len(before))
	file, err := parser.ParseFile(nil, "", before+text+after, parser.IgnoreRegExpErrors, options...)
	if list, isList := errors.AsType[parser.ErrorList](err); isList {
		c.failAt(int32(list[0].Offset-len(before)), list[0].Message)
	} else if err != nil {
		c.failAt(0, err.Error())
	}
	if before == "" {
		return file.Body
	}
	wrapper, isWhole := file.Body[0].(*syntax.ExpressionStatement).Expression.(*syntax.FunctionLiteral)
	if !isWhole || len(file.Body) != 1 {
		c.failAt(int32(len(text)), "a bracket is closed that was not opened")
	}
	return wrapper.Body.List
}

func (c *converter) convert(statements []syntax.Statement) {
	c.strict = c.program.Form == ast.Module
	main := c.newFunction(0)
	c.program.Main, c.in = main, main
	if c.program.Form == ast.CommonJS {
		for _, name := range ast.WrapperParameters {
			main.Params = append(main.Params, ast.NewIdentifier(&ast.Variable{Name: name, Fixed: true}))
		}
	}
	statements = c.takeDirectives(main, statements)
	main.Body = ast.Make(ast.Block, c.statements(statements)...)
	scope.Resolve(c.program)
	scope.Walk(main, scope.Visitor{Use: spellUndefined, Node: nameFunction})
}

func spellUndefined(u scope.Use) {
	isOperand := u.Access == scope.Reads && !u.Parent.IsOp(ast.Unary, ast.Delete)
	if isOperand && u.Node.IsGlobal("undefined") && !u.Scope.InWith {
		u.Node.Become(ast.Make(ast.Undefined).From(u.Node))
	}
}

func nameFunction(n, parent *ast.Node, _ *scope.Scope) {
	if isMethod := parent.IsMethod() && parent.Value() == n; n.IsAnonymous() && !isMethod {
		n.Func().Name = ast.NameFromPlace(n, parent)
	}
}
