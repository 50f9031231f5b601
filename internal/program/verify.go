package program

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/verify"
)

// verified is a tree with the verdicts on it.
type verified struct {
	tree     *lift.Program
	verdicts verify.Verdicts
}

// liftAndVerify lifts each function that differs from its bytecode again in plainer form, and marks it unless
// that is verified.
func liftAndVerify(ctx context.Context, h *heap.Heap, options lift.Options) (verified, error) {
	return mended(func(plain []int) (verified, error) {
		if plain != nil {
			options.Plain, options.Progress, options.Passes = plain, nil, nil
		}
		lifted, err := liftAndName(ctx, h, options)
		if err != nil {
			return verified{}, err
		}
		return verified{lifted, verify.Program(ctx, h, lifted.Program)}, ctx.Err()
	})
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
	case len(differing):
		result = second
	default:
		if result, err = try(helped); err != nil {
			return result, err
		}
	}
	for _, index := range result.differing() {
		result.tree.Mark(index, result.verdicts[index].Reason)
	}
	return result, nil
}

func (v verified) differing() (functions []int) {
	for index, verdict := range v.verdicts {
		if verdict.Status == verify.Differs {
			functions = append(functions, index)
		}
	}
	return functions
}
