//go:build !wine

package server

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/nodetest"
	"github.com/jscls/jscls/internal/testing/packaging"
	"github.com/jscls/jscls/internal/view/graph"
)

// pingApp has a way from an IPC message, through another cache, to a shell, and a plain preload script.
func pingApp(t *testing.T) []member {
	caches := nodetest.Compile(t,
		`const { ipcMain } = require("electron"), tools = require("./tools"), tiny = require("tiny");
		ipcMain.handle("net:ping", (event, host) => tools.ping(host));
		ipcMain.handle("app:name", () => tiny.title);`,
		`const { exec } = require("child_process");
		exports.ping = function ping(host) { return exec("ping -c 1 " + host); };`)
	return []member{
		{"main.jsc", caches[0]},
		{"preload.js", []byte("const { contextBridge, ipcRenderer } = require('electron');\n" +
			"contextBridge.exposeInMainWorld('api', { ping: (host) => ipcRenderer.invoke('net:ping', host) });\n")},
		{"node_modules/tiny/package.json", []byte(`{"main": "lib/tiny.js"}`)},
		{"node_modules/tiny/lib/tiny.js", []byte("exports.title = 'Tiny';\n")},
		{"tools.jsc", caches[1]},
	}
}

type traceAnswer struct {
	Flows []struct {
		Source, Sink string
		Steps        []appRow
	}
	Unread []appRow
}

func TestEachStepOfATraceIsAJump(t *testing.T) {
	s, app := startWithNode(t), fileURI(writeFile(t, "app.asar", asarOf(pingApp(t)...)))
	var traced traceAnswer
	if s.run(&traced, "trace", app); len(traced.Flows) != 1 || traced.Flows[0].Source != "net:ping" || traced.Flows[0].Sink != "process" || len(traced.Unread) > 0 {
		t.Fatalf("the trace is %+v", traced)
	}
	steps := traced.Flows[0].Steps
	rows := convert(steps, func(step appRow) string { return step.Path + " " + s.row(step.Location) })
	passesOn := func(row string) bool { return strings.HasPrefix(row, "main.jsc") && strings.Contains(row, ".ping(") }
	if last := rows[len(rows)-1]; !slices.ContainsFunc(rows, passesOn) || !strings.HasPrefix(last, "tools.jsc") || !strings.Contains(last, `("ping -c 1 " + `) {
		t.Errorf("the steps lead to %q", rows)
	}
	var d drawing
	s.run(&d, "traceGraph", app, "net:ping")
	last := len(steps) - 1
	if len(d.Nodes) != len(steps) || d.Nodes[0].Kind != graph.Entry || d.Nodes[last].Kind != graph.Sink || d.Locations[last][0] != steps[last].Location {
		t.Errorf("the graph is %+v", d)
	}
	s.requireCode(s.Call("workspace/executeCommand", commandOf("traceGraph", app, "app:name"), nil), requestFailed)
}

func TestPlainScriptsOfAnArchiveArePages(t *testing.T) {
	s, app := startWithNode(t), fileURI(writeFile(t, "app.asar", asarOf(pingApp(t)...)))
	facts := shop{s, app}.rows("overview")
	bridge := slices.IndexFunc(facts, func(row appRow) bool { return row.Kind == "bridge" })
	if bridge < 0 || facts[bridge].Path != "preload.js" || !strings.Contains(s.row(facts[bridge].Location), "exposeInMainWorld") {
		t.Fatalf("the overview is %+v", facts)
	}
	hits := convert(shop{s, app}.rows("searchAll", "NET:PING", "javascript", true), func(row appRow) string { return row.Path + " " + s.describe(row.Location) })
	if !slices.Equal(hits, []string{"main.jsc main:net:ping", "preload.js preload:net:ping"}) {
		t.Errorf("the hits are %q", hits)
	}
	main := s.goTo("view", shop{s, app}.rows("tree")[0].Location.URI, "js").URI
	if to := s.definition(s.findAfter(main, `require("t`)); s.row(to) != "exports.title = 'Tiny';" || s.info(to.URI).View != "script" {
		t.Errorf("a package's name leads to %v", to)
	}
}

func TestEveryAnswerNamesWhatAnArchiveLacks(t *testing.T) {
	members, folder := pingApp(t), t.TempDir()
	whole := asarOf(members...)
	for _, m := range members {
		put(folder, "app/"+m.name, m.content)
	}
	for name, unpacked := range map[string]string{"one.asar": "tools.jsc", "resources/all.asar": ".jsc"} {
		archive := put(folder, name, nil)
		must(0, packaging.Asar(filepath.Join(folder, "app"), archive, unpacked))
		must(0, os.RemoveAll(archive+".unpacked"))
	}
	put(folder, "cut.asar", whole[:len(whole)-len(members[len(members)-1].content)])
	old := fileURI(put(folder, "old.asar", whole))
	for _, name := range []string{"cut.asar", "one.asar", "resources"} {
		t.Run(name, func(t *testing.T) {
			requireToolsUnread(t, shop{startWithNode(t), fileURI(filepath.Join(folder, name))}, old)
		})
	}
}

func requireToolsUnread(t *testing.T, s shop, whole string) {
	var traced traceAnswer
	s.run(&traced, "trace", s.uri)
	for command, rows := range map[string][]appRow{
		"tree": s.rows("tree"), "overview": s.rows("overview"), "searchAll": s.rows("searchAll", "ping -c", "javascript", true), "trace": traced.Unread,
	} {
		namesIt := func(row appRow) bool {
			return (row.Problem != "" || row.Kind == "unread") && strings.Contains(row.Path+row.Problem+row.Value, "tools.jsc")
		}
		if !slices.ContainsFunc(rows, namesIt) {
			t.Errorf("%s gives %+v", command, rows)
		}
	}
	var compared struct {
		Changes  []struct{ Change, Path string }
		Problems []string
	}
	s.run(&compared, "diff", whole, s.uri)
	isRemoved := func(c struct{ Change, Path string }) bool { return c.Change == "removed" }
	if slices.ContainsFunc(compared.Changes, isRemoved) || !strings.Contains(strings.Join(compared.Problems, ""), "tools.jsc") {
		t.Errorf("the comparison is %+v", compared)
	}
}

func TestInstallerIsReadAsItsApp(t *testing.T) {
	folder, setup := t.TempDir(), filepath.Join(t.TempDir(), "Ping Setup.exe")
	put(folder, "resources/app.asar", asarOf(pingApp(t)...))
	must(0, packaging.NSISAround7z("", "").Pack(folder, setup))
	before := must(os.ReadFile(setup))
	s := shop{startWithNode(t), fileURI(setup)}
	s.find(s.uri, "main.jsc")
	caches := s.rows("tree")
	if len(caches) != 2 || caches[0].Path != "main.jsc" {
		t.Fatalf("the tree is %+v", caches)
	}
	main := s.goTo("view", caches[0].Location.URI, "javascript").URI
	ping := s.definition(s.find(main, "ping("))
	if s.describe(ping) != "tools:ping" {
		t.Errorf("a call leads to %v", ping)
	}
	s.run(nil, "comment", ping.URI, s.find(ping.URI, "ping -c")["position"], "Not quoted")
	startWithNode(t).find(ping.URI, "Not quoted")
	var traced traceAnswer
	if s.run(&traced, "trace", s.uri); len(traced.Flows) != 1 || !slices.Equal(must(os.ReadFile(setup)), before) {
		t.Errorf("the installer was changed, or the trace is %+v", traced)
	}
}
