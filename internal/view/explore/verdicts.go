package explore

import (
	"strings"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/verify"
	"github.com/jscls/jscls/internal/view/listing"
)

// doubt says why a function's JavaScript is missing or may be wrong, and at which instruction; "" if it is neither.
func (q *query) doubt(function int) (reason string, offset int32) {
	f := q.forms[listing.JavaScriptView].decompiled.made.Functions[function]
	switch verdict := q.decompiled.made.Verdict(function); {
	case f != nil && f.Failure != "":
		return "was not decompiled: " + f.Failure, ast.NoOffset
	case verdict.Status == verify.Differs:
		return "differs from its bytecode: " + verdict.Reason, verdict.Offset
	}
	return "", ast.NoOffset
}

// explainVerdict says how far a function's JavaScript can be trusted; "" until there is any.
func (q *query) explainVerdict(function int) string {
	if q.decompiled == nil {
		return ""
	}
	if reason, _ := q.doubt(function); reason != "" {
		return "**Warning.** Its JavaScript " + safetext.Code(reason) + "."
	}
	switch verdict := q.decompiled.made.Verdict(function); {
	case verdict.Status == verify.Absent:
		return ""
	case verdict.Status != verify.Verified:
		return "**Not verified** against its bytecode: " + safetext.Code(verdict.Reason) + "."
	case q.isRestored():
		return "**Verified** against its bytecode as it was decompiled. Restoring comes after that."
	}
	return "**Verified:** its JavaScript does what its bytecode does."
}

// explainDecoded shows the code that computes a string which restoring has put in its place.
func (q javaScriptView) explainDecoded(n *ast.Node) string {
	const longest = 400
	if !n.Has(ast.Decoded) || !n.Origin.IsKnown() {
		return ""
	}
	compiled, function := q.view(listing.JavaScriptView).(javaScriptView), int(n.Origin.Function)
	claims, i := compiled.claimsOf(function), q.r.Code(function).InstructionAt(n.Origin.Offset)
	if claims == nil || i < 0 {
		return ""
	}
	from := q.foldedAround(compiled.decompiled, claims[i].extent)
	call := []rune(strings.Join(strings.Fields(string(compiled.js.Text[from.start:from.end])), " "))
	if len(call) > longest {
		call = append(call[:longest], '…')
	}
	return paragraphs("**Decoded**, without running the program, from:", safetext.Block("js", []string{string(call)}))
}

// foldedAround widens a text of the decompiled form to the sums around it that restoring has worked out.
func (q javaScriptView) foldedAround(compiled *decompiled, text extent) extent {
	for span := compiled.SpanAt(text.start); span >= 0; span = compiled.Parents[span] {
		n, around := compiled.Spans[span].Node, compiled.spanExtent(span)
		if text.holds(around) {
			continue
		}
		if !n.IsOp(ast.Binary, ast.Add) || q.hasNodeFrom(n.Origin) {
			break
		}
		text = around
	}
	return text
}

// hasNodeFrom reports whether an instruction still has a node of its own, other than a decoded one.
func (q javaScriptView) hasNodeFrom(origin ast.Origin) bool {
	if !origin.IsKnown() {
		return true
	}
	claims, i := q.claimsOf(int(origin.Function)), q.r.Code(int(origin.Function)).InstructionAt(origin.Offset)
	return claims != nil && i >= 0 && claims[i].offset == origin.Offset && claims[i].rank != byLeaf
}
