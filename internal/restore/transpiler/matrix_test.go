package transpiler_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/restoretest"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func newNode(t *testing.T) *roundtrip.Node {
	node := roundtrip.NewNode("node", "node")
	t.Cleanup(node.Close)
	return node
}

// leftAlone has the constructs that some transpiler lowers to what an author may have written.
var leftAlone = []string{
	"async generator", "array pattern with a rest", "computed keys", "namespace import", "nested pattern",
	"spread in a call", "fields", "static fields", "private static members",
}

// Each construct goes through two of the transpilers, and through one with a minifier. tools/conformance has the rest.
func TestConstructsComeBack(t *testing.T) {
	node := newNode(t)
	for index, construct := range restoretest.Constructs() {
		for turn := range 3 {
			transpiler := restoretest.Transpilers[(index+3*turn)%len(restoretest.Transpilers)]
			chain := []builders.Step{transpiler}
			if turn == 2 {
				chain = append(chain, restoretest.Minifiers[1+index%3]...)
			}
			t.Run(fmt.Sprint(construct.Name, chain), func(t *testing.T) {
				isLowered, err := construct.IsLoweredBy(transpiler)
				if err != nil {
					t.Fatal(err)
				}
				if !isLowered {
					chain[0] = builders.TSC("es5")
				}
				outcome, err := construct.Try(node, chain...)
				if err != nil {
					t.Fatalf("%v\n%s", err, outcome.Text)
				}
				if outcome.Lacks != "" && turn < 2 && !slices.Contains(leftAlone, construct.Name) {
					t.Errorf("%s:\n%s", outcome.Lacks, outcome.Text)
				}
			})
		}
	}
}

func TestRandomProgramsBehaveTheSame(t *testing.T) {
	node, decided := newNode(t), 0
	const count = 32
	for seed := 1; seed <= count; seed++ {
		switch err := restoretest.TryLowered(node, node.Random(seed).String(), restoretest.ChainOf(seed)...); {
		case err == nil:
			decided++
		case !errors.Is(err, restoretest.ErrNoVerdict):
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	if decided < count/2 {
		t.Errorf("only %d of %d programs gave a verdict", decided, count)
	}
}
