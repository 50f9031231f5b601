// Wine has no Node on its PATH.
//go:build !wine

package check

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocalNode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "local.jsc")
	const script = `fs.writeFileSync(process.argv[1], new vm.Script("[x.join, x.status, x.reason]").createCachedData()), process.execPath`
	out, err := exec.Command("node", "-p", script, path).Output()
	if err != nil {
		t.Fatalf("this test needs a Node on the PATH: %v", err)
	}
	node := strings.TrimSpace(string(out))
	r, err := Runtime(open(t, path), node)
	if err != nil {
		t.Fatal(err)
	}
	if r.Mismatched() || !strings.Contains(r.Text(), "without running the runtime") {
		t.Errorf("its own cache:\n%s", r.Text())
	}
	if r, _ = Runtime(fixture(t, "chromium-15.0/sample"), node); r.Verdict != Rejected || !strings.Contains(r.MadeBy, "Chromium 150") {
		t.Errorf("Chromium's cache:\n%s", r.Text())
	}
	if _, err := Runtime(open(t, path), path); err == nil {
		t.Error("a cache was taken for a runtime")
	}
}
