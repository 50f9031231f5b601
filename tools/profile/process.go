package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A runtime is a program with V8 in it, started so that it idles with a live heap.
type runtime struct {
	command *exec.Cmd
	scratch string
	source  string // such as "Node 24.12.0"
}

// nodeScript prints the first word of a cache and waits.
const nodeScript = `console.log('magic', new (require('vm').Script)('1', {produceCachedData: true})
  .cachedData.readUInt32LE(0).toString(16)); setInterval(function () {}, 1000)`

const workerdConfig = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [(name = "main", worker = (
    serviceWorkerScript = "addEventListener('fetch', () => {})", compatibilityDate = "2022-09-01"))],
  sockets = [(name = "http", address = "unix:socket", http = (), service = "main")]);
`

// idleArguments returns a known program's name and the arguments that keep it waiting.
func idleArguments(executable, scratch string) (product string, args []string, err error) {
	switch filepath.Base(executable) {
	case "node":
		return "Node", []string{"-e", nodeScript}, nil
	case "electron":
		return "Electron", []string{"-e", nodeScript}, nil
	case "deno":
		return "Deno", []string{"eval", "setInterval(() => {}, 1000)"}, nil
	case "workerd":
		return "workerd", []string{"serve", "idle.capnp"}, os.WriteFile(filepath.Join(scratch, "idle.capnp"), []byte(workerdConfig), 0o600)
	case "chromium", "chrome", "chrome-headless-shell":
		args = []string{
			"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
			"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
			"--remote-debugging-port=0", "--user-data-dir=" + scratch, "data:text/html,<script>1</script>",
		}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
		return "Chromium", args, nil
	}
	return "", nil, fmt.Errorf("%s is not node, electron, deno, workerd or chromium: give -source, and arguments that keep it running", executable)
}

func startRuntime(executable string, args []string, source string) (r *runtime, err error) {
	r = &runtime{source: source}
	if executable, err = filepath.Abs(executable); err != nil {
		return nil, err
	}
	if r.scratch, err = os.MkdirTemp("", "profile"); err != nil {
		return nil, err
	}
	defer func(r *runtime) {
		if err != nil {
			r.stop()
		}
	}(r)
	if len(args) == 0 {
		var product string
		if product, args, err = idleArguments(executable, r.scratch); err != nil {
			return nil, err
		}
		if source == "" {
			r.source = product + " " + productVersion(executable)
		}
	}
	output, err := os.Create(filepath.Join(r.scratch, "output"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()
	r.command = exec.Command(executable, args...)
	r.command.Dir, r.command.Stdout, r.command.Stderr = r.scratch, output, output
	r.command.Env = append(os.Environ(), "ELECTRON_RUN_AS_NODE=1", "DENO_NO_UPDATE_CHECK=1")
	return r, r.command.Start()
}

// productVersion returns the first word of --version that begins with a digit.
func productVersion(executable string) string {
	output, _ := exec.Command(executable, "--version").Output()
	for word := range strings.FieldsSeq(string(output)) {
		if word = strings.TrimPrefix(word, "v"); word != "" && '0' <= word[0] && word[0] <= '9' {
			return word
		}
	}
	return "of unknown version"
}

func (r *runtime) output() string {
	text, _ := os.ReadFile(filepath.Join(r.scratch, "output"))
	return string(text)
}

// magic returns what nodeScript printed, and 0 for other programs.
func (r *runtime) magic() (magic uint32) {
	if slices.Contains(r.command.Args, nodeScript) {
		// A build that cannot make a cache still has tables worth keeping.
		_ = r.await("magic", func(int) bool {
			_, printed, _ := strings.Cut(r.output(), "magic ")
			_, err := fmt.Sscanf(printed, "%x\n", &magic)
			return err == nil
		})
	}
	return magic
}

// processes lists the program's process and all its descendants.
func (r *runtime) processes() []int {
	children := map[int][]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		if fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:])); len(fields) > 1 {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], pid)
		}
	}
	pids := []int{r.command.Process.Pid}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

func (r *runtime) stop() {
	if r.command != nil && r.command.Process != nil {
		for _, pid := range r.processes() {
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Kill()
			}
		}
		_ = r.command.Wait()
	}
	_ = os.RemoveAll(r.scratch)
}

// await tries each of the program's processes until one succeeds.
func (r *runtime) await(what string, try func(pid int) bool) error {
	for deadline := time.Now().Add(40 * time.Second); time.Now().Before(deadline); {
		time.Sleep(500 * time.Millisecond)
		for _, pid := range r.processes() {
			if try(pid) {
				return nil
			}
		}
		if len(readRegions(r.command.Process.Pid)) == 0 {
			break
		}
	}
	return errors.New("found no " + what + " in the running program, which printed:\n" + r.output())
}

// findV8 returns the executable or library that holds V8.
func (r *runtime) findV8() (path string, err error) {
	tried := map[string]bool{"": true}
	err = r.await("V8", func(pid int) bool {
		for _, region := range readRegions(pid) {
			if !tried[region.path] && region.permissions == "r-xp" {
				tried[region.path] = true
				if data, _ := os.ReadFile(region.path); bytes.Contains(data, []byte("DebugBreakExtraWide\x00")) {
					path = region.path
					return true
				}
			}
		}
		return false
	})
	return path, err
}

// withHeap calls use on the first root table that fits.
func (r *runtime) withHeap(fits func(*heap) bool, use func(*heap) error) error {
	var useErr error
	err := r.await("root table", func(pid int) bool {
		memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", pid))
		if err != nil {
			return false
		}
		defer func() { _ = memory.Close() }()
		h := findRoots(memory, readRegions(pid), fits)
		if h != nil {
			useErr = use(h)
		}
		return h != nil
	})
	return errors.Join(err, useErr)
}
