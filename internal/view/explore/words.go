package explore

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

// wordIndex finds strings and property names in a script. It goes by the text alone.
type wordIndex struct {
	// byText has the tokens of each string and property name.
	byText map[string][]int32
	// keyOf has the token of the property that a function is written as the value of.
	keyOf map[int]int32
}

func indexWords(s *listing.Script) wordIndex {
	x := wordIndex{map[string][]int32{}, map[int]int32{}}
	stored := map[*ast.Node]*ast.Function{}
	for i := range s.Spans {
		if n := s.Spans[i].Node; n.Kind == ast.Assign || n.Kind == ast.Property && !n.Has(ast.Computed) {
			if value := resultOf(n.Value()); value != nil && value.Func() != nil {
				stored[keyWrittenBy(n)] = value.Func()
			}
		}
	}
	for i := range s.Tokens {
		switch token := &s.Tokens[i]; {
		case token.Node.Is(ast.String):
			x.byText[token.Node.Text()] = append(x.byText[token.Node.Text()], int32(i))
			if token.Role != printer.Reads && stored[token.Node] != nil {
				x.keyOf[stored[token.Node].Index] = int32(i)
			}
		case token.Shorthand:
			x.byText[token.Var.Name] = append(x.byText[token.Var.Name], int32(i))
		}
	}
	return x
}

func keyWrittenBy(n *ast.Node) *ast.Node {
	if n.Kind == ast.Assign {
		return n.Target().Key()
	}
	return n.Key()
}

// resultOf looks through `a = b` and `(a, b)`.
func resultOf(n *ast.Node) *ast.Node {
	for n.Is(ast.Sequence) || n.IsOp(ast.Assign, ast.NoOp) {
		n = n.Parts()[len(n.Parts())-1]
	}
	return n
}

// calleeOf is nil for a node that is no call. That of `f.call(…)` is f.
func calleeOf(n *ast.Node) *ast.Node {
	if !n.Is(ast.Call) && !n.Is(ast.New) && !n.Is(ast.TaggedTemplate) {
		return nil
	}
	callee := resultOf(n.Callee())
	if callee.Is(ast.Member) && callee.Key().Is(ast.String) && passesCallOn(callee.Key().Text()) {
		return resultOf(callee.Object())
	}
	return callee
}

func passesCallOn(method string) bool { return method == "call" || method == "apply" }
