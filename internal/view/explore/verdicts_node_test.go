//go:build !wine

package explore

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/verify"
)

// No known program is decompiled wrongly, so the verdict is planted.
func TestDifferenceIsADiagnosticOnItsStatement(t *testing.T) {
	d := openSource(t, `exports.run = function run(job) { job.begin(); job.finish(); };`)
	page, position := find(t, d, js, ".finish()", "finish")
	at := d.begin().anchorAt(page, position)
	verdicts := must(d.Form(t.Context(), js)).Verdicts
	verdicts[at.function] = verify.Verdict{Status: verify.Differs, Offset: at.offsets[0], Reason: "another call"}
	found := d.Diagnostics(js)
	if len(found) != 1 || found[0].Row != position.Row || !strings.Contains(found[0].Message, "differs from its bytecode: another call") {
		t.Errorf("the diagnostics are %+v", found)
	}
	verdicts[at.function] = verify.Verdict{Status: verify.Unverified, Reason: "too many paths"}
	if hover, _ := d.Hover(find(t, d, js, "run(", "run")); !strings.Contains(hover, "**Not verified**") || len(d.Diagnostics(js)) > 0 {
		t.Errorf("past the budget, the hover is\n%s", hover)
	}
}
