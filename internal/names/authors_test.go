package names_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func decompiler(t *testing.T) func(source string) *ast.Program {
	node := roundtrip.NewNode("node", "node")
	t.Cleanup(node.Close)
	return func(source string) *ast.Program {
		t.Helper()
		result, err := node.Through(source, roundtrip.Script)
		if err != nil {
			t.Fatal(err)
		}
		result.Program.Header = nil
		return result.Program.Program
	}
}

// madeUp lists the variables whose names are made up, in the order of the text.
func madeUp(program *ast.Program) (all []*ast.Variable) {
	ast.Walk(program.Main.Body, func(n *ast.Node) bool {
		if v := n.Var(); v != nil && v.Source == ast.MadeUp && !v.Fixed && !slices.Contains(all, v) {
			all = append(all, v)
		}
		return true
	})
	return all
}

func namesOf(variables []*ast.Variable) (names []string) {
	for _, v := range variables {
		names = append(names, v.Name)
	}
	return names
}

// The cache has none of these variables' names.
var commonplace = []string{
	"{\n  const fs = require(\"fs\");\n  const { app, ipcMain } = require(\"electron\");\n  app.start(fs, ipcMain);\n}\n",
	"async function load(url) {\n  const response = await fetch(url);\n  if (!response.ok) {\n    throw new Error(\"failed\");\n  }\n  return response.json();\n}\n",
	"function wait() {\n  return new Promise((resolve, reject) => {\n    g(resolve, reject);\n  });\n}\n",
	"function User(name, age) {\n  this.name = name;\n  g({ age });\n}\n",
	"function f() {\n  return x.orders.map((order) => order.total);\n}\n",
	"function f() {\n  const user = getUserById(1);\n  g(user, user);\n}\n",
	"function f() {\n  const configPath = path.join(dir, \"config.json\");\n  fs.existsSync(configPath) ? g(configPath) : h();\n}\n",
	"function f() {\n  const isMac = process.platform === \"darwin\";\n  return isMac ? g(isMac) : h();\n}\n",
	"app.get(\"/\", (req, res) => {\n  res.json(req.query);\n});\n",
	"function f(options) {\n  const format = options.format != null ? options.format : \"pdf\";\n  g(format, format);\n}\n",
	"function f() {\n  const { user_id, MAX_SIZE } = g();\n  h(user_id, MAX_SIZE);\n}\n",
}

func TestCommonplaceNamesAreTheAuthors(t *testing.T) {
	decompile := decompiler(t)
	for _, source := range commonplace {
		variables := madeUp(decompile(source))
		for _, v := range variables {
			if !regexp.MustCompile(`[^.\w]`+v.Name+`\b`).MatchString(source) || v.Reason == "" {
				t.Errorf("%s, for the reason %q, in\n%s", v.Name, v.Reason, source)
			}
		}
		if len(variables) == 0 {
			t.Errorf("no name is lost in\n%s", source)
		}
	}
}

func TestTheSourcePositionsTellNamesApart(t *testing.T) {
	decompile := decompiler(t)
	for _, name := range []string{"e", "err", "error"} {
		source := fmt.Sprintf("g().catch((%s) => {\n  h(1, %[1]s.message, %[1]s.stack);\n});\n", name)
		if got := namesOf(madeUp(decompile(source))); !slices.Equal(got, []string{name}) {
			t.Errorf("%s came back as %s", name, got)
		}
	}
}

func TestLengthsAreThoseInTheSource(t *testing.T) {
	const source = `function f(first, quantity, xy) {
  g();
  h();
  const subtotal = g(first.a, quantity + 1);
  const all = h(xy[0], subtotal.b);
  if (all !== null) {
    return all;
  }
  return 1;
}
`
	decompile := decompiler(t)
	var lengths []int
	for _, v := range madeUp(decompile(source)) {
		lengths = append(lengths, int(v.Lengths[0].Length))
	}
	if want := []int{len("first"), len("quantity"), len("xy"), len("subtotal"), len("all")}; !slices.Equal(lengths, want) {
		t.Errorf("got %v, want %v", lengths, want)
	}
	squeezed := "function f(a){g(1,2,x.y,a.z);h(x.y+x.z,3,x.w);return g(1,a.b,a.c)}"
	for _, v := range madeUp(decompile(squeezed)) {
		if v.Lengths[0].Percent > 0 {
			t.Errorf("minified code gave the length %v", v.Lengths[0])
		}
	}
}

func TestNamesWithoutEvidenceSayNothing(t *testing.T) {
	const source = "function f(upperHalf, lowerHalf) {\n  g(upperHalf ? 1 : lowerHalf ? 2 : 3);\n}\n"
	for _, name := range namesOf(madeUp(decompiler(t)(source))) {
		if !slices.Contains([]string{"value", "other", "data", "input", "arg", "obj"}, name) {
			t.Errorf("%s is a claim that nothing supports", name)
		}
	}
}

func TestAnOuterNameThatIsNotUsedIsHidden(t *testing.T) {
	const source = "{\n  const user = getUser();\n  f(user, user, () => {\n    const user = getUser();\n    g(user, user);\n  });\n}\n"
	if got := namesOf(madeUp(decompiler(t)(source))); !slices.Equal(got, []string{"user", "user"}) {
		t.Errorf("got %s", got)
	}
}

func TestOneMoreLocalRenamesNoOther(t *testing.T) {
	decompile, before := decompiler(t), strings.Join(commonplace[1:5], "")
	want := string(printer.Print(decompile(before)))
	const added = "  const stamp = clock.stamp;\n  note(stamp, stamp);\n"
	for at := range len(before) {
		if !strings.HasSuffix(before[:at], ") {\n") || strings.HasPrefix(before[at:], "    ") {
			continue
		}
		got := string(printer.Print(decompile(before[:at] + added + before[at:])))
		if strings.Replace(got, added, "", 1) != want {
			t.Errorf("got\n%s\nbeside\n%s", got, want)
		}
	}
}
