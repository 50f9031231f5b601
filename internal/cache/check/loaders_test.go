package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/snapshot"
)

const loadersDir = "../../../testdata/loaders"

func loaded(t *testing.T, node, name string) *load.Cache {
	t.Helper()
	c, err := load.Open(t.Context(), load.Request{Path: filepath.Join(loadersDir, node, name+".jsc")})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Each row is what became of a cache in a real Node, under a real loader.
func TestVerdictsEqualTheLoaders(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(loadersDir, "outcomes.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]int{}
	for _, row := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		node, name, how, outcome := cells[0], cells[1], cells[2], cells[3]
		// The last is a cache that the loading process wrote.
		loader, own := NoLoader, how
		switch how {
		case "bytenode":
			loader = Bytenode
		case "electron-vite-5":
			loader, own = ElectronVite, "bytenode"
		case "electron-vite-6":
			loader, own = ElectronVite, "vite"
		case "node":
			own = "compile-cache"
		}
		r := MakerOf(loaded(t, node, own).Cache).Check(loaded(t, node, name)).Under(loader)
		word, _ := r.headline()
		seen[outcome]++
		var agrees bool
		switch {
		case outcome == "throws later":
			agrees = word == string(Accepted) && r.Warns(DynamicImport)
		case outcome == "runs" && r.Warns(OtherKind):
			agrees = word == string(CannotKnow) // a function's body run as a script, without its arguments
		case outcome == "runs":
			agrees = word == string(Accepted) && !r.Mismatched() && !r.Warns(DynamicImport)
		case outcome == "crashes":
			agrees = r.Mismatched() && (word == string(Broken) || r.Warns(OtherKind))
		default:
			agrees = r.Mismatched() && word == string(Rejected)
		}
		if !agrees {
			t.Errorf("%s\n%s", row, r.Text())
		}
	}
	for _, outcome := range []string{"runs", "throws", "throws later", "crashes", "discarded", "does nothing"} {
		if seen[outcome] == 0 {
			t.Errorf("no recorded load %s", outcome)
		}
	}
}

func TestOverwrittenCacheIsNotTakenForAnotherBuilds(t *testing.T) {
	blob := blobBehind(loaded(t, "22.12.0", "bytenode").Cache, "node", 4)
	r := runtime{blobs: []runtimeBlob{{blob, 8}}}.Check(loaded(t, "22.12.0", "bytenode-overwritten"))
	if !strings.HasPrefix(r.Text(), "Damaged") || r.Warns(ForeignHeap) {
		t.Error(r.Text())
	}
}

func TestFileAloneShowsWhatItCan(t *testing.T) {
	for _, test := range []struct {
		name   string
		loader Loader
		want   string
		fails  bool
	}{
		{"bytenode-import", NoLoader, "Cannot know", false},
		{"bytenode-overwritten", NoLoader, "Damaged", true},
		{"compile-cache-changed", NoLoader, "Rejected. Node discards", true},
		{"module", NoLoader, "Cannot know", false},
		{"module", Bytenode, "Rejected with bytenode", true},
	} {
		r := NoRuntime().Check(loaded(t, "22.12.0", test.name)).Under(test.loader)
		if !strings.HasPrefix(r.Text(), test.want) || r.Mismatched() != test.fails || r.Warns(DynamicImport) != (test.name == "bytenode-import") {
			t.Errorf("%s:\n%s", test.name, r.Text())
		}
	}
}

// Electron cannot be run here, so these snapshots are described by a cache's own
// header, under the names that Electron gives them.
func TestElectronsSnapshots(t *testing.T) {
	const context, bare = "app/v8_context_snapshot.bin", "app/snapshot_blob.bin"
	const x64, arm64 = "app/v8_context_snapshot.x86_64.bin", "app/v8_context_snapshot.arm64.bin"
	electron28, electron43 := fixture(t, "chromium-12.0/sample"), fixture(t, "chromium-15.0/sample")
	for _, test := range []struct {
		name            string
		cache           *decode.Cache
		fitting, others []string
		want            Verdict
		says            string
	}{
		{"28, run as Node", electron28, []string{context}, []string{bare}, Accepted, "ELECTRON_RUN_AS_NODE"},
		{"28, another heap", electron28, nil, []string{bare, context}, Rejected, "differs  " + context},
		{"43, a renderer's", electron43, []string{context}, []string{bare, "app/App.exe"}, CannotKnow, "electronMain"},
		{"43, the main process's", electron43, []string{"app/App.exe"}, []string{bare, context}, CannotKnow, "electronRenderer"},
		{"43, without its executable", electron43, nil, []string{bare, context}, CannotKnow, "not found in the app's executable"},
		{"43, another heap", electron43, nil, []string{context, "app/App.exe"}, Rejected, "electronMain"},
		{"universal, arm64", electron28, []string{arm64}, []string{x64}, CannotKnow, "only its arm64 half: it will not load on x64"},
		{"universal, x64", electron28, []string{x64}, []string{arm64}, CannotKnow, "only its x64 half: it will not load on arm64"},
		{"universal, both", electron28, []string{x64, arm64}, nil, Accepted, "on arm64, "},
		{"universal, neither", electron28, nil, []string{x64, arm64}, Rejected, "on x64, "},
	} {
		var blobs []snapshot.Blob
		for i, file := range append(test.others, test.fitting...) {
			b := blobBehind(test.cache, file, 4)
			if i < len(test.others) {
				b.Checksum += uint32(i + 1)
			}
			blobs = append(blobs, b)
		}
		r := inApp(test.cache, blobs...)
		if r.Verdict != test.want || r.WithBytenode != test.want || !strings.Contains(r.Text(), test.says) {
			t.Errorf("%s:\n%s", test.name, r.Text())
		}
		if test.want == Accepted && r.Checks[3].Expected != hex(test.cache.Header.ReadOnlyChecksum) {
			t.Errorf("%s expects %+v", test.name, r.Checks[3])
		}
	}
}
