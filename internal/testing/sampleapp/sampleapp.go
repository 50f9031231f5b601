// Package sampleapp gives tests the Electron app of testdata/app: its place, its answer key and its behaviour.
package sampleapp

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jscls/jscls/internal/testing/builders"
)

// Folder is the absolute path of testdata/app.
func Folder(t testing.TB) string {
	t.Helper()
	tools, err := builders.Folder()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(filepath.Dir(tools), "app")
}

// Flow is a way from an input to a kind of sink, or what only looks like one.
type Flow struct{ Source, Sink, Shape string }

// Answers is what the app's source holds.
type Answers struct {
	Channels          []string
	Flows, LookAlikes []Flow
}

// ReadAnswers reads the answer key.
func ReadAnswers(t testing.TB) (answers Answers) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Folder(t), "answers.json"))
	if err == nil {
		err = json.Unmarshal(data, &answers)
	}
	if err != nil {
		t.Fatal(err)
	}
	return answers
}

// Drive runs a build of the app against stand-ins, and returns the log of what it did. Packages that the build
// left outside are found in the app's node_modules.
func Drive(t testing.TB, entry string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "node", "--no-warnings", filepath.Join(Folder(t), "driver", "drive.js"), entry)
	command.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(Folder(t), "node_modules"))
	log, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("driving %s: %v\n%s", entry, err, log)
	}
	return string(log)
}
