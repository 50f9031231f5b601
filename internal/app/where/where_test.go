//go:build !wine

package where_test

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/app/where"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

// Each source throws when exports.total({ items: [] }) is called. Node's own trace gives the position.
var cases = []struct{ source, function, before, mark string }{
	{`exports.total = (order) => order.items.length * order.price.net`, "exports.total", ".price.", "net"},
	{`exports.total = (order) => order.price.net.net`, "exports.total", ".price.", "net"},
	{`exports.note = "é🧾";` + "\n" + `exports.total = function sum(order) { if (order.items.count()) { return 1; } }`, "sum", ".items.", "count"},
	{`exports.total = (order) => [1].map(function each(n) { for (let i = 0; i < order.sizes.length; i++) n++; })`, "each", ".sizes.", "length"},
	{`exports.total = function check(order) { console.x = 1; throw new RangeError("empty"); }`, "check", "throw ", "new"},
	{`exports.total = function find() { return 1 + missing; }`, "find", "1 + ", "missing"},
	{`exports.total = function store(order) { order.price.net = 1; }`, "store", ".price.", "net"},
	{`exports.total = function find(order) { const a = 1, b = order.b; return order.findUser(a, b); }`, "find", ".", "findUser"},
	{`class Cart { a = 1; b = this.c.d; } exports.total = () => new Cart()`, "", "b = this.c.", "d"},
	{`exports.total = function fill(order, n = order.price.net) { return n; }`, "fill", ".price.", "net"},
}

func TestNodesOwnPositionLeadsToTheCode(t *testing.T) {
	var sources []string
	for _, c := range cases {
		sources = append(sources, c.source)
	}
	caches := nodetest.Compile(t, sources...)
	var frames []string
	nodetest.Run(t, `v8.setFlagsFromString("--no-lazy");
		return input.map((text) => {
			const cachedData = Buffer.from(text, "base64"), exports = {};
			new vm.Script('"' + "\u200b".repeat(cachedData.readUInt32LE(8) - 2) + '"', { cachedData }).runInThisContext()(exports);
			try { exports.total({ items: [] }); } catch (error) { return error.stack.split("\n").find((line) => line.includes("    at ")); }
		})`, caches, &frames)
	for i, want := range cases {
		t.Run(want.source, func(t *testing.T) {
			c, program := nodetest.Decompile(t, caches[i])
			frame, _ := where.ParseFrame(frames[i])
			hit, err := where.Find(c.Cache, frame.Position, nil)
			if err != nil || !hit.Exact || !frame.NamesNoFile() {
				t.Fatalf("%q gives %+v, %v", frames[i], hit, err)
			}
			code := where.CodeAt(program.Program, printer.New(program.Program), hit.Place)
			name := place.NamesOf(program.Program).Name(hit.Function)
			if want.function != "" && name != want.function || !strings.HasSuffix(code.Text[:code.Start], want.before) || code.Text[code.Start:code.End] != want.mark {
				t.Errorf("%q leads to %s: %s«%s»%s", frames[i], name, code.Text[:code.Start], code.Text[code.Start:code.End], code.Text[code.End:])
			}
			frame.Column++
			if hit, _ := where.Find(c.Cache, frame.Position, nil); hit.Exact {
				t.Errorf("the next column is taken as exact too")
			}
		})
	}
}
