package lift

import (
	"errors"
	"fmt"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
)

// checkInvariants tests what every pass must leave true, so that a fault shows at the pass that has it.
func (l *lifter) checkInvariants() error {
	if l.tree == nil {
		return checkInstructions(&l.IR)
	}
	if l.IsUnsettled {
		return nil
	}
	return checkTree(append([]*ast.Node{l.tree.Body}, l.tree.Params...))
}

func checkInstructions(f *ir.Function) error {
	for i := range f.Length {
		in := &f.Values[i]
		fault := func(what string) error { return fmt.Errorf("instruction %d, a %s, %s", i, code.NameOf(in.Op), what) }
		for _, arg := range in.Args {
			switch {
			case arg < 0 || int(arg) >= len(f.Values):
				return fault("reads no value")
			case arg >= i && arg < f.Length && !mayComeLate(in, &f.Values[arg]):
				return fault("reads a value that is made later")
			}
		}
		switch {
		case in.Target > f.Length:
			return fault("leads out of the function")
		case (in.Op == ir.Jump || in.Op == ir.Branch) && in.Target <= i:
			return fault("does not lead forward")
		case in.Op == ir.Move && len(in.Args) != 1:
			return fault("has not one operand")
		}
	}
	return nil
}

// mayComeLate allows for a class's constructor, which V8 makes before the class, and for a private
// method, which it may load before it checks the object.
func mayComeLate(reader, value *ir.Instruction) bool {
	return value.Op == code.Class || reader.Op == ir.Move && value.Op == ir.Get
}

// checkTree finds a node that stands in two places, of which a later pass would change both.
func checkTree(roots []*ast.Node) (err error) {
	seen := map[*ast.Node]bool{}
	var visit func(*ast.Node)
	visit = func(n *ast.Node) {
		if n == nil || err != nil {
			return
		}
		if seen[n] {
			err = errors.New("the tree has a node twice: " + n.Kind.String())
		}
		seen[n] = true
		for _, part := range n.Parts() {
			visit(part)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return err
}
