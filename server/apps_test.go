package server

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

var shopCaches = []string{"audit.jsc", "lib/index.jsc", "lib/prices.jsc", "main.jsc", "store.jsc"}

func shopMembers(build string) (members []member) {
	for _, name := range shopCaches {
		members = append(members, member{name, must(os.ReadFile(testdata("shop/" + build + "/" + name)))})
	}
	return members
}

// shop is the app of testdata/shop, in a place where notes may be written.
type shop struct {
	*session
	uri string
}

type appRow struct {
	Path, V8, Problem, Kind, Value, Function, Excerpt string
	Location                                          location
}

// eachShop runs a test on the app as the files of a workspace folder, and as an archive outside any.
func eachShop(t *testing.T, test func(*testing.T, shop)) {
	t.Run("folder", func(t *testing.T) {
		s, folder := connect(t), filepath.Join(t.TempDir(), "café shop")
		for _, m := range shopMembers("dist") {
			put(folder, m.name, m.content)
		}
		s.call("initialize", object{"capabilities": object{}, "workspaceFolders": []object{{"uri": fileURI(folder), "name": "shop"}}}, nil)
		test(t, shop{s, fileURI(folder)})
	})
	t.Run("archive", func(t *testing.T) {
		s := shop{start(t, nil), fileURI(writeFile(t, "app.asar", asarOf(shopMembers("dist")...)))}
		s.page(s.uri)
		test(t, s)
	})
}

func (s shop) rows(command string, arguments ...any) (rows []appRow) {
	s.t.Helper()
	s.run(&rows, command, append([]any{s.uri}, arguments...)...)
	return rows
}

// js returns the JavaScript page of one of its caches.
func (s shop) js(name string) string {
	s.t.Helper()
	return s.goTo("view", s.rows("tree")[slices.Index(shopCaches, name)].Location.URI, "js").URI
}

// describe gives a location as its page's title and the text that it covers.
func (s *session) describe(at location) string {
	s.t.Helper()
	title, _, _ := strings.Cut(path.Base(at.URI), ".")
	return title + ":" + s.row(at)[at.Range.Start.Character:at.Range.End.Character]
}

func TestTreeListsEveryCache(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		rows := s.rows("tree")
		if got := convert(rows, func(row appRow) string { return row.Path }); !slices.Equal(got, shopCaches) {
			t.Fatalf("the tree has %q", got)
		}
		for _, row := range rows {
			if app := s.info(row.Location.URI).App; !strings.HasPrefix(row.V8, "13.6.") || row.Problem != "" || app != s.uri {
				t.Errorf("%+v is in the app %s", row, app)
			}
		}
	})
}

func TestSymbolsAndSearchCoverCachesThatAreNotOpen(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		var symbols []struct{ Location location }
		if s.call("workspace/symbol", object{"query": "lowest prices"}, &symbols); len(symbols) != 1 || !strings.Contains(s.row(symbols[0].Location), "in town") {
			t.Errorf("the symbols are %v", symbols)
		}
		for _, view := range []string{"code", "js"} {
			rows := s.rows("searchAll", "LOWEST", view)
			if len(rows) != 1 || rows[0].Path != "lib/prices.jsc" || s.describe(rows[0].Location) != "prices:lowest" {
				t.Errorf("the %v view has %+v", view, rows)
			}
		}
	})
}

func TestOverviewRowsLeadToTheirCode(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		rows := s.rows("overview")
		i := slices.IndexFunc(rows, func(row appRow) bool { return row.Kind == "ipc" })
		if i < 0 || rows[i].Value != "cart:checkout" || rows[i].Path != "main.jsc" || !strings.Contains(s.row(rows[i].Location), `.handle("cart:checkout"`) {
			t.Errorf("the overview is %+v", rows)
		}
	})
}

// findAfter returns the position of what follows a text.
func (s *session) findAfter(u, text string) object {
	s.t.Helper()
	at := s.find(u, text)
	at["position"].(object)["character"] = at["position"].(object)["character"].(int) + columnsOf(text)
	return at
}

func TestDefinitionCrossesCaches(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		main := s.js("main.jsc")
		if at := s.definition(s.find(main, `./store`)); at.URI != s.js("store.jsc") {
			t.Errorf("the specifier leads to %v", at)
		}
		for text, want := range map[string]string{"save(": "store:save", "net(": "prices:net"} {
			if got := s.describe(s.definition(s.find(main, text))); got != want {
				t.Errorf("%s leads to %s, and should to %s", text, got, want)
			}
		}
		if at := s.definition(s.findAfter(s.js("audit.jsc"), "archive.")); at.URI != s.js("audit.jsc") {
			t.Errorf("a method with an import's name leads to %v", at)
		}
	})
}

func TestReferencesCrossCaches(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		for _, from := range []object{s.findAfter(s.js("store.jsc"), "function "), s.find(s.js("main.jsc"), "save(")} {
			var found []location
			s.call("textDocument/references", from, &found)
			rows := strings.Join(convert(found, s.row), "\n")
			for text, want := range map[string]int{"store.save(": 1, " keep(": 1, "  save(": 2, "function save(": 1, "archive.save(": 0} {
				if strings.Count(rows, text) != want {
					t.Errorf("%q should be %d times among the references from %v:\n%s", text, want, from, rows)
				}
			}
		}
	})
}

// calls returns the names of a function's callers or callees, each once for every call.
func (s *session) calls(direction string, at object) (names []string) {
	s.t.Helper()
	var items []object
	var calls []struct {
		From, To   struct{ Name string }
		FromRanges []any
	}
	s.call("textDocument/prepareCallHierarchy", at, &items)
	s.call("callHierarchy/"+direction+"Calls", object{"item": items[0]}, &calls)
	for _, call := range calls {
		name := call.From.Name + call.To.Name
		names = append(names, slices.Repeat([]string{name[strings.LastIndex(name, ".")+1:]}, len(call.FromRanges))...)
	}
	slices.Sort(names)
	return names
}

func TestCallHierarchyCrossesCaches(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		for _, c := range []struct{ direction, cache, after, want string }{
			{"incoming", "store.jsc", "function ", "checkout record saveTwice saveTwice"},
			{"incoming", "main.jsc", "store.", "checkout record saveTwice saveTwice"},
			{"incoming", "lib/prices.jsc", "exports.", "checkout checkout"},
			{"outgoing", "main.jsc", "function ", "net net save"},
		} {
			if got := strings.Join(s.calls(c.direction, s.findAfter(s.js(c.cache), c.after)), " "); got != c.want {
				t.Errorf("%+v gives %q", c, got)
			}
		}
	})
}

func TestWhereFindsTheFrameThatNodePrinted(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		var rows []struct {
			Text           string
			Location, Code location
		}
		s.run(&rows, "where", s.js("lib/prices.jsc"), string(must(os.ReadFile(testdata("shop/trace.txt")))))
		if len(rows) != 1 || !slices.Contains([]string{"prices:.net", "prices:net"}, s.describe(rows[0].Location)) || !strings.Contains(rows[0].Text, ".price.net") || !strings.Contains(s.row(rows[0].Code), `"net"`) {
			t.Errorf("the trace gives %+v", rows)
		}
		s.requireCode(s.Call("workspace/executeCommand", commandOf("where", s.js("main.jsc"), "nowhere"), nil), requestFailed)
	})
}

func TestComparisonListsWhatChangedAndStaysTrue(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		next := writeFile(t, "next.asar", asarOf(shopMembers("next")...))
		var result struct {
			Page, Before, After, Title string
			Changes                    []struct {
				Change, Name, Path string
				Old, New           location
			}
		}
		s.run(&result, "diff", s.uri, fileURI(next))
		var got []string
		for _, c := range result.Changes {
			if got = append(got, c.Change+" "+c.Path); c.Name == "save" && (c.Old.URI != s.js("store.jsc") || s.describe(c.New) != "store:save") {
				t.Errorf("%+v leads elsewhere", c)
			}
		}
		if slices.Sort(got); !slices.Equal(slices.Compact(got), []string{"added store.jsc", "changed store.jsc"}) || !strings.HasSuffix(result.Title, " ↔ next.asar") {
			t.Errorf("the result is %+v", result)
		}
		// As after a reload of the editor's window.
		restarted := start(t, nil)
		restarted.find(result.Before, "orders.push(")
		restarted.find(result.After, "orders.unshift(")
		restarted.find(result.Page, "+  orders.unshift(")
		must(0, os.WriteFile(next, asarOf(shopMembers("dist")...), 0o600))
		restarted.follow(result.Page, "No function differs")
	})
}

func TestRenameShowsInTheOtherEditorAndOutlivesTheServer(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		other, js := start(t, nil), s.js("store.jsc")
		other.page(js)
		at := s.findAfter(js, "function save(")
		var prepared struct{ Placeholder string }
		s.call("textDocument/prepareRename", at, &prepared)
		s.find(js, "function save("+prepared.Placeholder+")")
		at["newName"] = "orders"
		s.requireCode(s.Call("textDocument/rename", at, nil), requestFailed)
		at["newName"] = "purchase"
		s.call("textDocument/rename", at, nil)
		s.follow(js, "orders.push(purchase)")
		s.run(nil, "comment", js, s.find(js, "orders.push")["position"], "never emptied")
		other.follow(js, "never emptied")

		restarted := start(t, nil)
		var comment string
		if restarted.run(&comment, "commentAt", js, restarted.find(js, "orders.push(purchase)")["position"]); comment != "never emptied" {
			t.Errorf("the comment is %q", comment)
		}
		var tokens struct{ Data []int }
		restarted.call("textDocument/semanticTokens/full", lsptest.At(js, 0, 0), &tokens)
		marked := 0
		for token := range slices.Chunk(tokens.Data, 5) {
			if token[4] == 1<<slices.Index(tokenModifiers, "userGiven") && token[2] == len("purchase") {
				marked++
			}
		}
		notes := restarted.notes(js)
		if len(notes) != 2 || marked != 2 {
			t.Fatalf("%d names are marked as the user's, and the notes are %+v", marked, notes)
		}
		for _, note := range notes {
			restarted.run(nil, "removeNote", js, note.ID)
		}
		s.follow(js, "function save("+prepared.Placeholder+")")
	})
}

type note struct {
	ID, Text string
	Location location
}

func (s *session) notes(u string) []note {
	s.t.Helper()
	var list struct{ Notes []note }
	s.run(&list, "notes", u)
	return list.Notes
}

func TestNotesLieInTheirFolderAndMoveWithTheirCache(t *testing.T) {
	for _, folder := range []string{"", t.TempDir()} {
		s, path := start(t, object{"notesFolder": folder}), writeFile(t, "app.jsc", node24Cache)
		code := s.goTo("view", fileURI(path), "code").URI
		s.run(nil, "rename", code, s.find(code, "parsePrice(")["position"], "readPrice")
		if _, err := os.Stat(path + ".notes.json"); (err == nil) != (folder == "") {
			t.Errorf("with the folder %q, beside the cache: %v", folder, err)
		}
		renamed := filepath.Join(filepath.Dir(path), "renamed.jsc")
		must(0, os.Rename(path, renamed))
		s.find(s.goTo("moved", code, fileURI(renamed)).URI, "readPrice")
	}
}

func TestNoNoteIsPutOnABuildThatTheUserHasNotSeen(t *testing.T) {
	s, path := start(t, nil), writeFile(t, "app.jsc", node24Cache)
	code := s.goTo("view", fileURI(path), "code").URI
	at := s.find(code, "parsePrice(")
	must(0, os.WriteFile(path, node18Cache, 0o600))
	s.requireCode(s.Call("workspace/executeCommand", commandOf("comment", code, at["position"], "wrong place"), nil), requestFailed)
}

func TestStatementLeadsToItsBytecodeAndBack(t *testing.T) {
	s := start(t, nil)
	js := s.goTo("view", sampleURI, "js").URI
	var instructions []location
	s.run(&instructions, "counterparts", js, s.find(js, "padStart(4")["position"], "code")
	if len(instructions) == 0 || !strings.Contains(s.row(instructions[0]), `"padStart"`) {
		t.Fatalf("the instructions are %v", instructions)
	}
	if back := s.goTo("switchView", instructions[0].URI, instructions[0].Range.Start, "js"); !strings.Contains(s.row(back), "padStart(4") {
		t.Errorf("the way back leads to %q", s.row(back))
	}
}
