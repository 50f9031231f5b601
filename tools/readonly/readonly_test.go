package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/readonly/table"
	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

func TestEveryTableHasAnOriginAndEveryOriginATable(t *testing.T) {
	origins, err := readOrigins("origins.txt")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile("origins.txt")
	unused := map[string]bool{}
	for _, o := range origins {
		if unused[o.label] = true; !strings.Contains(strings.ReplaceAll(string(text), "\r", ""), o.String()+"\n") {
			t.Errorf("%s is not written as it is read", o)
		}
	}
	for _, name := range table.Families() {
		for _, tab := range table.Load(name).Tables {
			for _, b := range tab.Builds {
				if delete(unused, b.Label); !slices.ContainsFunc(origins, func(o origin) bool { return o.label == b.Label }) {
					t.Errorf("%s has no origin", b.Label)
				}
			}
		}
	}
	if len(unused) > 0 {
		t.Errorf("no tables for %v", unused)
	}
}

func TestPrint(t *testing.T) {
	for build, want := range map[string]string{"Node 22.12.0 (linux-x64)": "0\t54752\t\"padStart\"\n", "c918778d": "# Electron 33"} {
		var out bytes.Buffer
		if err := printTables(&out, build); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%s: %v, or no %q", build, err, want)
		}
	}
	if printTables(&bytes.Buffer{}, "Node 0") == nil {
		t.Error("a build without a table was printed")
	}
}

func TestRemakeReadsOriginsAgainAndKeepsWhatItCannotHave(t *testing.T) {
	out, err := exec.Command("node", "-p", "process.execPath").Output()
	if err != nil {
		t.Fatalf("this test needs a Node on the PATH: %v", err)
	}
	node := origin{label: "local", source: strings.TrimSpace(string(out)), options: options{pageHeaders: []uint{96}}}
	dir := t.TempDir()
	g := newGenerator(dir)
	family, _ := g.family("1.0")
	for i, label := range []string{"local", "by hand", "gone", "forgotten"} {
		if err := family.Add(table.Build{V8: versions.Version{Major: 1}, Label: label}, table.Layout{{Address: table.Address(8 * i), Kind: snapshot.String, Text: label}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := g.write(); err != nil {
		t.Fatal(err)
	}
	origins := []origin{node, {label: "by hand", source: byHand + "a disc"}, {label: "gone", source: "file:///nowhere"}}
	if err := remake(dir, origins, regexp.MustCompile("")); err == nil || !strings.HasPrefix(err.Error(), "gone keeps its tables") {
		t.Errorf("got %v", err)
	}
	held, err := newGenerator(dir).takeAll()
	if err != nil || len(held) != 3 || len(held["by hand"]) != 1 || len(held["gone"]) != 1 {
		t.Fatalf("got %v, %v", held, err)
	}
	for _, h := range held["local"] {
		if !slices.ContainsFunc(h.table.Layout(), func(e table.Entry) bool { return e.Text == "join" }) {
			t.Errorf("the table in %s is not the local Node's", h.family.Name)
		}
	}
}

func TestAFileIsFetchedFromARepository(t *testing.T) {
	t.Setenv("JSCLS_BUILDS", t.TempDir())
	t.Chdir("../..")
	repository := t.TempDir()
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"}, args...)...).Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return strings.TrimSpace(string(out))
	}
	git("init")
	git("config", "uploadpack.allowFilter", "true")
	git("config", "uploadpack.allowAnySHA1InWant", "true")
	var commits []string
	for _, text := range []string{"first", "second"} {
		if err := os.WriteFile(filepath.Join(repository, "a b.bin"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		git("add", ".")
		git("commit", "-m", text)
		commits = append(commits, git("rev-parse", "HEAD"))
	}
	path, err := origin{source: "file://" + repository + " " + commits[0] + " a b.bin"}.fetch()
	if text, _ := os.ReadFile(path); err != nil || string(text) != "first" {
		t.Errorf("got %q, %v", text, err)
	}
}
