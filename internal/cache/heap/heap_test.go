package heap_test

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/testing/oracle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *heap.Heap {
	return heap.Of(must(load.Open(t.Context(), load.Request{Path: path})).Cache)
}

// eachBuild runs a test on every build's cache of that name.
func eachBuild(t *testing.T, name string, test func(*testing.T, oracle.Fixture, *heap.Heap)) {
	found := slices.DeleteFunc(must(oracle.Fixtures()), func(f oracle.Fixture) bool { return f.Name != name })
	if len(found) == 0 {
		t.Fatalf("no build has %s", name)
	}
	for _, fixture := range found {
		t.Run(fixture.String(), func(t *testing.T) { test(t, fixture, open(t, fixture.Path)) })
	}
}

func constants(h *heap.Heap, kind heap.Kind) (found []heap.Value) {
	var code decode.Code
	for i := range h.Cache.Functions {
		h.Cache.Disassemble(i, &code)
		for _, v := range code.Constants {
			if value := h.Constant(v); value.Kind == kind {
				found = append(found, value)
			}
		}
	}
	return found
}

func functionsByName(h *heap.Heap) map[string]heap.Function {
	byName := map[string]heap.Function{}
	for i := range h.Cache.Functions {
		if f := h.Function(i); f.Form != heap.MemberInitializer && f.Form != heap.StaticInitializer {
			byName[f.Name.Text] = f
		}
	}
	return byName
}

func texts(values []heap.Value) (all []string) {
	for _, value := range values {
		all = append(all, value.Text)
	}
	return all
}

func requireEqual(t *testing.T, want, got any) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestStringsEqualWhatNodeEvaluates(t *testing.T) {
	var want []string
	for _, units := range must(oracle.Evaluate()).ClassicStrings {
		want = append(want, string(decode.AppendChars(nil, must(hex.DecodeString(units)), true)))
	}
	eachBuild(t, "classic", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		if !slices.ContainsFunc(constants(h, heap.Array), func(array heap.Value) bool { return slices.Equal(texts(array.Elements), want) }) {
			t.Errorf("no array holds %q", want)
		}
	})
}

func TestBigIntsAndTemplates(t *testing.T) {
	eachBuild(t, "features", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		if all := constants(h, heap.BigInt); !slices.ContainsFunc(all, func(v heap.Value) bool { return v.BigInt.String() == "12345678901234567890123" }) {
			t.Errorf("the BigInts are %v", all)
		}
		templates := constants(h, heap.Template)
		requireEqual(t, []string{"a", `b\n`, "c"}, texts(templates[0].Elements))
		requireEqual(t, []string{"a", "b\n", "c"}, texts(templates[0].Cooked))
		requireEqual(t, heap.Undefined, templates[1].Cooked[0].Kind)
	})
}

func TestFunctionsAreAsWritten(t *testing.T) {
	type traits struct {
		Form                                       heap.Form
		Async, Generator, Derived, Default, Strict bool
		Simple                                     bool
	}
	written := map[string]traits{
		"arithmetic": {Simple: true}, "unpack": {}, "unmapped": {Strict: true, Simple: true},
		"counter": {Generator: true, Simple: true}, "fetchAll": {Async: true, Simple: true},
		"later":    {Form: heap.Arrow, Async: true, Simple: true},
		"Shape":    {Form: heap.Constructor, Strict: true, Simple: true},
		"Circle":   {Form: heap.Constructor, Derived: true, Strict: true},
		"Blob":     {Form: heap.Constructor, Derived: true, Default: true, Strict: true, Simple: true},
		"corners":  {Form: heap.Method, Generator: true, Strict: true, Simple: true},
		"load":     {Form: heap.Method, Async: true, Strict: true, Simple: true},
		"get size": {Form: heap.Getter, Simple: true}, "set area": {Form: heap.Setter, Strict: true, Simple: true},
	}
	lengths := must(oracle.Evaluate()).ClassicLengths
	eachBuild(t, "classic", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		all := functionsByName(h)
		for name, want := range written {
			f := all[name]
			if got := (traits{f.Form, f.Async, f.Generator, f.Derived, f.DefaultConstructor, f.Strict, f.SimpleParameters}); got != want {
				t.Errorf("%s is %+v, and was written %+v", name, got, want)
			}
		}
		for name, length := range lengths {
			if f := all[name]; f.Length != length || f.Syntax != heap.DeclarationSyntax {
				t.Errorf("%s has the length %d and syntax %d; Node gives %d", name, f.Length, f.Syntax, length)
			}
		}
		requireEqual(t, []heap.Syntax{heap.NamedExpression, heap.AnonymousExpression, heap.AccessorOrMethod},
			[]heap.Syntax{all["middle"].Syntax, all["later"].Syntax, all["corners"].Syntax})
		requireEqual(t, heap.Script, h.Function(0).Form)
		if all["load"].Incoming == 0 || all["arithmetic"].Incoming != 0 {
			t.Error("only a function with a generator or new.target has a register for it")
		}
	})
	eachBuild(t, "sample-function", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		requireEqual(t, []string{"exports", "require", "module", "__filename", "__dirname"}, texts(h.Function(1).WrappedParameters))
	})
}

func TestVariablesAreAsDeclared(t *testing.T) {
	eachBuild(t, "classic", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		all := functionsByName(h)
		got := map[string]string{}
		for _, name := range []string{"scopes", "dynamic", "middle"} {
			for _, v := range all[name].Scope.Slots {
				got[v.Name.Text] = fmt.Sprint(v.Mode, v.Parameter, v.NeedsInitialization)
			}
		}
		for name, want := range map[string]string{
			"name": fmt.Sprint(heap.Var, 0, false), "code": fmt.Sprint(heap.Var, 1, false), "local": fmt.Sprint(heap.Var, -1, false),
			"depth": fmt.Sprint(heap.Let, -1, true), "readers": fmt.Sprint(heap.Const, -1, true),
			"middle": fmt.Sprint(heap.FunctionName, -1, false), "this": fmt.Sprint(heap.Receiver, -1, false),
		} {
			if got[name] != want {
				t.Errorf("%s has the mode, parameter and hole check %q, and was declared %q", name, got[name], want)
			}
		}
		var chain []heap.ScopeType
		for scope := all["middle"].Scope; scope != all["scopes"].Scope; scope = scope.Outer {
			chain = append(chain, scope.Type)
		}
		requireEqual(t, []heap.ScopeType{heap.FunctionScope, heap.CatchScope, heap.BlockScope}, chain)
		if !all["dynamic"].Scope.CallsSloppyEval || all["middle"].Scope.CallsSloppyEval {
			t.Error("of the two, only dynamic calls eval")
		}
	})
}

func TestScopesEqualDebugPrint(t *testing.T) {
	compared := 0
	compare := func(t *testing.T, fixture oracle.Fixture, h *heap.Heap) {
		if !fixture.Has(oracle.ObjectsRecording) {
			return
		}
		printed := slices.DeleteFunc(must(fixture.Descriptions()), func(d oracle.Description) bool { return d.Type != "ScopeInfo" })
		for object := range h.Cache.Objects {
			scope := h.Scope(decode.ObjectValue(object))
			if scope == nil {
				continue
			}
			want := printed[0]
			printed = printed[1:]
			locals := slices.DeleteFunc(slices.Clone(scope.Slots), func(v heap.Variable) bool { return v.Mode == heap.NoMode || v.Mode == heap.FunctionName })
			for i, number := range slices.Sorted(maps.Keys(want.Locals)) {
				name := want.Locals[number]
				if compared++; !name.Matches(locals[i].Name.Text) {
					t.Fatalf("local %d of scope #%d is %q, and V8's %s", i, object, locals[i].Name.Text, name.Brief)
				}
			}
			if _, declares := want.Fields["declaration scope"]; declares != scope.DeclarationScope || scope.Strict != (want.Fields["language mode"] == "strict") {
				t.Fatalf("scope #%d is %+v, and V8's %v", object, scope, want.Fields)
			}
		}
	}
	eachBuild(t, "features", compare)
	eachBuild(t, "wide", compare)
	if compared == 0 {
		t.Error("V8 printed no locals")
	}
}

func spellClass(class *heap.Class) string {
	words := []string{fmt.Sprint(class.Arguments)}
	for _, m := range class.Members {
		key := map[heap.Kind]string{heap.String: m.Key.Text, heap.Computed: "[]", heap.Number: fmt.Sprint(m.Key.Number)}[m.Key.Kind]
		words = append(words, fmt.Sprint(map[bool]string{true: "static "}[m.Static], map[heap.Form]string{heap.Getter: "get ", heap.Setter: "set "}[m.Form], key, "=", m.Argument))
	}
	return strings.Join(words, ", ")
}

func TestClassesAreAsWritten(t *testing.T) {
	classes := func(h *heap.Heap) (all []string) {
		for _, value := range constants(h, heap.ClassValue) {
			class, _ := h.Class(value.Ref)
			all = append(all, spellClass(class))
		}
		return all
	}
	eachBuild(t, "classic", func(t *testing.T, fixture oracle.Fixture, h *heap.Heap) {
		want := []string{"10, get area=3, set area=4, static create=5, []=7, corners=8, load=9", "4, get area=3", "3"}
		if strings.HasPrefix(fixture.Build.V8, "6.2.") {
			want = nil // its bytecode defines the members one by one
		}
		requireEqual(t, want, classes(h))
	})
	eachBuild(t, "features", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		requireEqual(t, "20, static isAccount=4, get balance=5, set balance=6, static get count=7, static set count=8, []=10, static []=12, 0=13, "+
			"history=14, sync=15, stream=16, static all=17, static open=18, static watch=19", classes(h)[0])
		all := functionsByName(h)
		if !all["Account"].HasMemberInitializer || all["Plain"].HasMemberInitializer {
			t.Error("of the two, only Account has fields")
		}
	})
}

func TestModuleIsAsWritten(t *testing.T) {
	eachBuild(t, "module", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		m, cells, source := h.Module(), h.Function(0).Scope.Cells, map[string]bool{}
		var requests []string
		for _, r := range m.Requests {
			requests = append(requests, r.Specifier.Text)
			requireEqual(t, heap.EvaluationPhase, r.Phase)
		}
		requireEqual(t, []string{"storage", "paths", "side-effect", "everything", "tools", "helpers"}, requests)
		for _, e := range slices.Concat(m.Imports, m.NamespaceImports, m.SpecialExports) {
			source[fmt.Sprintf("%s.%s as %s%s", requests[e.Request], e.ImportName.Text, e.LocalName.Text, e.ExportName.Text)] = true
		}
		for _, e := range m.Exports {
			source[cells[e.Cell].Name.Text+" as "+e.ExportName.Text] = e.LocalName.Text == cells[e.Cell].Name.Text
		}
		for _, want := range []string{
			"storage.default as fallback", "storage.writeFile as save", "paths. as paths", "everything. as ", "helpers.other as renamed",
			"Store as default", "settings as settings", "settings as config", "loads as loads",
		} {
			if !source[want] || m.Damaged {
				t.Errorf("%q is not among %v", want, source)
			}
		}
		requireEqual(t, []string{"load"}, declaredFunctions(h))
	})
}

// declaredFunctions checks that the top level's declarations name their functions.
func declaredFunctions(h *heap.Heap) (names []string) {
	var code decode.Code
	h.Cache.Disassemble(0, &code)
	at := slices.IndexFunc(code.Constants, func(v decode.Value) bool { return h.Cache.TypeOf(v) == "FixedArray" })
	for _, d := range h.Declarations(code.Constants[at]) {
		if d.Function >= 0 && h.Function(d.Function).Name.Text == d.Name.Text {
			names = append(names, d.Name.Text)
		}
	}
	return names
}

func TestScriptDeclaresWhatNodeEvaluates(t *testing.T) {
	want := must(oracle.Evaluate()).ClassicLengths
	eachBuild(t, "classic-script", func(t *testing.T, _ oracle.Fixture, h *heap.Heap) {
		got := declaredFunctions(h)
		if len(got) != len(want) || slices.ContainsFunc(got, func(name string) bool { _, ok := want[name]; return !ok }) || h.Module() != nil {
			t.Errorf("it declares %v, and Node has %v", got, want)
		}
	})
}

func TestFiveMillionHolesAreReadInRuns(t *testing.T) {
	h := open(t, oracle.ValuesPath("holes.jsc"))
	var code decode.Code
	h.Cache.Disassemble(1, &code)
	parts, count := h.Parts(h.Outline(code.Constants[0], heap.InPool), math.MaxInt)
	var got []int
	for part, n := range parts {
		got = append(got, int(part.Kind), n)
	}
	requireEqual(t, []int{int(heap.String), 1, int(heap.Hole), 5_000_000, int(heap.String), 1, 5_000_002}, append(got, count))
}

func size(v heap.Value) int {
	total := 1
	for _, element := range v.Elements {
		total += size(element)
	}
	return total
}

// Turning back references to other objects makes cycles and shared parts.
func TestRedirectedReferencesStayLinear(t *testing.T) {
	for _, build := range []string{"node-16.20.2.jsc", "node-24.12.0.jsc"} {
		whole := must(decode.Decode(t.Context(), must(os.ReadFile(oracle.ValuesPath(build)))))
		for seed := range uint64(200) {
			random, data := rand.New(rand.NewPCG(seed, 0)), slices.Clone(whole.Data)
			for tag := range whole.Tags {
				if operands := whole.AppendOperands(nil, tag); whole.TagKind(tag) == decode.Backref && random.IntN(4) == 0 {
					data[operands[0].Offset] = data[operands[0].Offset]&3 | byte(random.IntN(64))<<2
				}
			}
			h := heap.Of(must(decode.Decode(t.Context(), data)))
			for object := range h.Cache.Objects {
				v, depth := decode.ObjectValue(object), 0
				for scope := h.Scope(v); scope != nil && depth <= len(data); scope = scope.Outer {
					depth++
				}
				h.Class(v)
				h.Declarations(v)
				if total := depth + size(h.Constant(v)) + size(h.Literal(v, false)); total > len(data) {
					t.Fatalf("with seed %d, object #%d of %s has %d parts", seed, object, build, total)
				}
			}
		}
	}
}
