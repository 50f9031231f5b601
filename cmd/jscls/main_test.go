package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/rogpeppe/go-internal/testscript"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"jscls": main}) }

var testdata = must(filepath.Abs(filepath.Join("..", "..", "testdata")))

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", testdata)
			env.Setenv("SAMPLE", filepath.Join(testdata, "caches", "node-24.12.0", "sample.jsc"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGUMENTS runs jscls, and requires that exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				if exit, failed := errors.AsType[*exec.ExitError](ts.Exec("jscls", args[1:]...)); failed {
					code = exit.ExitCode()
				}
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("the exit code is %d", code)
				}
			},
			// cut FROM LENGTH TO copies the start of a file.
			"cut": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(ts.ReadFile(args[0])[:must(strconv.Atoi(args[1]))]), 0o600))
			},
			// jsonlines requires each line of the last output to be JSON.
			"jsonlines": func(ts *testscript.TestScript, _ bool, _ []string) {
				for line := range strings.Lines(ts.ReadFile("stdout")) {
					if !json.Valid([]byte(line)) {
						ts.Fatalf("no JSON: %.200s", line)
					}
				}
			},
		},
	})
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	root := newRootCommand()
	root.SetOut(&out)
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		t.Fatalf("jscls %v: %v", args, err)
	}
	return out.String()
}

func TestEachContainerGivesTheListingOfItsBareCache(t *testing.T) {
	compared := 0
	for _, list := range must(filepath.Glob(filepath.Join(testdata, "containers", "*", "expected.json"))) {
		var containers map[string]map[string]struct{ File string }
		must(0, json.Unmarshal(must(os.ReadFile(list)), &containers))
		for name, entries := range containers {
			for entry, bare := range entries {
				// Where the tool keeps no bare copy, package container compares size and checksum.
				if bare.File == "" {
					continue
				}
				for _, view := range []string{"stream", "code"} {
					inside := output(t, "dump", "--view", view, "--entry", entry, filepath.Join(filepath.Dir(list), name))
					if compared++; inside != output(t, "dump", "--view", view, filepath.Join(filepath.Dir(list), bare.File)) {
						t.Errorf("%s, %s: the %s view differs", name, entry, view)
					}
				}
			}
		}
	}
	if compared == 0 {
		t.Error("no containers were found")
	}
}

func TestBrotliAndAnyNameGiveTheSameListing(t *testing.T) {
	sample := filepath.Join(testdata, "caches", "node-24.12.0", "sample.jsc")
	var packed bytes.Buffer
	w := brotli.NewWriter(&packed)
	must(w.Write(must(os.ReadFile(sample))))
	must(0, w.Close())
	path := filepath.Join(t.TempDir(), "my café.JS")
	must(0, os.WriteFile(path, packed.Bytes(), 0o600))
	if output(t, "dump", path) != output(t, "dump", sample) {
		t.Error("the listings differ")
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	var messages bytes.Buffer
	command := exec.CommandContext(t.Context(), "jscls", "dump", filepath.Join(testdata, "caches", "node-24.12.0", "features.jsc"))
	command.Stderr = &messages
	out := must(command.StdoutPipe())
	must(0, command.Start())
	must(out.Read(make([]byte, 1)))
	must(0, out.Close())
	if err := command.Wait(); err != nil || messages.Len() > 0 {
		t.Errorf("it ended with %v, and said %q", err, messages.String())
	}
}
