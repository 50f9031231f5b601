package server

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/lsptest"
	"github.com/jscls/jscls/internal/workspace"
)

var (
	node24Cache = must(os.ReadFile(samplePath))
	node18Cache = must(os.ReadFile(testdata("caches/node-18.20.5/sample.jsc")))
	sampleText  = must(os.ReadFile(testdata("programs/sample.js")))
)

const (
	node24V8 = "V8 13.6"
	node18V8 = "V8 10.2"
)

// put writes a file under a folder, with the folders between them.
func put(folder, name string, content []byte) string {
	path := filepath.Join(folder, filepath.FromSlash(name))
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

type member struct {
	name    string
	content []byte
}

func asarOf(members ...member) []byte {
	var list []string
	var data []byte
	for _, m := range members {
		list = append(list, fmt.Sprintf(`%q:{"size":%d,"offset":"%d"}`, m.name, len(m.content), len(data)))
		data = append(data, m.content...)
	}
	index := `{"files":{` + strings.Join(list, ",") + `}}`
	padded := uint32(len(index)+3) &^ 3
	head := must(binary.Append(nil, binary.LittleEndian, []uint32{4, padded + 8, padded + 4, uint32(len(index))}))
	return slices.Concat(head, []byte(index), make([]byte, int(padded)-len(index)), data)
}

// follow reads a page at each refresh, as an editor does, until it holds a text.
func (s *session) follow(u, text string) []string {
	s.t.Helper()
	for {
		s.await("workspace/textDocumentContent/refresh", u, nil)
		if rows := s.page(u); strings.Contains(strings.Join(rows, "\n"), text) {
			return rows
		}
	}
}

func (s *session) run(result any, command string, arguments ...any) {
	s.t.Helper()
	s.call("workspace/executeCommand", commandOf(command, arguments...), result)
}

type cacheInfo struct {
	Entry, View, Runtime, Source, App, ExportName string
	Missing, Empty                                bool
	Summary                                       []struct {
		Label, Value string
		Location     location
	}
}

func (s *session) info(u string) (info cacheInfo) {
	s.t.Helper()
	s.run(&info, "info", u)
	return info
}

func TestTabOutlivesItsFolder(t *testing.T) {
	s, root := start(t, nil), t.TempDir()
	u := fileURI(put(root, "dist/main/app.jsc", node24Cache))
	s.find(u, node24V8)
	for _, build := range []member{{node18V8, node18Cache}, {node24V8, node24Cache}} {
		must(0, os.RemoveAll(filepath.Join(root, "dist")))
		s.follow(u, "gone from disk")
		put(root, "dist/main/app.jsc", build.content)
		if rows := s.follow(u, build.name); strings.Contains(rows[0], "gone") {
			t.Errorf("the new build begins with %q", rows[0])
		}
	}
}

func TestTabFollowsAFolderThatIsSwappedByRename(t *testing.T) {
	s, root := start(t, nil), t.TempDir()
	const name = "main/app.jsc"
	u := fileURI(put(root, "dist/"+name, node24Cache))
	put(root, "next/"+name, node18Cache)
	s.find(u, node24V8)
	must(0, os.Rename(filepath.Join(root, "dist"), filepath.Join(root, "old")))
	must(0, os.Rename(filepath.Join(root, "next"), filepath.Join(root, "dist")))
	s.follow(u, node18V8)
	put(root, "dist/"+name, node24Cache)
	s.follow(u, node24V8)
}

func TestDeletedCacheKeepsItsText(t *testing.T) {
	s, path := start(t, nil), writeFile(t, "app.jsc", node24Cache)
	u := fileURI(path)
	before := s.page(u)
	must(0, os.Remove(path))
	after := s.follow(u, "gone from disk")
	if !strings.HasPrefix(after[0], before[0]) || !slices.Equal(after[1:], before[1:]) || !s.info(u).Missing {
		t.Errorf("the page had %d rows, and has %d that begin with %q", len(before), len(after), after[0])
	}
	s.await("textDocument/publishDiagnostics", "gone from disk", nil)

	s.run(nil, "close", u)
	if rows := s.page(u); len(rows) != 1 || s.info(u).View != "error" {
		t.Errorf("opened anew, the deleted cache has %d rows", len(rows))
	}
	must(0, os.WriteFile(path, node24Cache, 0o600))
	if rows := s.follow(u, node24V8); !slices.Equal(rows, before) {
		t.Errorf("the cache came back as %q", rows[0])
	}
}

func TestEntryIsKnownByItsName(t *testing.T) {
	main, other := member{"main.jsc", node24Cache}, member{"aaa.jsc", node18Cache}
	s, path := start(t, nil), writeFile(t, "app.asar", asarOf(main))
	named := s.definition(s.find(fileURI(path), "main.jsc")).URI
	want := s.page(named)
	// The segments that spell the entry's name may be left out.
	bare := strings.Replace(strings.Replace(named, "/main.jsc/", "/", 1), "-1.stream", ".stream", 1)

	must(0, os.WriteFile(path, asarOf(other, main), 0o600))
	s.await("workspace/textDocumentContent/refresh", named, nil)
	for _, client := range []*session{s, start(t, nil)} {
		for _, u := range []string{named, bare} {
			if got := client.page(u); !slices.Equal(got, want) || client.info(u).Entry != main.name {
				t.Errorf("after the repacking, %s shows %s", u, client.info(u).Entry)
			}
		}
	}

	must(0, os.WriteFile(path, asarOf(other), 0o600))
	s.follow(named, "no longer holds")
	restarted := start(t, nil)
	restarted.find(named, "no longer holds")
	must(0, os.WriteFile(path, asarOf(other, main), 0o600))
	restarted.follow(named, node24V8)
}

func TestChoicesBelongToOneEntry(t *testing.T) {
	first, second := member{"a.jsc", node24Cache}, member{"b.jsc", node18Cache}
	s, path := start(t, nil), writeFile(t, "app.asar", asarOf(first, second))
	sources := map[string]string{}
	for _, name := range []string{first.name, second.name} {
		u := s.definition(s.find(fileURI(path), name)).URI
		sources[u] = writeFile(t, "source.js", sampleText)
		s.run(nil, "setSource", u, sources[u])
	}
	must(0, os.WriteFile(path, asarOf(second, first), 0o600))
	for u, source := range sources {
		if got := s.info(u).Source; got != source {
			t.Errorf("%s has the source %q, and should have %q", u, got, source)
		}
	}
}

func TestTabFollowsARenamedFile(t *testing.T) {
	s, path := start(t, nil), writeFile(t, "app.asar", asarOf(member{"main.jsc", node24Cache}))
	code := s.goTo("view", s.definition(s.find(fileURI(path), "main.jsc")).URI, "code").URI
	source := writeFile(t, "source.js", sampleText)
	s.run(nil, "setSource", code, source)
	want, renamed := s.page(code), filepath.Join(filepath.Dir(path), "new name.asar")
	must(0, os.Rename(path, renamed))
	moved := s.goTo("moved", code, fileURI(renamed)).URI
	if info := s.info(moved); !slices.Equal(s.page(moved), want) || info.Missing || info.Source != source {
		t.Errorf("%s has %+v", moved, info)
	}
}

func (s *session) hints(u string) string {
	s.t.Helper()
	var hints json.RawMessage
	s.call("textDocument/inlayHint", lsptest.Rows(u, 0, 1000), &hints)
	return string(hints)
}

func TestHintsFollowTheSource(t *testing.T) {
	s, folder := connect(t), t.TempDir()
	s.call("initialize", object{"capabilities": object{"workspace": object{"inlayHint": object{"refreshSupport": true}}}}, nil)
	code := s.goTo("view", fileURI(put(folder, "app.jsc", node24Cache)), "code").URI
	s.page(code)
	for _, step := range []struct {
		name     string
		change   func()
		hasHints bool
	}{
		{"added", func() { put(folder, "app.js", sampleText) }, true},
		{"edited", func() { put(folder, "app.js", append([]byte("// more\n"), sampleText...)) }, false},
		{"restored", func() { put(folder, "app.js", sampleText) }, true},
		{"deleted", func() { must(0, os.Remove(filepath.Join(folder, "app.js"))) }, false},
	} {
		step.change()
		s.await("workspace/inlayHint/refresh", "", nil)
		if got := strings.Contains(s.hints(code), "padStart"); got != step.hasHints {
			t.Errorf("with the source %s, the hints are %.200s", step.name, s.hints(code))
		}
	}
}

func TestClosingATabClearsItsDiagnostics(t *testing.T) {
	for name, closeTab := range map[string]func(s *session, u string){
		"command":      func(s *session, u string) { s.run(nil, "close", u) },
		"notification": func(s *session, u string) { s.Notify("textDocument/didClose", lsptest.At(u, 0, 0)) },
	} {
		t.Run(name, func(t *testing.T) {
			s, stream := start(t, nil), fileURI(writeFile(t, "cut.jsc", node24Cache[:1000]))
			code := s.goTo("view", stream, "code").URI
			s.page(code)
			s.await("textDocument/publishDiagnostics", "cut short", nil)
			closeTab(s, code)
			s.await("textDocument/publishDiagnostics", `"uri":"`+stream+`","diagnostics":[]`, nil)
		})
	}
}

func TestTokensAreRefusedForATextThatTheClientLacks(t *testing.T) {
	s, path := connect(t), writeFile(t, "app.jsc", node24Cache)
	s.call("initialize", object{"capabilities": object{"workspace": object{"semanticTokens": object{"refreshSupport": true}}}}, nil)
	at := s.find(fileURI(path), node24V8)
	must(0, os.WriteFile(path, node18Cache, 0o600))
	s.await("workspace/semanticTokens/refresh", "", nil)
	s.requireCode(s.Call("textDocument/semanticTokens/full", at, nil), contentModified)
	s.find(fileURI(path), node18V8)
	s.await("workspace/semanticTokens/refresh", "", nil)
	s.call("textDocument/semanticTokens/full", at, nil)
}

func TestEntrysURISpellsItsNameHarmlessly(t *testing.T) {
	for entry, want := range map[string]string{
		"out/main/index.jsc": "/app.asar/main/index.jsc/index.id-", "a?b#c.jsc": "/app.asar/a_b_c.jsc/a_b_c.id-", `..\..\x.jsc`: "/app.asar/x.jsc/x.id-",
	} {
		ref := pageRef{Ref: workspace.Ref{Entry: entry}, file: "file:///app.asar"}
		if got := string(ref.virtualURI()); !strings.HasPrefix(got, "jscls:"+want) {
			t.Errorf("%s has the URI %s", entry, got)
		}
	}
}

func TestEmptiedCacheIsNotCalledGone(t *testing.T) {
	s, path := start(t, nil), writeFile(t, "app.jsc", node24Cache)
	s.page(fileURI(path))
	must(0, os.Truncate(path, 0))
	if rows, info := s.follow(fileURI(path), "empty on disk"), s.info(fileURI(path)); strings.Contains(rows[0], "gone") || !info.Empty {
		t.Errorf("the page begins with %q, and has %+v", rows[0], info)
	}
}

func TestUserHearsThatAFolderCannotBeWatched(t *testing.T) {
	withRequest(t, "test/noWatches", func(s *server, _ context.Context, _ []byte) (any, error) {
		s.notWatched(os.ErrNotExist)
		s.notWatched(errors.New("no space left on device"))
		return nil, nil
	})
	s := start(t, nil)
	s.call("test/noWatches", nil, nil)
	s.page(sampleURI)
	s.await("window/showMessage", "no space left on device", nil)
}
