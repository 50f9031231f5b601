package program

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/verify"
)

// verified is a tree with the verdicts on it.
type verified struct {
	tree     *lift.Program
	verdicts verify.Verdicts
}

// liftAndVerify lifts each function that differs from its bytecode again in plainer form, and marks it unless
// that is verified.
func liftAndVerify(ctx context.Context, h *heap.Heap, options lift.Options, form names.Form) (verified, error) {
	result, err := mended(func(plain []int) (verified, error) {
		if plain != nil {
			options.Plain, options.Progress, options.Passes = plain, nil, nil
		}
		lifted, err := liftAndName(ctx, h, options, form)
		if err != nil {
			return verified{}, err
		}
		return verified{lifted, verify.Program(ctx, h, lifted.Program)}, ctx.Err()
	})
	if err == nil {
		result.mark()
	}
	return result, err
}

// mark makes the text and the verdicts agree: a function that differs is marked, and one that the lifter
// has marked differs, as its steps may agree while it behaves otherwise.
func (v verified) mark() {
	for _, index := range v.differing() {
		v.tree.Mark(index, v.verdicts[index].Reason)
	}
	for _, f := range v.tree.Marked() {
		if verdict := &v.verdicts[f.Index]; verdict.Status != verify.Absent {
			verdict.Status, verdict.Reason = verify.Differs, f.Warning
		}
	}
}

// mended takes a way to lift and verify with some functions in plainer form.
func mended(try func(plain []int) (verified, error)) (verified, error) {
	result, err := try(nil)
	differing := result.differing()
	if err != nil || differing == nil {
		return result, err
	}
	second, err := try(differing)
	if err != nil {
		return result, err
	}
	// A plainer form that is given up or unverified is no better than a text with its difference marked.
	helped := slices.DeleteFunc(slices.Clone(differing), func(index int) bool { return second.verdicts[index].Status != verify.Verified })
	switch len(helped) {
	case 0:
		return result, nil
	case len(differing):
		return second, nil
	}
	return try(helped)
}

func (v verified) differing() (functions []int) {
	for index, verdict := range v.verdicts {
		if verdict.Status == verify.Differs {
			functions = append(functions, index)
		}
	}
	return functions
}

// Verdict is the conclusion about a function of the cache. Those of a script are Absent.
func (p *Program) Verdict(function int) verify.Verdict {
	if function < 0 || function >= len(p.Verdicts) {
		return verify.Verdict{Status: verify.Absent, Offset: ast.NoOffset}
	}
	return p.Verdicts[function]
}
