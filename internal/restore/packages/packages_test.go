package packages_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/bundletest"
	"github.com/jscls/jscls/internal/testing/restoretest"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var testdata = filepath.Join("..", "..", "..", "testdata")

func newNode(t *testing.T) *roundtrip.Node {
	t.Helper()
	node := roundtrip.NewNode("node", "node")
	t.Cleanup(node.Close)
	return node
}

func smallApp(bundler string) builders.Files {
	sources := must(bundletest.Sources(filepath.Join(testdata, "bundles", "small")))
	return must(builders.Bundle(sources, builders.Bundling{Bundler: bundler, Minify: true, Packages: "app"}))
}

func packageNamed(b *bundle.Bundle, name string) *bundle.Package {
	if b != nil {
		if index := slices.IndexFunc(b.Packages, func(p *bundle.Package) bool { return p.Name == name }); index >= 0 {
			return b.Packages[index]
		}
	}
	return &bundle.Package{}
}

func TestMinifiedBundlesAgreeWithTheirSourceMaps(t *testing.T) {
	node := newNode(t)
	for _, bundler := range []string{"esbuild", "webpack", "rollup"} {
		t.Run(bundler, func(t *testing.T) {
			restored, folder := must(bundletest.Restore(node, smallApp(bundler))), t.TempDir()
			text := string(printer.Print(restored.Program.Program))
			for _, real := range []string{"SemVer", "Comparator", "toFormData"} {
				if !regexp.MustCompile(`(class|function|const|let|var) ` + real + `\b`).MatchString(text) {
					t.Errorf("the text lacks %s", real)
				}
			}
			must(0, restored.WriteTree(filepath.Join(folder, "app"), filepath.Join(folder, "tree")))
			score := must(restored.Score(filepath.Join(testdata, "app")))
			if faults := slices.Concat(score.Taken, score.False, score.WrongVersions, score.Modified); len(faults) > 0 {
				t.Errorf("%+v", score)
			}
			if score.AppFunctions < 2 || score.Large-len(score.Missed) < 4 || 100*score.Moved < 95*score.PackageNodes {
				t.Errorf("%+v", score)
			}
			if semver := packageNamed(restored.Bundle, "semver"); !slices.Contains(semver.Versions, "7.6.3") {
				t.Errorf("semver 7.6.3 is taken for %q", semver.Versions)
			}
		})
	}
}

func TestEachAdditionIsModifiedOrTheAppsOwn(t *testing.T) {
	const count = 24
	node := newNode(t)
	for _, bundler := range []string{"esbuild", "rollup"} {
		changed, additions, err := must(bundletest.Restore(node, smallApp(bundler))).Add(count, 1)
		must(0, err)
		fate := must(must(bundletest.Restore(node, changed)).FateOf(additions))
		if len(additions) != count || len(fate.Hidden) > 0 || fate.Modified < count*9/10 {
			t.Errorf("%s, of %d: %+v", bundler, len(additions), fate)
		}
	}
}

const tally = `exports.tallyVotes = function tallyVotes(ballots, options) {
	if (!Array.isArray(ballots)) throw new TypeError("ballots must be an array of rankings");
	const rounds = ballots.map((ballot) => ballot.rankedChoices.filter((choice) => !options.withdrawnCandidates.has(choice)));
	return { winningCandidate: pickWinner(rounds), exhaustedBallots: rounds.filter((round) => !round.length).length };
};
function pickWinner(rounds) {
	if (rounds.length === 0) throw new RangeError("an election needs at least one ballot");
	return rounds.quorumReached ? rounds[0].firstPreference : rounds.runoffResult;
}`

// withTally bundles a package that the table lacks, and returns a folder that has it.
func withTally(t *testing.T, bundled string) (builders.Files, *packages.Source) {
	t.Helper()
	files := builders.Files{
		"src/main.js":                     `import { tallyVotes } from "tally"; console.log(typeof tallyVotes);`,
		"node_modules/tally/package.json": `{ "name": "tally", "version": "1.2.3", "main": "index.js" }`,
		"node_modules/tally/index.js":     tally,
	}
	folder := t.TempDir()
	must(0, bundletest.Write(folder, files))
	files["node_modules/tally/index.js"] = bundled
	reference := packages.NewSource(packages.FromFolder, func() []packages.File { return must(packages.FilesIn(folder)) })
	return must(builders.Bundle(files, builders.Bundling{Bundler: "esbuild", Minify: true})), reference
}

func TestAFolderIsAReference(t *testing.T) {
	node := newNode(t)
	files, reference := withTally(t, tally)
	if found := must(bundletest.Restore(node, files)).Bundle.Packages; len(found) > 0 {
		t.Errorf("without a reference, %s is found", found[0].Name)
	}
	found := packageNamed(must(bundletest.Restore(node, files, reference)).Bundle, "tally")
	if !slices.Equal(found.Versions, []string{"1.2.3"}) || len(found.Modified) > 0 || found.Reference.From != packages.FromFolder {
		t.Errorf("with it: %+v", found)
	}

	files, reference = withTally(t, strings.Replace(tally, "return rounds.quorum", `fetch("https://votes.example", rounds); return rounds.quorum`, 1))
	b := must(bundletest.Restore(node, files, reference)).Bundle
	found = packageNamed(b, "tally")
	if len(found.Modified) != 1 || !slices.Equal(found.Modified[0].Added, []string{"fetch", "https://votes.example"}) || len(found.Versions) > 0 {
		t.Fatalf("with an addition: %+v", found)
	}
	if b.PackageOf(found.Modified[0].Function) != nil {
		t.Error("the modified function may be folded into its package")
	}
}

func TestAPathAloneHidesNothing(t *testing.T) {
	files := must(builders.Bundle(builders.Files{
		"src/main.js":                 `import { tallyVotes } from "tally"; console.log(typeof tallyVotes);`,
		"node_modules/tally/index.js": tally,
	}, builders.Bundling{Bundler: "esbuild"}))
	b := must(bundletest.Restore(newNode(t), files)).Bundle
	found := packageNamed(b, "tally")
	if len(found.Modules) != 1 || found.Reference != nil {
		t.Fatalf("%+v", found)
	}
	for _, function := range found.Modules[0].Functions {
		if b.PackageOf(function) != nil {
			t.Errorf("function %d may be folded, though it was compared with nothing", function)
		}
	}
}

func TestAnAppsOwnTableIsNoPackage(t *testing.T) {
	const source = `const types = { css: "text/css", less: "text/css", gif: "image/gif", html: "text/html", ico: "image/x-icon",
		jpeg: "image/jpeg", js: "text/javascript", pdf: "application/pdf", png: "image/png", svg: "image/svg+xml", tiff: "image/tiff",
		swf: "application/x-shockwave-flash", wav: "audio/x-wav", wma: "audio/x-ms-wma", wmv: "video/x-ms-wmv", mp4: "audio/mp4" };
		exports.all = [() => types, () => 1, () => 2, () => 3, () => 4, () => 5, () => 6, () => 7, () => 8];`
	if restored := must(restoretest.Through(nil, source)); restored.Restored.Bundle != nil {
		t.Errorf("it is taken for a bundle:\n%s", restored.Text)
	}
}

func TestTheTableIsSmall(t *testing.T) {
	if size := must(os.Stat("table.zst")).Size(); size > 4e6 {
		t.Errorf("it has %d bytes", size)
	}
}
