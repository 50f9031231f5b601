//go:build !wine

package lift_test

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func TestConstantKeyBeforeARestLeavesNoStatement(t *testing.T) {
	result := must(startNode(t).Through(`function f(o) { const { z, ["key"]: a, ...r } = o; log(z, a, r); }`, roundtrip.Script))
	if err := result.GivenUp(); err != nil || strings.Contains(result.Text, `"key";`) {
		t.Errorf("%v\n%s", err, result.Text)
	}
}

// A variable that is read once looks like one of V8's temporaries, and writing it in place would pull
// the statements after it into an operand.
func TestStatementsStayOutOfOperands(t *testing.T) {
	node := startNode(t)
	for _, body := range []string{
		`const d = decode; first(a), a[d(3719)](a);`,
		`const d = decode; this.max = 1000, this[d(3719)] = new Map();`,
		`const d = decode; return a = first(a), a[d(3719)](a);`,
	} {
		result := must(node.Through("const decode = log; log(function (a) { "+body+" });", roundtrip.CommonJS))
		if !strings.Contains(result.Text, "(3719)") {
			t.Errorf("%s gives\n%s", body, result.Text)
		}
	}
}
