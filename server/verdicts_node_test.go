//go:build !wine

package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/jscls/jscls/internal/testing/nodetest"
)

func TestHoverGivesTheVerdictAndADoubtIsADiagnostic(t *testing.T) {
	cache := nodetest.Compile(t, `function twice(n) { return n * 2; }
		function guard() { return /\n/.test(guard.toString()); }
		exports.all = [twice, guard];`)[0]
	s, file := startWithNode(t), fileURI(writeFile(t, "app.jsc", cache))
	js := s.goTo("view", file, "js").URI
	for _, page := range []string{js, s.goTo("view", file, "code").URI} {
		if hover := s.hover(s.find(page, "twice(")); !strings.Contains(hover, "**Verified") {
			t.Errorf("the hover is\n%s", hover)
		}
	}
	if hover := s.hover(s.find(js, "guard() {")); strings.Contains(hover, "**Verified") || !strings.Contains(hover, "**Warning") {
		t.Errorf("the hover of a function that tests its own text is\n%s", hover)
	}
	var published struct {
		URI         string
		Diagnostics []struct{ Range protocol.Range }
	}
	s.await("textDocument/publishDiagnostics", "guard differs from its bytecode", &published)
	if len(published.Diagnostics) != 1 || !strings.Contains(s.row(location{published.URI, published.Diagnostics[0].Range}), "function guard(") {
		t.Errorf("the diagnostics are %+v", published)
	}
}
