// Package minified tells which of a program's functions went through a minifier, and which names a
// tool destroyed.
package minified

import (
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// Set is the functions that are minified, by their Index; nil if there is none.
type Set []bool

// Has reports whether a function, or the one that it was made from, is minified.
func (s Set) Has(f *ast.Function) bool { return f != nil && uint(f.Index) < uint(len(s)) && s[f.Index] }

// IsHexadecimal reports whether a name is one of javascript-obfuscator's, such as `_0x1a2b` or `a0_0x1a2b`.
func IsHexadecimal(name string) bool {
	_, digits, isThere := strings.Cut(name, "_0x")
	return isThere && len(digits) >= 3 && strings.Trim(digits, "0123456789abcdef") == ""
}

// IsShort reports whether a minifier could have given a name. One of three characters counts only if
// it looks like no word, as `aBe` and `$Rt` do.
func IsShort(name string) bool {
	name = strings.TrimPrefix(name, "#")
	if len(name) != 3 {
		return len(name) == 1 || len(name) == 2
	}
	isWord := name[1:] == strings.ToLower(name[1:]) || name == strings.ToUpper(name)
	return !isWord || strings.Contains(name, "$")
}

// tally counts the names that a program still has in some functions.
type tally struct{ short, long int }

func (t *tally) add(other tally) { t.short, t.long = t.short+other.short, t.long+other.long }

func (t tally) isMostlyShort(atLeast int) bool { return t.short >= atLeast && t.short >= 6*t.long }

const (
	// manyNames is more short names than authors use without long ones among them.
	manyNames = 40
	// A minifier spends about two characters on a node, apart from strings, keys and long names; an
	// author three and a half or more.
	mostCharactersPerNode = 2.5
	fewestNodes           = 20
)

// Functions finds the minified functions. All are if the source was about as short as its tree allows.
// Otherwise those are whose names, with those of the functions in them, are many and nearly all short.
func Functions(program *ast.Program) Set {
	s := &survey{tallies: make([]tally, len(program.Functions)), seen: map[*ast.Variable]bool{}}
	s.function(program.Main)
	set := make(Set, len(program.Functions))
	isDense := program.SourceSize > 0 && s.nodes >= fewestNodes &&
		float64(program.SourceSize-s.spelt) < mostCharactersPerNode*float64(s.nodes)
	// Minifiers leave the names of the top level alone unless they are told otherwise.
	isWhole := isDense && !s.hasHexadecimal && s.inner.short+s.top.short >= s.inner.long || s.inner.isMostlyShort(manyNames)
	isAny := isWhole
	for _, f := range s.functions {
		isOwn := s.tallies[f.Index].isMostlyShort(manyNames)
		set[f.Index] = isWhole || isOwn || set.Has(f.Parent)
		isAny = isAny || isOwn
	}
	if !isAny {
		return nil
	}
	return set
}

type survey struct {
	functions      []*ast.Function // outer first
	tallies        []tally
	top, inner     tally
	seen           map[*ast.Variable]bool
	nodes, spelt   int
	hasHexadecimal bool
}

func (s *survey) function(f *ast.Function) (all tally) {
	isKnown := uint(f.Index) < uint(len(s.tallies))
	isTop := len(s.functions) == 0
	if isKnown {
		s.functions = append(s.functions, f)
	}
	var own tally
	var visit func(n *ast.Node)
	visit = func(n *ast.Node) {
		if n == nil {
			return
		}
		s.nodes++
		if n.Kind == ast.String {
			s.spelt += len(n.Text())
		} else if v := n.Var(); v != nil {
			s.name(v, &own)
		}
		if n.SpellsFunction() {
			s.spelt += len("()=>{}")
			all.add(s.function(n.Func()))
		}
		for _, part := range n.Parts() {
			visit(part)
		}
	}
	for _, param := range f.Params {
		visit(param)
	}
	visit(f.Body)
	if all.add(own); isTop {
		s.top, s.inner = own, tally{all.short - own.short, all.long - own.long}
	}
	if isKnown {
		s.tallies[f.Index] = all
	}
	return all
}

func (s *survey) name(v *ast.Variable, in *tally) {
	if v.Source != ast.FromCache && v.Source != ast.InferredName && !v.Fixed {
		return
	}
	s.spelt += len(v.Name) - 1
	if v.Fixed || s.seen[v] {
		return
	}
	// A minifier's names of three characters may look like words, so those that do count for nothing.
	if s.seen[v] = true; IsShort(v.Name) {
		in.short++
	} else if IsHexadecimal(v.Name) {
		s.hasHexadecimal = true
	} else if len(v.Name) > 3 {
		in.long++
	}
}
