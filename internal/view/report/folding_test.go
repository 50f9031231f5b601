package report_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/view/report"
)

func placeIn(name string) modules.Place {
	return modules.PlaceOfFile(&modules.File{Path: name, Name: name})
}

var (
	own, packaged = placeIn("main.js"), placeIn("node_modules/axios/index.js")
	onTerminal    = report.AppStyle{Fold: true}
)

func wantLines(t *testing.T, err error, text string, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			got = append(got, strings.Join(words, " "))
		}
	}
	if difference := cmp.Diff(want, got); difference != "" || err != nil {
		t.Errorf("%v, -want +got:\n%s", err, difference)
	}
}

func TestAnOverviewFoldsPackagesAndEndsWithWhatWasNotRead(t *testing.T) {
	var text strings.Builder
	err := onTerminal.Overview(&text, []overview.Fact{
		{Kind: overview.URL, Value: "a\x1b", At: own}, {Kind: overview.URL, Value: "b", At: packaged}, {Kind: overview.URL, Value: "c", At: packaged},
		{Kind: overview.Env, Value: "d", At: packaged}, {Kind: overview.Unread, Value: "e", At: own},
	})
	wantLines(t, err, text.String(), `url a\x1b in main.js`, "package axios 2 url, 1 env", "unread e in main.js")
}

func TestADiffFoldsPackages(t *testing.T) {
	changed := func(at modules.Place) diff.AppChange {
		return diff.AppChange{Change: diff.Change{Kind: diff.Changed, Package: at.Package}, OldAt: at, NewAt: at, IsFile: true}
	}
	apps := &diff.Apps{
		Changes:  []diff.AppChange{changed(own), changed(packaged), changed(packaged)},
		Packages: []diff.PackageChange{{Name: "axios", Old: []string{"1.7.7"}, New: []string{"1.8.4"}}},
	}
	apps.CountPackages()
	var text strings.Builder
	err := onTerminal.Diff(&text, apps, false, false)
	wantLines(t, err, text.String(), "changed main.js", "package axios 1.7.7 → 1.8.4: 2 changes")
}

func TestATraceFoldsPackages(t *testing.T) {
	steps := []trace.Step{{What: "source", At: packaged}, {What: "sink", At: packaged}}
	var text strings.Builder
	err := onTerminal.Trace(&text, &trace.Result{Sources: 1, Flows: []trace.Flow{{Source: "a", Sink: "url", Package: "axios", Steps: steps}}})
	wantLines(t, err, text.String(), "1 flow from 1 handler of outside input", "package axios 1 to url")
}
