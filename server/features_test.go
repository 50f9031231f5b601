package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/testing/lsptest"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

func TestBackrefsLeadAcrossPages(t *testing.T) {
	s := start(t, object{"pageSize": 100})
	crossings := 0
	for at := s.goTo("page", sampleURI, 1); at.URI != ""; at = s.goTo("page", at.URI, "next") {
		for row, line := range s.page(at.URI) {
			before, after, found := strings.Cut(line, "Backref → ")
			if !found {
				continue
			}
			to := s.definition(lsptest.At(at.URI, row, columnsOf(before)))
			if want := "NewObject " + strings.Fields(after)[0] + " "; !strings.Contains(s.row(to), want) {
				t.Fatalf("%q leads to %q", line, s.row(to))
			}
			var uses []location
			s.call("textDocument/references", to.params(), &uses)
			if !slices.ContainsFunc(uses, func(use location) bool { return use.URI == at.URI && int(use.Range.Start.Line) == row }) {
				t.Fatalf("the references of %q lack %q", s.row(to), line)
			}
			if to.URI != at.URI {
				crossings++
			}
		}
	}
	if crossings == 0 {
		t.Error("no back reference led to another page")
	}
}

func TestLocateFindsTheLineOfAnOffset(t *testing.T) {
	s := start(t, object{"pageSize": 100})
	const firstTag = 32
	if row := s.row(s.goTo("locate", sampleURI, firstTag+1)); !strings.HasPrefix(row, "00000020") || !strings.Contains(row, "NewObject") {
		t.Errorf("the first tag's operand is on %q", row)
	}
	last := len(must(os.ReadFile(samplePath))) - 1
	if at := s.goTo("locate", sampleURI, last); at.URI == sampleURI || !strings.HasPrefix(s.row(at), fmt.Sprintf("%08x", last)) {
		t.Errorf("the last byte is at %v", at)
	}
}

func TestTokensLieInsideTheirLines(t *testing.T) {
	s := start(t, nil)
	stream := fileURI(testdata("caches/node-24.12.0/features.jsc"))
	for _, u := range []string{stream, s.goTo("view", stream, "code").URI} {
		rows := s.page(u)
		var all, some struct{ Data []int }
		s.call("textDocument/semanticTokens/full", lsptest.At(u, 0, 0), &all)
		s.call("textDocument/semanticTokens/range", lsptest.Rows(u, 0, 40), &some)
		if len(some.Data) == 0 || len(some.Data) >= len(all.Data) || !slices.Equal(some.Data, all.Data[:len(some.Data)]) {
			t.Errorf("the tokens of the first rows are not the first of all tokens")
		}
		row, column := 0, 0
		for token := range slices.Chunk(all.Data, 5) {
			if token[0] > 0 {
				row, column = row+token[0], 0
			}
			if column += token[1]; token[2] == 0 || column+token[2] > columnsOf(rows[row]) || token[3] >= len(tokenTypes) {
				t.Fatalf("the token %v at column %d lies outside %q", token, column, rows[row])
			}
		}
	}
}

func TestWorkspaceSymbolsLeadToTheViewLastRead(t *testing.T) {
	s := start(t, nil)
	for _, c := range []struct{ view, query, want string }{
		{"stream", "parseprice", "SharedFunctionInfo parsePrice"}, {"stream", "3 eur", `OneByteString "3 EUR"`},
		{"code", "parseprice", "function parsePrice(a0)"}, {"code", "3 eur", `; "3 EUR"`},
		{"js", "parseprice", "function parsePrice("}, {"js", "3 eur", `parsePrice("3 EUR")`},
	} {
		page := s.goTo("view", sampleURI, c.view).URI
		s.page(page)
		var symbols []struct{ Location location }
		s.call("workspace/symbol", object{"query": c.query}, &symbols)
		if at := symbols[0].Location; at.URI != page || at.Range.Start.Character == 0 || !strings.Contains(s.row(at), c.want) {
			t.Errorf("in the %s view, %q finds %v", c.view, c.query, symbols)
		}
	}
}

func TestPositionsPastTheEndHaveNoAnswer(t *testing.T) {
	s := start(t, nil)
	pastTheLastPage := strings.Replace(s.goTo("view", sampleURI, "code").URI, ".code.", ".code-999999999.", 1)
	for _, at := range []object{lsptest.At(sampleURI, 1<<32-1, 1<<32-1), lsptest.At(pastTheLastPage, 5, 30)} {
		for _, method := range []string{"hover", "definition", "references", "documentHighlight"} {
			var answer any
			if s.call("textDocument/"+method, at, &answer); answer != nil && fmt.Sprint(answer) != "[]" {
				t.Errorf("%s at %v gives %v", method, at, answer)
			}
		}
	}
}

func TestContainerOpensAsAnIndexOfLinks(t *testing.T) {
	s := start(t, nil)
	index := fileURI(testdata("containers/asar/app.asar"))
	inside := s.definition(s.find(index, "out/main/index.jsc"))
	if bare := s.page(fileURI(testdata("containers/asar/bare-3399339c.jsc"))); !slices.Equal(s.page(inside.URI), bare) {
		t.Error("the entry's page is not the bare cache's")
	}
	var links []struct{ Target string }
	if s.call("textDocument/documentLink", lsptest.At(index, 0, 0), &links); len(links) != 4 || links[3].Target != inside.URI {
		t.Errorf("the links are %v", links)
	}
	s.requireCode(s.Call("workspace/executeCommand", commandOf("functions", index), nil), requestFailed)
}

func TestChosenSource(t *testing.T) {
	s := start(t, nil)
	err := s.Call("workspace/executeCommand", commandOf("setSource", sampleURI, testdata("programs/classic.js")), nil)
	if s.requireCode(err, requestFailed); !strings.Contains(err.Error(), "is not the source of this cache") {
		t.Errorf("the refusal is %v", err)
	}
	source := testdata("programs/sample.js")
	s.call("workspace/executeCommand", commandOf("setSource", sampleURI, source), nil)
	lines := strings.Split(string(must(os.ReadFile(source))), "\n")
	line := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, ".padStart") })
	at := s.goTo("fromSource", fileURI(source), object{"line": line, "character": strings.Index(lines[line], ".padStart")})
	if !strings.Contains(s.row(at), `"padStart"`) {
		t.Errorf("the source leads to %q", s.row(at))
	}
}

func TestListingFileIsThePage(t *testing.T) {
	s, listing := startWithListing(t)
	path := uri.URI(listing).FsPath()
	if text := string(must(os.ReadFile(path))); text != strings.Join(s.page(sampleURI), "\n")+"\n" {
		t.Errorf("the file has %.200q", text)
	}
	if text := s.hover(s.find(listing, "NewObject")); !strings.Contains(text, "SharedFunctionInfo") {
		t.Errorf("a hover in the file says %q", text)
	}
}

func TestListingFilesAreRemoved(t *testing.T) {
	for name, end := range map[string]func(*session){
		"before the reply to shutdown": func(s *session) { must(0, s.Call("shutdown", nil, nil)) },
		"when the client goes away":    func(s *session) { must(0, s.input.Close()); <-s.ended },
	} {
		t.Run(name, func(t *testing.T) {
			s, listing := startWithListing(t)
			end(s)
			if _, err := os.Stat(filepath.Dir(filepath.Dir(uri.URI(listing).FsPath()))); !os.IsNotExist(err) {
				t.Errorf("the listings are still there: %v", err)
			}
		})
	}
}

func startWithListing(t *testing.T) (s *session, listing string) {
	s = start(t, object{"listingFiles": true})
	s.Notify("textDocument/didOpen", object{"textDocument": object{"uri": sampleURI + ".jscls", "text": ""}})
	var shown struct{ URI string }
	s.await("window/showDocument", ".jscls", &shown)
	return s, shown.URI
}

func TestBufferOfTheCacheItselfIsWarnedOf(t *testing.T) {
	s := start(t, object{"listingFiles": true})
	s.Notify("textDocument/didOpen", object{"textDocument": object{"uri": sampleURI, "text": "\ufffd"}})
	s.await("window/showMessage", "open sample.jsc.jscls instead", nil)
	s.await("window/showDocument", "sample.stream.jscls", nil)
}

func TestExportReplacesOnlyPlainText(t *testing.T) {
	s, folder := start(t, nil), t.TempDir()
	own, deleted := fileURI(put(folder, "app.jsc", node24Cache)), put(folder, "deleted.bin", node24Cache)
	s.page(fileURI(deleted))
	must(0, os.Remove(deleted))
	encrypted := sha256.Sum256(nil)
	for name, content := range map[string][]byte{
		"encrypted.jsc": encrypted[:], "encrypted.dat": encrypted[:], "bare.ASAR": asarOf(member{"a.txt", []byte("a")}),
		"app.jsc.notes.json": []byte(`{"version":1,"notes":[]}`), "app.js": sampleText, "deleted.bin": nil, "never.jsc": nil,
	} {
		path := filepath.Join(folder, name)
		if content != nil {
			put(folder, name, content)
		}
		s.requireCode(s.Call("workspace/executeCommand", commandOf("export", own, path), nil), requestFailed)
		if now, _ := os.ReadFile(path); !slices.Equal(now, content) {
			t.Errorf("%s was written", name)
		}
	}
	earlier := put(folder, "earlier.txt", []byte("an earlier export\n"))
	if s.run(nil, "export", own, earlier); !strings.Contains(string(must(os.ReadFile(earlier))), "NewObject") {
		t.Error("plain text was not replaced")
	}
}

func TestCancelledRequestWritesNoListing(t *testing.T) {
	withRequest(t, "test/cancelled", typed(func(s *server, ctx context.Context, u *uri.URI) (any, error) {
		ctx, cancel := context.WithCancel(ctx)
		l, err := s.open(ctx, *u)
		cancel()
		return l.pageURI(explore.Page{View: listing.CodeView}), err
	}))
	s, first := startWithListing(t)
	s.call("test/cancelled", first, nil)
	if files := must(os.ReadDir(filepath.Dir(uri.URI(first).FsPath()))); len(files) != 1 {
		t.Errorf("the listings are %v", files)
	}
}

func TestActionsLeadFromAListingToTheOtherViews(t *testing.T) {
	s, first := startWithListing(t)
	at := s.find(first, `"parsePrice"`)
	var actions []object
	s.call("textDocument/codeAction", object{"textDocument": at["textDocument"], "range": object{"start": at["position"], "end": at["position"]}}, &actions)
	s.call("workspace/executeCommand", actions[slices.IndexFunc(actions, func(a object) bool { return a["title"] == "Go to bytecode" })], nil)
	var shown struct{ URI string }
	s.await("window/showDocument", ".code.jscls", &shown)
	if text := string(must(os.ReadFile(uri.URI(shown.URI).FsPath()))); !strings.Contains(text, "function parsePrice(") {
		t.Errorf("the file has %.200q", text)
	}
}

func TestStringsComeInParts(t *testing.T) {
	s := start(t, nil)
	var all []any
	var part struct {
		Total   int
		Strings []any
	}
	s.run(&all, "strings", sampleURI)
	if s.run(&part, "strings", sampleURI, object{"start": 5, "count": 3}); part.Total != len(all) || fmt.Sprint(part.Strings) != fmt.Sprint(all[5:8]) {
		t.Errorf("the part is %v, of %d", part, len(all))
	}
	s.requireCode(s.Call("workspace/executeCommand", commandOf("strings", sampleURI, object{"start": -1}), nil), invalidArguments)
}

func TestExportWritesAllPagesAndReplacesNoCache(t *testing.T) {
	s, folder := start(t, object{"pageSize": 100}), t.TempDir()
	own, other := put(folder, "app.jsc", node24Cache), put(folder, "other.txt", node18Cache)
	target := filepath.Join(folder, s.info(fileURI(own)).ExportName)
	s.run(nil, "export", fileURI(own), target)
	if got := string(must(os.ReadFile(target))); got != strings.Join(start(t, nil).page(fileURI(own)), "\n")+"\n" {
		t.Errorf("%s has %.300q", target, got)
	}
	for path, content := range map[string][]byte{own: node24Cache, other: node18Cache} {
		s.requireCode(s.Call("workspace/executeCommand", commandOf("export", fileURI(own), path), nil), requestFailed)
		if !slices.Equal(must(os.ReadFile(path)), content) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestSourceBesideCanBeForgottenAndEdited(t *testing.T) {
	s, folder := start(t, nil), t.TempDir()
	code, source := s.goTo("view", fileURI(put(folder, "app.jsc", node24Cache)), "code").URI, fileURI(put(folder, "app.js", sampleText))
	if s.run(nil, "setSource", code, ""); strings.Contains(s.hints(code), "padStart") {
		t.Error("the forgotten source still gives hints")
	}
	s.run(nil, "setSource", code, nil)
	edited := strings.Repeat("// new\n", 7) + string(sampleText)
	lines := strings.Split(edited, "\n")
	line := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, ".padStart") })
	at := s.goTo("fromSource", source, object{"line": line, "character": strings.Index(lines[line], ".padStart")}, edited)
	if !strings.Contains(s.row(at), `"padStart"`) {
		t.Errorf("the edited source leads to %q", s.row(at))
	}
}

func TestSymbolsLeadToListingFiles(t *testing.T) {
	s, _ := startWithListing(t)
	var symbols []struct{ Location location }
	s.call("workspace/symbol", object{"query": "parsePrice", "view": "code"}, &symbols)
	if text, err := os.ReadFile(uri.URI(symbols[0].Location.URI).FsPath()); !strings.Contains(string(text), "function parsePrice(") {
		t.Errorf("%v: %v", symbols[0], err)
	}
}
