//go:build !wine

package trace_test

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// Each random program becomes a handler in which any() is the input and log() starts a process. JSCLS_PROGRAMS says how many.
func TestRandomProgramsAreFollowedToTheEnd(t *testing.T) {
	inHandler := func(source string) string {
		return prelude + `ipcMain.on("c", (event, x) => { const any = () => x, log = (...all) => cp.execFile("a", all); log(any()); (() => {` +
			"\n" + source + "\n})(); });"
	}
	parses := func(source string) bool {
		_, err := program.Parse("app.js", []byte(inHandler(source)))
		return err == nil
	}
	count, _ := strconv.Atoi(os.Getenv("JSCLS_PROGRAMS"))
	count, tried := cmp.Or(count, 100), 0
	for seed := range count {
		source := roundtrip.RandomProgram(seed, false, parses).String()
		if !parses(source) {
			continue
		}
		tried++
		code := apptest.Script(t, "app.js", inHandler(source))
		result := traceOf(t, trace.Options{}, code)
		isFault := func(u modules.Unread) bool { return u.IsFault }
		if !slices.Contains(ends(result), "c process") || slices.ContainsFunc(result.Unread, isFault) {
			t.Errorf("seed %d gives %q, and %v", seed, ends(result), result.Unread)
		}
		if facts := factsOf(t, code); slices.ContainsFunc(facts, func(f overview.Fact) bool { return f.IsFault }) {
			t.Errorf("seed %d gives %+v", seed, facts)
		}
	}
	if t.Logf("%d programs", tried); tried < count*9/10 {
		t.Errorf("only %d of %d programs could be parsed", tried, count)
	}
}

func factsOf(t *testing.T, code ...*modules.Code) []overview.Fact {
	t.Helper()
	facts, err := overview.Facts(t.Context(), &modules.App{Code: code}, overview.Options{Own: true})
	if err != nil {
		t.Fatal(err)
	}
	return facts
}
