// Package conduct makes a digest of what a small piece of code does, however that is spelt.
//
// It follows every path with symbols for values, and notes the tests, calls and writes on each. Names,
// temporaries and the choice between `if`, `?:` and early returns leave no trace, so the digest is the
// same from every V8 and most minifiers. Any other change of an operator, constant, key or operand
// changes it.
package conduct

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

const (
	mostNodes = 500
	mostSteps = 100_000
	mostTurns = 2 // of a loop, after which a path ends
)

// Digest is for an expression or a function's declaration. nameOf says what a variable from outside
// stands for, but for a plain global. There is no digest if it gives "", or if the code is large.
func Digest(n *ast.Node, nameOf func(*ast.Variable) string) (digest string, isKnown bool) {
	s := &study{outside: map[*ast.Variable]symbol{}}
	if !s.findOutside(n, nameOf) {
		return "", false
	}
	defer func() {
		if problem := recover(); problem != nil && problem != (tooHard{}) {
			panic(problem)
		}
	}()
	// All that it names counts, even where no path has led.
	var names []string
	for _, value := range s.outside {
		names = append(names, value.name)
	}
	slices.Sort(names)
	paths := s.allPaths(s.outside, func(p *path) symbol { return p.expression(n) })
	return combine("code", append(slices.Compact(names), paths)...), true
}

// tooHard ends a study.
type tooHard struct{}

type study struct {
	outside map[*ast.Variable]symbol
	steps   int
}

func (s *study) findOutside(code *ast.Node, nameOf func(*ast.Variable) string) bool {
	nodes := 0
	if ast.Contains(code, func(*ast.Node) bool { nodes++; return nodes > mostNodes }) {
		return false
	}
	holder := &ast.Function{Body: ast.Make(ast.Block, code)}
	for _, b := range scope.Analyze(holder).Bindings {
		v := b.Variable
		if b.Scope != nil && b.Node != code {
			continue
		}
		name := nameOf(v)
		if name == "" && (v.Global || v.Name == "arguments") {
			name = "global " + v.Name
		}
		if name == "" {
			return false
		}
		s.outside[v] = symbol{name: name}
	}
	return true
}

func combine(what string, parts ...string) string {
	digest := sha256.Sum256([]byte(what + "\x00" + strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", digest[:16])
}

// allPaths runs some code once for each way through it.
func (s *study) allPaths(outer map[*ast.Variable]symbol, run func(*path) symbol) string {
	var digests []string
	for choices := []bool{}; ; {
		p := &path{study: s, outer: outer, variables: maps.Clone(outer), choices: choices, decided: map[string]bool{}}
		result := p.follow(run)
		digests = append(digests, combine("path", append(p.events, result)...))
		choices = p.choices
		for len(choices) > 0 && choices[len(choices)-1] {
			choices = choices[:len(choices)-1]
		}
		if len(choices) == 0 {
			slices.Sort(digests)
			return combine("paths", digests...)
		}
		choices[len(choices)-1] = true
	}
}

// symbol is a value.
type symbol struct {
	name      string
	isNegated bool // it is `!name`
	// isTrue holds if isKnown.
	isTrue, isKnown bool
	// function is studied when the value is first put to use, since a call may inline it instead.
	function *ast.Function
	isInline bool
}

// path is one way through a function.
type path struct {
	*study
	outer, variables map[*ast.Variable]symbol
	choices          []bool
	made             int
	decided          map[string]bool
	events           []string
	studying         []*ast.Function
	result           symbol
	label            *ast.Variable
}

// cut ends a path in a loop.
type cut struct{}

func (p *path) follow(run func(*path) symbol) (result string) {
	defer func() {
		if problem := recover(); problem == (cut{}) {
			result = "cut"
		} else if problem != nil {
			panic(problem)
		}
	}()
	return p.nameOf(run(p))
}

func (p *path) step() {
	if p.steps++; p.steps > mostSteps {
		panic(tooHard{})
	}
}

func (p *path) event(what string, values ...symbol) symbol {
	p.events = append(p.events, p.derive(what, values...).name)
	return symbol{name: fmt.Sprint("result ", len(p.studying), " ", len(p.events))}
}

func (p *path) derive(what string, values ...symbol) symbol {
	names := make([]string, len(values))
	for index, value := range values {
		names[index] = p.nameOf(value)
	}
	return symbol{name: combine(what, names...)}
}

func (p *path) nameOf(value symbol) string {
	switch {
	case value.function != nil:
		return p.summary(value.function)
	case value.isNegated:
		return "!" + value.name
	}
	return value.name
}

// holds decides a test, the same way each time on one path.
func (p *path) holds(test symbol) bool {
	if test.isKnown {
		return test.isTrue
	}
	if _, isDecided := p.decided[test.name]; !isDecided {
		if p.made == len(p.choices) {
			p.choices = append(p.choices, false)
		}
		p.decided[test.name] = p.choices[p.made]
		p.made++
		p.events = append(p.events, fmt.Sprint(test.name, p.decided[test.name]))
	}
	return p.decided[test.name] != test.isNegated
}

// summary stands for a function. What it shares with the code around it may have changed by the time
// that it runs, so nothing is known of that but how it began.
func (p *path) summary(f *ast.Function) string {
	if index := slices.Index(p.studying, f); index >= 0 {
		return fmt.Sprint("function ", index)
	}
	outer := map[*ast.Variable]symbol{}
	for v, value := range p.variables {
		if value.function == nil {
			value = symbol{name: "outer " + p.nameOf(value)}
		}
		outer[v] = value
	}
	return p.allPaths(outer, func(inner *path) symbol {
		inner.studying = append(slices.Clip(p.studying), f)
		arguments := make([]symbol, len(f.Params))
		for index := range arguments {
			arguments[index].name = fmt.Sprint("parameter ", len(p.studying), " ", index)
		}
		return inner.call(f, arguments)
	})
}
