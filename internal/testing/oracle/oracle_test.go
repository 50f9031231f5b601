package oracle

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eachWith(t *testing.T, r Recording, check func(*testing.T, Fixture)) {
	fixtures := slices.DeleteFunc(must(Fixtures()), func(f Fixture) bool { return !f.Has(r) })
	if len(fixtures) == 0 {
		t.Fatalf("no fixture has a %s recording", r)
	}
	for _, f := range fixtures {
		t.Run(f.String(), func(t *testing.T) { check(t, f) })
	}
}

func newObjects(trace []Event, kinds ...string) (addresses []uint64) {
	for _, e := range trace {
		if e.Kind == NewObject && slices.Contains(kinds, e.Object.Kind) {
			addresses = append(addresses, e.Object.Address)
		}
	}
	return addresses
}

func TestEveryFixtureIsComplete(t *testing.T) {
	for _, f := range must(Fixtures()) {
		must(os.Stat(f.Path))
		must(os.Stat(f.Source))
		if recorded := f.Has(BytecodeRecording) && f.Has(SerializerRecording); recorded == (f.Mode == Brotli) {
			t.Errorf("%s: has recordings: %v", f, recorded)
		}
	}
}

func TestPrintedFunctionsAreThoseOfTheCache(t *testing.T) {
	eachWith(t, BytecodeRecording, func(t *testing.T, f Fixture) {
		functions, cache := must(f.Functions()), must(os.ReadFile(f.Path))
		if written := newObjects(must(f.SerializerTrace()), "BytecodeArray"); len(written) != len(functions) {
			t.Errorf("%d functions were printed and %d written", len(functions), len(written))
		}
		for _, function := range functions {
			if len(function.Bytecode) == 0 || !bytes.Contains(cache, function.Bytecode) {
				t.Errorf("%q: its bytecode is not in the cache", function.Name)
			}
			checkFunction(t, function)
		}
	})
}

func checkFunction(t *testing.T, f Function) {
	if f.Parameters < 1 || f.Registers < 0 {
		t.Errorf("%q: %d parameters, %d registers", f.Name, f.Parameters, f.Registers)
	}
	var targets []int
	for _, in := range f.Instructions {
		if strings.ContainsAny(in.Text, `@"{`) || strings.HasPrefix(in.Text, "Jump") != (in.Target >= 0) {
			t.Errorf("%q: misread %+v", f.Name, in)
		}
		targets = append(targets, max(in.Target, 0))
		for _, c := range in.Cases {
			targets = append(targets, c.Target)
		}
	}
	for _, h := range f.Handlers {
		targets = append(targets, h.Start, h.Target)
	}
	for _, target := range targets {
		if !slices.ContainsFunc(f.Instructions, func(in Instruction) bool { return in.Offset == target }) {
			t.Errorf("%q: no instruction at %d", f.Name, target)
		}
	}
}

// The strings that loadStrings of classic.js begins with.
var hostileStrings = []string{
	"Café", "Привет, 世界", "rocket 🚀", "lone \xed\xa0\x80 high", "nul \x00 inside",
	"line one\nline two\r\n\ttabbed", "\x1b[31mred\x1b[0m", "safe\u202etxt.exe",
	"[link](command:nothing) **bold** <b>html</b> `code`", "ends with >", "",
}

func TestStringsMatchTheSourceAndNoOthers(t *testing.T) {
	checked := 0
	for _, f := range must(Fixtures()) {
		if f.Name != "classic" {
			continue
		}
		functions := must(f.Functions())
		pool := functions[slices.IndexFunc(functions, func(f Function) bool { return f.Name == "loadStrings" })].Constants
		if pool[0].Kind == "" {
			continue
		}
		checked++
		for i, want := range hostileStrings {
			if pool[i].Exact && pool[i].Value != want {
				t.Errorf("%s: read %q, want %q", f, pool[i].Value, want)
			}
			for j, other := range hostileStrings {
				if got := pool[i].Matches(other); got != (i == j) {
					t.Errorf("%s: %s matches %q: %v", f, pool[i].Brief, other, got)
				}
			}
			if pool[i].Matches("?" + want[min(1, len(want)):]) {
				t.Errorf("%s: %s matches a changed string", f, pool[i].Brief)
			}
		}
	}
	if checked == 0 {
		t.Error("no build printed its strings")
	}
}

func TestSerializerRefersOnlyToWhatItWrote(t *testing.T) {
	eachWith(t, SerializerRecording, func(t *testing.T, f Fixture) {
		isOld := atoi(strings.Split(f.Build.V8, ".")[0]) < 9
		seen, defers := map[uint64]bool{}, false
		for _, e := range must(f.SerializerTrace()) {
			switch e.Kind {
			case NewObject, RootArray:
				seen[e.Object.Address] = e.Object.Address != 0 && e.Object.Kind != ""
			case Backref, HotObject:
				if isOld && e.Kind == Backref && e.Object.Kind == "String" {
					seen[e.Object.Address] = true // it may be read-only
				}
				if !seen[e.Object.Address] {
					t.Errorf("unknown target in %+v", e)
				}
			case Deferring, DeferredBody:
				defers = true
			}
		}
		if f.Name == "deep" && !defers {
			t.Error("nothing was deferred")
		}
	})
}

func TestBothTracesTellOneStory(t *testing.T) {
	eachWith(t, DeserializerRecording, func(t *testing.T, f Fixture) {
		var objects []uint64
		var written, read []int // back reference indices, and ring entries below zero
		for _, e := range must(f.SerializerTrace()) {
			switch e.Kind {
			case NewObject:
				objects = append(objects, e.Object.Address)
			case Backref:
				written = append(written, slices.Index(objects, e.Object.Address))
			case HotObject:
				written = append(written, -1-e.Index)
			}
		}
		numbered := 0
		for _, e := range must(f.DeserializerTrace()) {
			switch e.Kind {
			case Numbered:
				numbered++
			case Backref:
				read = append(read, e.Index)
			case HotObject:
				read = append(read, -1-e.Index)
			}
		}
		if numbered != len(objects) || !slices.Equal(written, read) {
			t.Errorf("wrote %d objects and %v\nread %d objects and %v", len(objects), written, numbered, read)
		}
	})
}

func TestDescriptionsFollowTheStream(t *testing.T) {
	eachWith(t, ObjectsRecording, func(t *testing.T, f Fixture) {
		var described []uint64
		for _, d := range must(f.Descriptions()) {
			described = append(described, d.Address)
			if d.Type == "SharedFunctionInfo" && (d.Kind == "" || d.Start < 0 || d.End < 0) {
				t.Errorf("incomplete: %+v", d)
			}
		}
		if want := newObjects(must(f.SerializerTrace()), "SharedFunctionInfo", "ScopeInfo"); !slices.Equal(described, want) {
			t.Errorf("described %x, want %x", described, want)
		}
		if f.Name == "classic-script" {
			checkSourceRange(t, f, "later", "AsyncArrowFunction", "async (value) => await value")
		}
	})
}

func checkSourceRange(t *testing.T, f Fixture, name, kind, text string) {
	all := must(f.Descriptions())
	d := all[slices.IndexFunc(all, func(d Description) bool { return d.Field("name").Matches(name) })]
	source := utf16.Encode([]rune(string(must(os.ReadFile(f.Source)))))
	if got := string(utf16.Decode(source[d.Start:d.End])); d.Kind != kind || got != text {
		t.Errorf("%s is a %s at %q, want a %s at %q", name, d.Kind, got, kind, text)
	}
}
