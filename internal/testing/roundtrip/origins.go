package roundtrip

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/js/ast"
)

// checkOrigins requires that each node leads to an instruction of the function that it is written in.
func checkOrigins(r *Result) (err error) {
	codes := map[int]*decode.Code{}
	isInstruction := func(at ast.Origin) bool {
		if codes[int(at.Function)] == nil {
			codes[int(at.Function)] = new(decode.Code)
			r.Heap.Cache.Disassemble(int(at.Function), codes[int(at.Function)])
		}
		_, found := slices.BinarySearchFunc(codes[int(at.Function)].Instructions, at.Offset, func(in decode.Instruction, offset int32) int {
			return cmp.Compare(in.Offset, offset)
		})
		return found
	}
	var visit func(n *ast.Node, in int)
	visit = func(n *ast.Node, in int) {
		if n == nil || err != nil {
			return
		}
		// A field comes from its class's initializer, but for a computed key.
		outer := in
		if n.IsOp(ast.Property, ast.Field) && n.Func() != nil {
			in = n.Func().Index
		}
		at := n.Origin
		if at.IsKnown() && (int(at.Function) != in || !isInstruction(at)) {
			err = fmt.Errorf("a %v in function %d has the origin %v", n.Kind, in, at)
		}
		if f := n.Func(); n.SpellsFunction() {
			for _, part := range append(slices.Clip(f.Params), f.Body) {
				visit(part, f.Index)
			}
		}
		for _, part := range n.Parts() {
			if part == n.Key() && n.Has(ast.Computed) {
				visit(part, outer)
			} else {
				visit(part, in)
			}
		}
	}
	main := r.Program.Main
	for _, part := range append(slices.Clip(main.Params), main.Body) {
		visit(part, main.Index)
	}
	return err
}
