package helper

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// The largest helper has about 1,200 nodes, and the longest chain of helpers is 6 long.
const (
	maxNodes = 4000
	maxChain = 12
)

// definition is closed code: it names only its own variables, globals and other definitions.
type definition struct {
	value *ast.Node     // an expression, or the declaration of a function
	own   *ast.Variable // the variable that holds it, if any
	// attached are the assignments to its prototype, as statements elsewhere make them.
	attached []*ast.Node
	// private has the variables that are declared outside but used only here, as a minifier leaves them.
	private map[*ast.Variable]bool
	needs   []*definition
	// text tells apart definitions that are written differently, so that a copy is not explored again.
	text  [sha256.Size]byte
	nodes int
	// isReplaced says that it assigns to its own variable.
	isReplaced  bool
	hasTelltale bool
}

func (d *definition) isFunction() bool {
	return d.value.SpellsFunction() && !d.isReplaced && len(d.private) == 0 && len(d.attached) == 0
}

// definitionOf returns nil unless all that writes to the variable is one piece of closed code.
func (f *Finder) definitionOf(v *ast.Variable) *definition {
	if d, isKnown := f.definitions[v]; isKnown {
		return d
	}
	b := f.binding(v)
	if b == nil || b.IsSeenByEval() || b.IsInWith() || v.Global && f.mentions[v.Name] > 0 || f.chain == maxChain {
		return nil
	}
	f.definitions[v] = nil // which ends a cycle
	d := &definition{own: v, isReplaced: b.Writes > 1}
	for use := range b.Uses() {
		if use.Access&scope.Writes != 0 {
			d.value = f.withoutSharing(valueOfWrite(use))
			break
		}
	}
	if d.value == nil {
		return nil
	}
	d.attached = f.attachments[v]
	f.chain++
	defer func() { f.chain-- }()
	if !f.read(d) {
		return nil
	}
	f.definitions[v] = d
	return d
}

func valueOfWrite(use scope.Use) *ast.Node {
	switch {
	case use.Node.Is(ast.DeclareFunction):
		return use.Node
	case use.Parent.Is(ast.Declare), use.Parent.IsOp(ast.Assign, ast.NoOp):
		return use.Parent.Value()
	}
	return nil
}

// withoutSharing takes `this && this.__name ||` from one of tsc's helpers, unless the program has
// that name elsewhere, and so may put other code there.
func (f *Finder) withoutSharing(value *ast.Node) *ast.Node {
	if name, isShared := sharedName(value); isShared && f.mentions[name] == 0 {
		return value.Right()
	}
	return value
}

func sharedName(n *ast.Node) (name string, isShared bool) {
	if !n.IsOp(ast.Binary, ast.Or) {
		return "", false
	}
	holder, member := n.Left().Left(), n.Left().Right()
	if !n.Left().IsOp(ast.Binary, ast.And) || !member.Is(ast.Member) || !strings.HasPrefix(member.Key().Text(), "__") {
		return "", false
	}
	isPlain := holder.Is(ast.This) || holder.Is(ast.Undefined) || holder.Is(ast.Identifier)
	return member.Key().Text(), isPlain && member.Object().Is(holder.Kind) && member.Object().Var() == holder.Var()
}

// reader goes through a definition once. It stops at the first word that no helper has, which is
// what keeps plain code cheap.
type reader struct {
	*Finder
	text        []byte
	nodes       int
	numbers     map[*ast.Variable]int
	variables   []*ast.Variable
	counts      []int32 // of each variable's uses that are not a bare declaration
	functions   map[*ast.Function]bool
	ownWrites   int32
	hasTelltale bool
	own         *ast.Variable
}

// read fills in what a definition needs, and reports whether it is closed.
func (f *Finder) read(d *definition) bool {
	r := &reader{Finder: f, own: d.own}
	if !r.node(d.value) || !r.all(d.attached) {
		return false
	}
	if d.isReplaced && r.ownWrites != f.binding(d.own).Writes-1 {
		return false
	}
	for index, v := range r.variables {
		switch b := f.binding(v); {
		case v == d.own:
			r.text = append(r.text, "own"...)
		case b == nil:
			return false
		case b.Scope == nil:
			isHelpersGlobal := v.Global && b.Writes == 0 && f.isWord(v.Name)
			if r.text = append(r.text, v.Name...); !isArguments(v) && !isHelpersGlobal {
				return false
			}
			r.hasTelltale = r.hasTelltale || v.Global
		case r.functions[b.Scope.Function] || b.Keyword == scope.Self && r.functions[b.Node.Func()]:
			r.text = append(r.text, "local"...)
		case r.isPrivate(b, r.counts[index]):
			if r.text = append(r.text, "private"...); d.private == nil {
				d.private = map[*ast.Variable]bool{}
			}
			d.private[v] = true
		default:
			needed := f.definitionOf(v)
			if needed == nil {
				return false
			}
			d.needs, r.text = append(d.needs, needed), append(r.text, needed.text[:]...)
			r.hasTelltale = r.hasTelltale || needed.hasTelltale
		}
		r.text = append(r.text, 0)
	}
	d.text, d.nodes, d.hasTelltale = sha256.Sum256(r.text), r.nodes, r.hasTelltale
	return true
}

func isArguments(v *ast.Variable) bool { return v.Name == "arguments" && !v.Global }

func (r *reader) isPrivate(b *scope.Binding, usesHere int32) bool {
	if b.IsExposed() || b.Keyword != scope.Var && b.Keyword != scope.Let || b.Reads+b.Writes > 2*usesHere {
		return false
	}
	for use := range b.Uses() {
		if use.Access != scope.Declares {
			usesHere--
		}
	}
	return usesHere == 0
}

func (r *reader) all(list []*ast.Node) bool {
	r.text = binary.AppendUvarint(r.text, uint64(len(list)))
	for _, n := range list {
		if !r.node(n) {
			return false
		}
	}
	return true
}

func (r *reader) node(n *ast.Node) bool {
	if n == nil {
		r.text = append(r.text, math.MaxUint8)
		return true
	}
	if r.nodes++; r.nodes > maxNodes || n.Kind == ast.String && (n.Has(ast.Unresolved) || !r.isWord(n.Text())) {
		return false
	}
	r.text = append(r.text, byte(n.Kind), byte(n.Op), byte(n.Flags&ast.Syntax))
	switch n.Kind {
	case ast.String, ast.BigInt:
		r.hasTelltale = r.hasTelltale || n.Text() == "__esModule"
		r.text = append(binary.AppendUvarint(r.text, uint64(len(n.Text()))), n.Text()...)
	case ast.Number:
		r.text = binary.AppendUvarint(r.text, math.Float64bits(n.Num()))
	case ast.Assign, ast.Update, ast.ForIn, ast.ForOf:
		ast.EachTarget(n.Target(), func(target *ast.Node) {
			if target.IsVariable(r.own) {
				r.ownWrites++
			}
		})
	case ast.Class, ast.DeclareClass, ast.Await, ast.Yield, ast.With:
		return false
	}
	r.variable(n.Var())
	return (!n.SpellsFunction() || r.function(n.Func())) && r.all(n.Parts())
}

func (r *reader) function(f *ast.Function) bool {
	if r.functions == nil {
		r.functions = map[*ast.Function]bool{}
	}
	r.functions[f] = true
	r.text = fmt.Append(r.text, f.Arrow)
	r.variable(f.Self)
	return !f.Async && !f.Generator && f.Failure == "" && r.all(f.Params) && r.node(f.Body)
}

func (r *reader) variable(v *ast.Variable) {
	if v == nil {
		r.text = append(r.text, 0)
		return
	}
	if r.numbers[v] == 0 {
		if r.numbers == nil {
			r.numbers = map[*ast.Variable]int{}
		}
		r.variables, r.counts = append(r.variables, v), append(r.counts, 0)
		r.numbers[v] = len(r.variables)
	}
	r.counts[r.numbers[v]-1]++
	r.text = binary.AppendUvarint(r.text, uint64(r.numbers[v]))
}

// IsShared reports whether a node defines a helper as tsc does: `this && this.__name || …`.
func IsShared(n *ast.Node) bool {
	_, isShared := sharedName(n)
	return isShared
}
