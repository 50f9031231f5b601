// Package roundtrip tests the decompiler against V8: it compiles sources with a real Node,
// decompiles the caches, and runs or compiles the result. Only tests and tools use it.
package roundtrip

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

//go:embed compiler.js
var compilerScript string

//go:embed runner.js
var runnerScript string

//go:embed prelude.js
var preludeScript string

// Form is how a source is compiled.
type Form string

// The forms.
const (
	Script   Form = "script"
	CommonJS Form = "commonjs" // in the module wrapper, as bytenode does
	Function Form = "function" // by vm.compileFunction
	Module   Form = "module"
)

// Request is a source, and what the worker needs to know to run it.
type Request struct {
	Action string `json:"action"`
	Source string `json:"source"`
	Form   Form   `json:"form"`
	File   string `json:"file"` // the absolute path that imports are relative to
	// Imports are the sources of modules that are not on disk, by their specifiers.
	Imports map[string]string `json:"imports"`
	// Exercise asks for each function that is printed or exported to be called in many ways.
	Exercise bool `json:"exercise"`
	// Timeout is how many milliseconds a program that may never end gets; 0 for one that does.
	Timeout int `json:"timeout"`

	// For test262.
	Harness  string   `json:"harness"`
	Includes []string `json:"includes"`
	Async    bool     `json:"async"`
	Throws   string   `json:"throws"`
}

type reply struct {
	Error      string
	Cache      []byte
	Log        []string
	Assertions int
}

// Node compiles and runs with real Nodes. It is safe for concurrent use.
type Node struct {
	compiler, runner worker
	askedForUsing    sync.Once
	hasUsing         bool
}

// NewNode takes the executables that compile and that run. The second must be Node 16 or later.
func NewNode(compiler, runner string) *Node {
	n := &Node{
		compiler: worker{command: []string{compiler, "-e", "(() => {" + compilerScript + "})()"}},
		runner:   worker{command: []string{runner, "--experimental-vm-modules", "--no-warnings", "-e", "(() => {" + runnerScript + "})()", preludeScript}},
	}
	if exec.CommandContext(context.Background(), compiler, "--experimental-vm-modules", "--version").Run() == nil {
		n.compiler.command = slices.Insert(n.compiler.command, 1, "--experimental-vm-modules", "--no-warnings")
	}
	return n
}

// Close ends the processes. They start again if they are needed.
func (n *Node) Close() {
	for _, w := range []*worker{&n.compiler, &n.runner} {
		w.mutex.Lock()
		w.stop()
		w.mutex.Unlock()
	}
}

// worker is a process that is started when it is first needed, and again after a crash.
type worker struct {
	command []string

	mutex   sync.Mutex
	process *exec.Cmd
	input   io.WriteCloser
	output  *json.Decoder
}

func (w *worker) start() (err error) {
	process := exec.CommandContext(context.Background(), w.command[0], w.command[1:]...)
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

func (w *worker) stop() {
	if w.process != nil {
		_ = w.process.Process.Kill()
		_ = w.process.Wait()
		w.process = nil
	}
}

func (w *worker) ask(action string, request Request) (r reply, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.process == nil {
		if err := w.start(); err != nil {
			return r, err
		}
	}
	process := w.process.Process
	// The runner cannot stop a loop that goes through promises.
	patience := cmp.Or(10*time.Duration(request.Timeout)*time.Millisecond, 2*time.Minute)
	watchdog := time.AfterFunc(patience, func() { _ = process.Kill() })
	defer watchdog.Stop()
	request.Action, request.File = action, cmp.Or(request.File, "/program.js")
	if err = json.NewEncoder(w.input).Encode(request); err == nil {
		err = w.output.Decode(&r)
	}
	if err != nil {
		w.stop()
		return r, fmt.Errorf("the process of Node crashed or hung: %w", err)
	}
	if r.Error != "" {
		return r, errors.New(r.Error)
	}
	return r, nil
}

// Compile makes a cache in which every function is compiled. It runs nothing.
func (n *Node) Compile(source string, form Form) ([]byte, error) {
	r, err := n.compiler.ask("compile", Request{Source: source, Form: form})
	return r.Cache, err
}

// Run gives a line for each call of `log` or `console.log`, and one for what is exported or thrown.
func (n *Node) Run(request Request) ([]string, error) {
	r, err := n.runner.ask("run", request)
	return r.Log, err
}

// Test262 runs a test, and counts its assertions.
func (n *Node) Test262(request Request) (assertions int, err error) {
	r, err := n.runner.ask("test262", request)
	return r.Assertions, err
}

// FormOf is Script for a .js file, CommonJS for .cjs and Module for .mjs.
func FormOf(path string) Form {
	return cmp.Or(map[string]Form{".cjs": CommonJS, ".mjs": Module}[filepath.Ext(path)], Script)
}
