//go:build !wine

package verify_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/testing/edits"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/internal/testing/roundtrip"
	"github.com/jscls/jscls/internal/verify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The first form of each function is taken, since a second try would hide a false alarm.
func TestFixturesOfEveryBuildRaiseNoAlarm(t *testing.T) {
	verified, total := 0, 0
	for _, fixture := range must(oracle.Fixtures()) {
		cache := must(load.Open(t.Context(), load.Request{Path: fixture.Path}))
		h := heap.Of(cache.Cache)
		lifted := must(lift.Cache(t.Context(), h, lift.Options{}))
		names.Assign(lifted.Program, names.Decompiled)
		verdicts := verify.Program(t.Context(), h, lifted.Program)
		for index, verdict := range verdicts {
			if verdict.Status == verify.Differs {
				t.Errorf("%s/%s, function %d: %s", fixture.Build.Name, fixture.Name, index, verdict.Reason)
			}
		}
		if cache.ReadOnly.Named == cache.ReadOnly.Total {
			verified, total = verified+verdicts.Count(verify.Verified), total+len(verdicts)-verdicts.Count(verify.Absent)
		}
	}
	if total == 0 || 100*verified < 98*total {
		t.Errorf("only %d of %d functions are verified", verified, total)
	}
}

func TestEditsThatChangeAProgramAreNeverVerified(t *testing.T) {
	const wanted, editsOfEach = 200, 16
	node := roundtrip.NewNode("node", "node")
	defer node.Close()
	caught, changing := 0, 0
	for seed := 1; changing < wanted; seed++ {
		if seed > wanted {
			t.Fatalf("only %d edits changed a program", changing)
		}
		subject, err := edits.NewSubject(node, roundtrip.Request{Source: node.Random(seed).String(), Form: roundtrip.Script})
		for k := 0; err == nil && k < editsOfEach; k++ {
			trial := subject.Try(rand.New(rand.NewPCG(uint64(seed), uint64(k))))
			if trial == nil {
				continue
			}
			if changing++; trial.Status == verify.Differs {
				caught++
			} else if trial.Status == verify.Verified {
				t.Errorf("seed %d, edit %d, %s:\n%s", seed, k, trial.Kind, trial.Report)
			}
		}
	}
	if 100*caught < 97*changing {
		t.Errorf("only %d of %d edits are caught", caught, changing)
	}
}

func TestFunctionThatTheTextHasTwiceDiffers(t *testing.T) {
	node := roundtrip.NewNode("node", "node")
	defer node.Close()
	result := must(node.Through("log(() => 1)", roundtrip.Script))
	body := result.Program.Main.Body
	body.Append(ast.Clone(body.First()))
	if verdict := verify.Program(t.Context(), result.Heap, result.Program.Program)[0]; verdict.Status != verify.Differs {
		t.Error(verdict)
	}
}

func TestNothingIsVerifiedOnceTheContextEnds(t *testing.T) {
	node := roundtrip.NewNode("node", "node")
	defer node.Close()
	result := must(node.Through("log(() => 1)", roundtrip.Script))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if verdicts := verify.Program(ctx, result.Heap, result.Program.Program); verdicts.Count(verify.Unverified) != 2 {
		t.Error(verdicts)
	}
}
