package explore

import (
	"bytes"
	"encoding/binary"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/versions"
)

// forge writes streams that V8 never would, in the dialect of Node 24.
type forge struct{}

func (forge) integer(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)<<2|3) }

func (f forge) root(name string) []byte {
	index := slices.IndexFunc(versions.Load("13.6").Roots, func(root versions.Root) bool { return root.Name == name })
	return append([]byte{0x07}, f.integer(index)...)
}

func (f forge) backref(object int) []byte { return append([]byte{0x04}, f.integer(object)...) }

func (f forge) raw(content []byte) []byte {
	content = append(slices.Clone(content), make([]byte, -len(content)&7)...)
	return slices.Concat([]byte{0x11}, f.integer(len(content)/8), content)
}

func (f forge) smis(values ...int) []byte {
	var content []byte
	for _, value := range values {
		content = binary.LittleEndian.AppendUint64(content, uint64(value)<<32)
	}
	return f.raw(content)
}

func (f forge) object(mapName string, slots int, body ...[]byte) []byte {
	return slices.Concat([]byte{0x01}, f.integer(slots), f.root(mapName+"_map"), slices.Concat(body...))
}

func (f forge) array(mapName string, length int, elements ...[]byte) []byte {
	return f.object(mapName, 2+length, f.smis(length), slices.Concat(elements...))
}

func (f forge) string(text []byte) []byte {
	head := binary.LittleEndian.AppendUint32([]byte{3, 0, 0, 0}, uint32(len(text)))
	return f.object("internalized_one_byte_string", 2+(len(text)+7)/8, f.raw(append(head, text...)))
}

// function takes two numbers, its own and its bytecode's, before those in its pool and scope.
func (f forge) function(code, pool, scope []byte) []byte {
	undefined := f.root("undefined_value")
	frame := []byte{8, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	bytecode := f.object("bytecode_array", 8+(len(code)+7)/8, f.smis(len(code)), undefined, undefined, undefined, pool, f.raw(append(frame, code...)))
	return f.object("shared_function_info", 9, bytecode, f.smis(-1), scope, undefined, undefined, f.raw(make([]byte, 24)))
}

func (forge) cache(stream []byte) []byte {
	header := must(os.ReadFile(fixturePath("node-24.12.0/sample")))[:32]
	binary.LittleEndian.PutUint32(header[20:], uint32(len(stream)+1))
	return slices.Concat(header, stream, []byte{0x0b})
}

func opcode(name string, operands ...byte) []byte {
	index := slices.IndexFunc(versions.Load("13.6").Opcodes, func(op versions.Opcode) bool { return op.Name == name })
	return append([]byte{byte(index)}, operands...)
}

func TestHostileCaches(t *testing.T) {
	var f forge
	const million = 1_000_000
	noName, load, done := f.root("empty_string"), opcode("LdaConstant", 0), opcode("Return")
	loading := func(constant []byte) []byte {
		return f.function(slices.Concat(load, done), f.array("trusted_fixed_array", 1, constant), noName)
	}
	huge := f.string(bytes.Repeat([]byte("x"), million))
	rope := func(length int, first, second []byte) []byte {
		return f.object("cons_one_byte_string", 4, f.raw(binary.LittleEndian.AppendUint64(nil, uint64(length)<<32)), first, second)
	}
	const functionWithOuter = 4 | 1<<22
	ownOuter := f.object("scope_info", 7, f.raw(binary.LittleEndian.AppendUint64(nil, functionWithOuter)), f.smis(0, 0, 0, 0), f.backref(2))
	hugeLength := f.cache(loading(noName))
	binary.LittleEndian.PutUint32(hugeLength[20:], 1<<32-1)

	for name, c := range map[string]struct {
		data    []byte
		problem string
	}{
		"a declared size of 4 GB": {hugeLength, "declares 4294967327 bytes"},
		"an object of 4 GB":       {f.cache(f.object("fixed_array", 1<<29)), "outside the limits"},
		"a million nested objects": {
			f.cache(bytes.Repeat(f.array("fixed_array", 1), million)), "nest deeper than the limit"},
		"a repeat of 2^30": {
			f.cache(loading(f.array("fixed_array", 1<<26, []byte{0x0c}, f.integer(1<<30-19), []byte{4}))), "a repeat of 1073741823 slots is beyond the limit"},
		"a function inside itself": {f.cache(loading(f.backref(0))), ""},
		"two functions inside each other": {
			f.cache(f.function(done, f.root("empty_trusted_fixed_array"), f.array("fixed_array", 1, loading(loading(f.backref(3)))))), "created inside itself"},
		"a scope inside itself": {
			f.cache(f.function(slices.Concat(opcode("LdaContextSlot", 0xff, 2, 255), done), f.root("empty_trusted_fixed_array"), ownOuter)), ""},
		"a literal inside itself": {f.cache(loading(f.array("fixed_array", 2, f.backref(3), f.backref(3)))), ""},
		"a rope inside itself":    {f.cache(loading(rope(1<<30, f.backref(3), f.backref(3)))), ""},
		"a huge string in a million instructions": {
			f.cache(f.function(append(bytes.Repeat(load, million), done...), f.array("trusted_fixed_array", 1, huge), noName)), ""},
		"a huge string in a million constants": {
			f.cache(f.function(done, f.array("trusted_fixed_array", million, huge, bytes.Repeat(f.backref(3), million-1)), noName)), ""},
		"a huge pool in many functions": {
			f.cache(f.function(done, f.array("trusted_fixed_array", 20_000, bytes.Repeat(f.function(done, f.backref(2), noName), 20_000)), noName)), "shares table"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			d, printed := exercise(t, c.data, 20_011)
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(800*len(c.data)+64<<20) || printed > 100*len(c.data)+2<<20 {
				t.Errorf("%d bytes made it allocate %d and print %d", len(c.data), allocated, printed)
			}
			says := func(p decode.Problem) bool { return strings.Contains(p.Message, c.problem) }
			if slices.ContainsFunc(d.Problems(), says) == (c.problem == "") {
				t.Errorf("the problems are %v; expected: %q", d.Problems()[:min(len(d.Problems()), 3)], c.problem)
			}
		})
	}
}

func TestDamageInOneFunctionHidesNoOther(t *testing.T) {
	whole := openFixture(t, "node-18.20.5/sample", 10_000)
	page, position := find(t, whole, listing.CodeView, "function total(", "total")
	code := whole.listing.Renderer().Code(whole.listing.FunctionOnLine(position.Row))
	data := slices.Clone(whole.Data)
	damaged := code.Offset + int(code.Instructions[2].Offset)
	data[damaged] = 0xfe
	d, _ := exercise(t, data, 1000)

	problems := d.Problems()
	if len(problems) != 2 || problems[0].Severity != decode.Warning || !strings.Contains(problems[0].Message, "checksum") ||
		problems[1].Severity != decode.Damage || problems[1].Offset != damaged {
		t.Fatalf("the problems are %v; expected the checksum, and damage at %d", problems, damaged)
	}
	after := func(d *Document) string {
		text := strings.Join(rowsOf(t, d, page), "\n")
		return text[strings.Index(text, "function makeCounter("):]
	}
	if after(d) != after(whole) {
		t.Error("the functions after the damaged one read differently")
	}
}

// V8 writes these tags only in snapshots, but its reader takes them in a cache too.
func TestRareTagsAreReadWithTheirOperands(t *testing.T) {
	var f forge
	one, undefined := f.integer(1), f.root("undefined_value")
	for name, tag := range map[string][]byte{
		"StartupObjectCache":            slices.Concat([]byte{0x06}, one),
		"SharedHeapObjectCache":         slices.Concat([]byte{0x09}, one),
		"Nop":                           slices.Concat([]byte{0x0a}, undefined),
		"OffHeapBackingStore":           slices.Concat([]byte{0x0d, 2, 0, 0, 0, 'a', 'b'}, undefined),
		"OffHeapResizableBackingStore":  slices.Concat([]byte{0x0e, 1, 0, 0, 0, 9, 0, 0, 0, 'a'}, undefined),
		"ApiReference":                  slices.Concat([]byte{0x12}, one),
		"ExternalReference":             slices.Concat([]byte{0x13}, one),
		"SandboxedApiReference":         slices.Concat([]byte{0x14}, one, one),
		"SandboxedExternalReference":    slices.Concat([]byte{0x15}, one, one),
		"SandboxedRawExternalReference": slices.Concat([]byte{0x16}, make([]byte, 8), one),
		"ClearedWeakReference":          {0x17},
		"NewContextlessMetaMap":         slices.Concat([]byte{0x1b}, f.raw(make([]byte, 16)), bytes.Repeat(undefined, 6)),
		"JSDispatchEntry":               slices.Concat([]byte{0x20}, one),
	} {
		pool := f.array("trusted_fixed_array", 2, tag, f.string([]byte("after")))
		d, _ := exercise(t, f.cache(f.function(opcode("Return"), pool, f.root("empty_string"))), 1)
		find(t, d, listing.StreamView, name, name)
		find(t, d, listing.StreamView, `elements[1]: NewObject`, "NewObject")
		if problem, stopped := d.StreamEnd(); stopped {
			t.Errorf("%s: %v", name, problem)
		}
	}
}
