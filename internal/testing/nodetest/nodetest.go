// Package nodetest lets tests make caches with the Node on PATH.
package nodetest

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/program"
)

// Run runs a script that has the constant `input`, and reads what it returns into output. Both travel as JSON.
func Run(t testing.TB, script string, input, output any) {
	t.Helper()
	text, err := json.Marshal(input)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "node", "--no-warnings", "--experimental-vm-modules", "--no-compilation-cache", "-e",
		`const input = JSON.parse(fs.readFileSync(0, "utf8")); console.log(JSON.stringify((() => {`+script+"\n})()))")
	var messages strings.Builder
	command.Stdin, command.Stderr = bytes.NewReader(text), &messages
	if text, err = command.Output(); err == nil {
		err = json.Unmarshal(text, output)
	}
	if err != nil {
		t.Fatalf("node: %v\n%s", err, &messages)
	}
}

// Compile makes caches as bytenode does. A source that begins with "// module" is an ES module.
func Compile(t testing.TB, sources ...string) (caches [][]byte) {
	t.Helper()
	Run(t, `v8.setFlagsFromString("--no-lazy");
		return input.map((source) => source.startsWith("// module") ? new vm.SourceTextModule(source) : new vm.Script(require("module").wrap(source)))
			.map((script) => script.createCachedData().toString("base64"))`, sources, &caches)
	return caches
}

var executable = sync.OnceValues(func() ([]byte, error) {
	return exec.CommandContext(context.Background(), "node", "-p", "process.execPath").Output()
})

// Path is Node's executable, which names the built-ins of a build that has no table.
func Path(t testing.TB) string {
	t.Helper()
	path, err := executable()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(path))
}

// Decompile fails the test if a function is given up.
func Decompile(t testing.TB, data []byte) (*load.Cache, *program.Program) {
	t.Helper()
	c, err := load.FromBytes(t.Context(), data, load.Request{Runtime: Path(t)})
	if err != nil {
		t.Fatal(err)
	}
	js, err := program.Decompile(t.Context(), heap.Of(c.Cache), program.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range js.GivenUp {
		t.Fatalf("function %d was given up: %s", f.Index, f.Failure)
	}
	return c, js
}
