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
	"sync"
	"time"
)

//go:embed worker.js
var workerScript string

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

// Node is a process of one Node, started when it is first needed and again after a crash.
// It is safe for concurrent use.
type Node struct {
	Path string
	// Patience is how long a request may take; a minute if it is 0.
	Patience time.Duration

	mutex   sync.Mutex
	process *exec.Cmd
	input   io.WriteCloser
	output  *json.Decoder
}

func (n *Node) start() (err error) {
	process := exec.CommandContext(context.Background(), n.Path, "--experimental-vm-modules", "--no-warnings", "-e", "(() => {"+workerScript+"})()", preludeScript)
	if n.input, err = process.StdinPipe(); err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	n.process, n.output = process, json.NewDecoder(output)
	return nil
}

// Close ends the process.
func (n *Node) Close() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.stop()
}

func (n *Node) stop() {
	if n.process != nil {
		_ = n.process.Process.Kill()
		_ = n.process.Wait()
		n.process = nil
	}
}

func (n *Node) ask(action string, request Request) (r reply, err error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.process == nil {
		if err := n.start(); err != nil {
			return r, err
		}
	}
	process := n.process.Process
	watchdog := time.AfterFunc(cmp.Or(n.Patience, time.Minute), func() { _ = process.Kill() })
	defer watchdog.Stop()
	request.Action, request.File = action, cmp.Or(request.File, "/program.js")
	if err = json.NewEncoder(n.input).Encode(request); err == nil {
		err = n.output.Decode(&r)
	}
	if err != nil {
		n.stop()
		return r, fmt.Errorf("the process of Node crashed or hung: %w", err)
	}
	if r.Error != "" {
		return r, errors.New(r.Error)
	}
	return r, nil
}

// Compile makes a cache in which every function is compiled. It runs nothing.
func (n *Node) Compile(source string, form Form) ([]byte, error) {
	r, err := n.ask("compile", Request{Source: source, Form: form})
	return r.Cache, err
}

// Run gives a line for each call of `log` or `console.log`, and one for what is exported or thrown.
func (n *Node) Run(request Request) ([]string, error) {
	r, err := n.ask("run", request)
	return r.Log, err
}

// Test262 runs a test, and counts its assertions.
func (n *Node) Test262(request Request) (assertions int, err error) {
	r, err := n.ask("test262", request)
	return r.Assertions, err
}
