// Package builders runs the pinned npm tools of testdata/builders on a source: transpilers, minifiers, obfuscators
// and bundlers. Outputs are kept in the user's cache folder. Only tests and tools use it.
package builders

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

const timeLimit = 5 * time.Minute

// Must is Build for a test, which it fails on an error.
func Must(t testing.TB, source string, chain ...Step) string {
	t.Helper()
	output, err := Build(source, chain...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// Build gives the source to the first step, and each step's output to the next. It is safe for concurrent use.
// A tool that reads other files must be given their digest as an option, or its old output is used again.
func Build(source string, chain ...Step) (string, error) {
	for _, step := range chain {
		var err error
		if source, err = buildOrRecall(request{step, source}); err != nil {
			return "", fmt.Errorf("%s: %w", step, err)
		}
	}
	return source, nil
}

// Folder is the absolute path of testdata/builders, found from the working directory. It is an error if the tools
// are not installed there.
var Folder = sync.OnceValues(func() (string, error) {
	at, err := os.Getwd()
	for ; err == nil && at != filepath.Dir(at); at = filepath.Dir(at) {
		folder := filepath.Join(at, "testdata", "builders")
		if _, err := os.Stat(filepath.Join(folder, "worker.js")); err != nil {
			continue
		}
		if _, err := os.Stat(filepath.Join(folder, "node_modules", ".package-lock.json")); err != nil {
			return "", errors.New("the tools of testdata/builders are not installed: run `make builders`")
		}
		return folder, nil
	}
	return "", errors.Join(errors.New("testdata/builders is not above the working directory"), err)
})

type request struct {
	Step
	Source string `json:"source"`
}

var lockfileDigest = sync.OnceValues(func() ([sha256.Size]byte, error) {
	folder, _ := Folder()
	lockfile, err := os.ReadFile(filepath.Join(folder, "package-lock.json"))
	return sha256.Sum256(lockfile), err
})

// cachePath depends on all that decides the output: the lockfile, the tool's script, its options and the source.
func cachePath(tool string, line []byte) (string, error) {
	folder, err := Folder()
	if err != nil {
		return "", err
	}
	lockfile, lockfileErr := lockfileDigest()
	script, scriptErr := os.ReadFile(filepath.Join(folder, "tools", tool+".js"))
	caches, cachesErr := os.UserCacheDir()
	name := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(lockfile[:], "%s\x00%s", script, line)))
	return filepath.Join(caches, "jscls-builders", name[:2], name[2:]), errors.Join(lockfileErr, scriptErr, cachesErr)
}

func buildOrRecall(r request) (string, error) {
	line, err := json.Marshal(r)
	if err != nil {
		return "", err
	}
	path, err := cachePath(r.Tool, line)
	if err != nil {
		return "", err
	}
	if output, err := os.ReadFile(path); err == nil {
		return string(output), nil
	}
	output, err := node.ask(line)
	if err != nil {
		return "", err
	}
	// Other processes read the cache meanwhile, so the file must appear whole.
	unfinished := fmt.Sprintf("%s.%d.%p", path, os.Getpid(), &r)
	return output, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
		os.WriteFile(unfinished, []byte(output), 0o644), os.Rename(unfinished, path))
}

// worker is a Node that starts when it is first needed, and ends with this process, when its input closes.
type worker struct {
	mutex   sync.Mutex
	process *exec.Cmd
	input   io.Writer
	output  *json.Decoder
}

var node worker

func (w *worker) start() (err error) {
	folder, _ := Folder()
	process := exec.CommandContext(context.Background(), "node", "--no-warnings", "worker.js")
	process.Dir = folder
	if w.input, err = process.StdinPipe(); err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	w.process, w.output = process, json.NewDecoder(output)
	return nil
}

func (w *worker) ask(line []byte) (string, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.process == nil {
		if err := w.start(); err != nil {
			return "", err
		}
	}
	process := w.process
	watchdog := time.AfterFunc(timeLimit, func() { _ = process.Process.Kill() })
	defer watchdog.Stop()
	var reply struct{ Output, Error string }
	_, err := w.input.Write(append(line, '\n'))
	if err == nil {
		err = w.output.Decode(&reply)
	}
	if err != nil {
		w.process = nil
		_ = process.Process.Kill()
		return "", fmt.Errorf("the process of Node crashed or hung: %w", errors.Join(err, process.Wait()))
	}
	if reply.Error != "" {
		return "", errors.New(reply.Error)
	}
	return reply.Output, nil
}
