package notes

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
)

func TestOneFileIsMadeWithTheFirstNote(t *testing.T) {
	s := newApp(t)
	s.Read()
	must(0, comment(t, s, 2, ""))
	if files := filesBeside(s); len(files) != 1 {
		t.Fatalf("without a note there are %v", files)
	}
	for _, text := range []string{"first", "second"} {
		must(0, comment(t, s, 2, text))
	}
	if set, files := s.Read(), filesBeside(s); len(set.Notes) != 1 || set.Text(Comment, FunctionTarget(2)) != "second" || !slices.Equal(files, []string{"app.jsc", "app.jsc.notes.json"}) {
		t.Fatalf("there are %d notes, and the files %v", len(set.Notes), files)
	}
	must(0, s.Remove(t.Context(), s.Read().Notes[0].ID()))
	if len(s.Read().Notes) != 0 || s.Remove(t.Context(), "none") == nil {
		t.Error("a note was not removed, or one that is not there was")
	}
}

// The sample was written by the first release with notes. It must never be changed.
func TestSampleOpensInItsBuildAndTheNext(t *testing.T) {
	for _, version := range []string{"app-1", "app-2"} {
		s := build(t, filepath.Join(t.TempDir(), "app.jsc"), version)
		must(0, os.WriteFile(s.path, must(os.ReadFile(testdata("sample.notes.json"))), 0o600))
		set, total := s.Read(), int32(functionAt(t, s, version, "function total"))
		for slot, want := range map[slot]string{
			{Name, FunctionTarget(int(total))}:                                                  "sumOfPrices",
			{Comment, FunctionTarget(int(total))}:                                               "Only the first three count.\nSee “limit”.",
			{Name, Target{OnParameter, total, 0, -1}}:                                           "prices",
			{Name, Target{OnRegister, total, 0, 1}}:                                             "sum",
			{Comment, InstructionTarget(functionAt(t, s, version, "exports.login"), 0)}:         "Pads the name.",
			{Name, Target{OnSlot, int32(functionAt(t, s, version, "function counter")), 3, -1}}: "soFar",
		} {
			if got := set.Text(slot.Kind, slot.Target); got != want || len(set.Problems) > 0 {
				t.Errorf("%s: %+v has %q, not %q; problems: %v", version, slot, got, want, set.Problems)
			}
		}
	}
}

func TestNotesFollowTheirFunctions(t *testing.T) {
	follows := map[string]bool{
		"function handle": true, "function counter": true, "  add(price)": true, "  pay()": true, "exports.login": true,
		"  close()":                                 true,
		"function total":                            true,  // although the slot of what it captures has moved
		"handle('window:open'":                      true,  // and not onto its twin, which is now first
		"function discount":                         true,  // by its name, though a constant has changed
		"handle('window:close'":                     false, // gone, while the same code now handles another channel
		"  close() {\n    return 'closed';\n  }\n}": false, // the same method, now of another class
	}
	old := newApp(t)
	for text := range follows {
		must(0, comment(t, old, functionAt(t, old, "app-1", text), text))
	}
	rebuilt := build(t, old.c.Path, "app-2")
	must(0, comment(t, rebuilt, functionAt(t, rebuilt, "app-2", "function first"), "function first"))
	follows["function first"] = true
	set := rebuilt.Read()
	for _, note := range set.Notes {
		if isPlaced := note.Unplaced == ""; isPlaced != follows[note.Text] || isPlaced && int(note.Target.Function) != functionAt(t, rebuilt, "app-2", note.Text) {
			t.Errorf("the note on %q is on function %d; unplaced: %q", note.Text, note.Target.Function, note.Unplaced)
		}
	}
	if len(set.Notes) != len(follows) {
		t.Errorf("%d of %d notes are left", len(set.Notes), len(follows))
	}
	for _, note := range build(t, old.c.Path, "app-1").Read().Notes {
		if (note.Unplaced == "") == (note.Text == "function first") {
			t.Errorf("back in the first build, the note on %q is unplaced: %q", note.Text, note.Unplaced)
		}
	}
}

func withoutNames(c *load.Cache) *load.Cache {
	bare := *c
	bare.Cache = c.WithReadOnly(make([]decode.ReadOnlyObject, len(c.ReadOnlyRefs)))
	return &bare
}

func TestKeysDoNotDependOnKnownNames(t *testing.T) {
	s := newApp(t)
	bare, seen := Open(withoutNames(s.c), ""), map[string]bool{}
	for i := range int32(len(s.c.Functions)) {
		key, other := s.functions.key(i), bare.functions.key(i)
		if key.Place != other.Place || key.Code != other.Code || seen[key.Place+key.Code] {
			t.Errorf("function %d is %v with names and %v without, or shares that", i, key, other)
		}
		seen[key.Place+key.Code] = true
	}
}

func TestEditsFromOutside(t *testing.T) {
	s := newApp(t)
	must(0, comment(t, s, 2, "café"))
	plain := bytes.Replace(must(os.ReadFile(s.path)), []byte("café"), []byte("naïve"), 1)
	for name, data := range map[string][]byte{
		"CRLF":   bytes.ReplaceAll(plain, []byte("\n"), []byte("\r\n")),
		"BOM":    append([]byte("\ufeff"), plain...),
		"UTF-16": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)),
	} {
		must(0, os.WriteFile(s.path, data, 0o600))
		must(0, comment(t, s, 3, "next"))
		if set := s.Read(); set.Text(Comment, FunctionTarget(2)) != "naïve" || len(set.Notes) != 2 {
			t.Errorf("%s: %d notes, and the problems %v", name, len(set.Notes), set.Problems)
		}
	}
}

func TestUnknownFieldsAndNotesAreKept(t *testing.T) {
	s := newApp(t)
	must(0, comment(t, s, 2, "old"))
	extras := map[string]string{
		`"version"`: `"theme": 12345678901234567890`, `"text"`: `"author": "é"`, `"build"`: `"shape": 1.50`,
	}
	text := strings.Replace(string(must(os.ReadFile(s.path))), "\n  ]", `, {"kind": "bookmark", "on": "function", "colour": "red"}]`, 1)
	for before, extra := range extras {
		text = strings.Replace(text, before, extra+", "+before, 1)
	}
	must(0, os.WriteFile(s.path, []byte(text), 0o600))
	must(0, comment(t, s, 2, "new"))
	text = string(must(os.ReadFile(s.path)))
	for _, want := range append(slices.Collect(maps.Values(extras)), `"colour": "red"`, `"bookmark"`, `"new"`) {
		if !strings.Contains(text, want) {
			t.Errorf("%s is lost from\n%s", want, text)
		}
	}
}

func TestDamagedAndNewerFilesAreLeftAlone(t *testing.T) {
	s := newApp(t)
	must(0, comment(t, s, 2, "café"))
	good := string(must(os.ReadFile(s.path)))
	for text, reason := range map[string]string{
		"":                                    "damaged",
		good[:len(good)/2]:                    "damaged",
		`{"name": "another tool's"}`:          `no "version"`,
		`{"version": 2, "notes": {"a": 1}}`:   "format version 2",
		`{"version": 1, "notes": {"a": 1}}`:   "/notes",
		strings.Replace(good, "é", "\xe9", 1): "line 6",
		strings.Replace(good, "    {", "<<<<<<< HEAD\n{", 1):        "line 4",
		strings.Replace(good, `"notes"`, `"notes": [], "notes"`, 1): "duplicate",
	} {
		must(0, os.WriteFile(s.path, []byte(text), 0o600))
		problems, err := s.Read().Problems, comment(t, s, 3, "more")
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), reason) || err == nil || string(must(os.ReadFile(s.path))) != text {
			t.Errorf("%q gives %v, and on writing %v; expected %q", text, problems, err, reason)
		}
	}
}

func TestAnotherFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my notes", "new")
	first, second := Open(newApp(t).c, folder), Open(newApp(t).c, folder)
	must(0, comment(t, first, 2, "mine"))
	if len(first.Read().Notes) != 1 || len(second.Read().Notes) != 0 || len(filesBeside(first)) != 1 {
		t.Errorf("the note is not that of one app, or lies beside it: %v", filesBeside(first))
	}
}

func TestEntriesOfAContainerKeepTheirOwn(t *testing.T) {
	main := *newApp(t).c
	preload := main
	main.Entry, preload.Entry = "out/main.jsc", "out/preload.jsc"
	must(0, comment(t, Open(&main, ""), 2, "main"))
	must(0, comment(t, Open(&preload, ""), 2, "preload"))
	if set := Open(&main, "").Read(); len(set.Notes) != 1 || set.Notes[0].Text != "main" || len(set.Elsewhere) != 1 {
		t.Errorf("main has %d notes, and the others %d", len(set.Notes), len(set.Elsewhere))
	}
}

func TestBuiltInNamesHoldForTheApp(t *testing.T) {
	root := t.TempDir()
	must(0, os.WriteFile(filepath.Join(root, "package.json"), []byte("{}"), 0o600))
	main, preload := build(t, filepath.Join(root, "out", "main", "a.jsc"), "app-1").c, build(t, filepath.Join(root, "out", "preload", "b.jsc"), "app-2").c
	padStart := func(c *load.Cache) (index int32) {
		for ; readOnlyObject(c.Cache, int(index)).Text != "padStart"; index++ {
		}
		return index
	}
	s := Open(withoutNames(main), "")
	must(0, s.Write(t.Context(), Edit{Kind: Name, Target: BuiltInTarget(padStart(main)), Text: "pad"}))
	if named, _ := Load(withoutNames(preload), ""); readOnlyObject(named.Cache, int(padStart(preload))).Text != "pad" {
		t.Error("the name does not hold in the app's other cache")
	}
	otherHeap := withoutNames(preload)
	otherHeap.Header.ReadOnlyChecksum++
	for name, c := range map[string]*load.Cache{"its real name is known": preload, "another heap": otherHeap, "another app": withoutNames(newApp(t).c)} {
		if _, set := Load(c, ""); len(set.BuiltIns()) > 0 {
			t.Errorf("%s, and yet the name holds", name)
		}
	}
	if _, set := Load(otherHeap, ""); len(set.Notes) > 0 {
		t.Error("a cache of another runtime lists the note, and so offers to remove it")
	}
	for _, name := range []string{"<", " ", "é"} {
		if err := s.Read().CheckBuiltIn(padStart(main)+1, name); err != nil {
			t.Error(err)
		}
	}
	unused := withoutNames(main)
	unused.ReadOnlyRefs = slices.Clone(unused.ReadOnlyRefs)
	unused.ReadOnlyRefs[padStart(main)].Offset++
	if Open(unused, "").Read().CheckBuiltIn(0, "pad") == nil {
		t.Error("a cache that lacks the built-in gives its name to another")
	}
	for _, name := range []string{"pad", "handlers", "a\nb"} {
		if s.Read().CheckBuiltIn(padStart(main)+1, name) == nil {
			t.Errorf("%q is allowed for another built-in", name)
		}
	}
}

// TestMain lets the test binary be a writer in another process, which says when each note is saved.
func TestMain(m *testing.M) {
	path, first := os.Getenv("NOTES_TEST_CACHE"), os.Getenv("NOTES_TEST_FIRST")
	if path == "" {
		os.Exit(m.Run())
	}
	s := Open(must(load.Open(context.Background(), load.Request{Path: path})), "")
	for offset := int32(must(strconv.Atoi(first))); ; offset++ {
		if err := s.Write(context.Background(), Edit{Kind: Comment, Target: InstructionTarget(2, offset), Text: "x"}); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		fmt.Println(offset)
	}
}

func TestTwoWritersThatAreKilledLoseNothingAnswered(t *testing.T) {
	s := newApp(t)
	answers := make(chan []string)
	for _, first := range []string{"0", "100000"} {
		writer := exec.Command(os.Args[0])
		writer.Env = append(os.Environ(), "NOTES_TEST_CACHE="+s.c.Path, "NOTES_TEST_FIRST="+first)
		lines := bufio.NewScanner(must(writer.StdoutPipe()))
		must(0, writer.Start())
		go func() {
			var answered []string
			for lines.Scan() {
				if answered = append(answered, lines.Text()); len(answered) == 25 {
					_ = writer.Process.Kill()
				}
			}
			_ = writer.Wait()
			answers <- answered
		}()
	}
	answered := append(<-answers, <-answers...)
	must(0, comment(t, s, 3, "the lock died with its holder"))
	set := s.Read()
	for _, answer := range answered {
		if offset, err := strconv.Atoi(answer); err != nil || set.Find(Comment, InstructionTarget(2, int32(offset))) == nil {
			t.Errorf("%s is lost; problems: %v", answer, set.Problems)
		}
	}
	if len(answered) < 50 {
		t.Errorf("only %d notes were answered", len(answered))
	}
}

func TestNoteThatLostItsNumberStaysOnItsFunction(t *testing.T) {
	s := newApp(t)
	key := s.functions.key(2)
	if key.Object = 0; s.functions.find(key) != 2 || s.functions.find(s.functions.key(0)) != 0 {
		t.Errorf("it is on function %d", s.functions.find(key))
	}
}
