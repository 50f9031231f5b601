//go:build unix

package server

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestFIFOIsRefusedWithoutWaitingForAWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe.jsc")
	must(0, syscall.Mkfifo(path, 0o600))
	s := start(t, nil)
	s.find(fileURI(path), "not a regular file")
	s.requireCode(s.Call("workspace/executeCommand", commandOf("setRuntime", sampleURI, path), nil), requestFailed)
	s.requireCode(s.Call("workspace/executeCommand", commandOf("setSource", sampleURI, path), nil), requestFailed)
}

func TestServerEndsWithTheClientsProcess(t *testing.T) {
	editor := exec.CommandContext(t.Context(), "cat")
	input := must(editor.StdinPipe())
	must(0, editor.Start())
	s := connect(t)
	s.call("initialize", object{"processId": editor.Process.Pid}, nil)
	must(0, input.Close())
	must(0, editor.Wait())
	if err := <-s.ended; err != nil {
		t.Error(err)
	}
}
