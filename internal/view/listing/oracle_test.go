package listing_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/internal/view/listing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachFixture runs a test on the recorded caches, or on those in the folder that JSCLS_FIXTURES names.
func eachFixture(t *testing.T, test func(t *testing.T, fixture oracle.Fixture, c *load.Cache)) {
	all := must(oracle.Fixtures())
	if dir := os.Getenv("JSCLS_FIXTURES"); dir != "" {
		all = must(oracle.FixturesIn(dir))
	}
	for _, fixture := range all {
		if fixture.Mode != oracle.Brotli {
			t.Run(fixture.String(), func(t *testing.T) {
				t.Parallel()
				test(t, fixture, must(load.Open(t.Context(), load.Request{Path: fixture.Path})))
			})
		}
	}
}

func text(c *load.Cache, v decode.Value) string { return string(c.Text(nil, v, math.MaxInt32).Bytes) }

func TestCodeEqualsPrintBytecode(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *load.Cache) {
		// Without a checksum in the header, a single reference can fit two builds, so its name is inferred.
		_, hasChecksum := c.Header.Field("read_only_checksum")
		if c.ReadOnly.Named != c.ReadOnly.Total || c.ReadOnly.Inferred > 0 && (hasChecksum || c.ReadOnly.Total > 1) {
			t.Errorf("read-only references: %+v", c.ReadOnly)
		}
		byBytes := map[string][]oracle.Function{}
		for _, function := range must(fixture.Functions()) {
			byBytes[string(function.Bytecode)] = append(byBytes[string(function.Bytecode)], function)
		}
		r := listing.New(c.Cache, nil).Renderer()
		// Named functions choose first, since an anonymous one agrees with any name.
		var named, anonymous []int
		for i := range c.Functions {
			if _, hasName := c.FunctionName(&c.Functions[i]); hasName {
				named = append(named, i)
			} else {
				anonymous = append(anonymous, i)
			}
		}
		for _, i := range append(named, anonymous...) {
			if c.Functions[i].IsLazy {
				continue
			}
			// Several functions can have the same bytes; one of them must agree in all else.
			bytes, difference := string(r.Code(i).Bytes), "V8 printed no function with these bytes"
			at := slices.IndexFunc(byBytes[bytes], func(want oracle.Function) bool {
				difference = compareFunction(c, r, i, want, fixture.Build.Runtime == "node")
				return difference == ""
			})
			if at < 0 {
				t.Fatalf("function %s #%d: %s", r.Name(i), c.Functions[i].Object, difference)
			}
			byBytes[bytes] = slices.Delete(byBytes[bytes], at, at+1)
		}
		for _, left := range byBytes {
			if len(left) > 0 {
				t.Fatalf("V8 also printed function %q", left[0].Name)
			}
		}
	})
}

func compareFunction(c *load.Cache, r *listing.Renderer, function int, want oracle.Function, printsHandlers bool) string {
	f, code := &c.Functions[function], r.Code(function)
	// V8 prints an inferred name that an eagerly compiled function does not keep, and
	// leaves out a two-byte one. The decoder's tests compare the names that are kept with the serializer's trace.
	name, _ := c.FunctionName(f)
	if got := text(c, name); got != want.Name && got != "" && (want.Name != "" || c.TypeOf(name) != "TwoByteString") {
		return fmt.Sprintf("its name is %q, and V8's %q", got, want.Name)
	}
	if code.Parameters != want.Parameters || int(f.Parameters)+1 != want.Parameters || code.Registers != want.Registers {
		return fmt.Sprintf("%d parameters (%d declared) and %d registers; V8 has %d and %d", code.Parameters, f.Parameters, code.Registers, want.Parameters, want.Registers)
	}
	if len(code.Instructions) != len(want.Instructions) {
		return fmt.Sprintf("%d instructions, and V8 has %d", len(code.Instructions), len(want.Instructions))
	}
	var handlers []oracle.Handler
	for _, h := range code.Handlers {
		handlers = append(handlers, oracle.Handler{Start: int(h.Start), End: int(h.End), Target: int(h.Target), Prediction: int(h.Prediction), Data: int(h.Context)})
	}
	if printsHandlers && !slices.Equal(handlers, want.Handlers) {
		return gocmp.Diff(want.Handlers, handlers, cmpopts.EquateEmpty())
	}
	return cmp.Or(compareConstants(c, code.Constants, want.Constants), compareInstructions(r, function, want.Instructions))
}

func compareInstructions(r *listing.Renderer, function int, want []oracle.Instruction) string {
	code := r.Code(function)
	positions := code.SourcePositions()
	for i := range code.Instructions {
		in := &code.Instructions[i]
		var cases []oracle.Case
		for _, entry := range code.CasesOf(in) {
			cases = append(cases, oracle.Case{Value: int(entry.Value), Target: int(entry.Target)})
		}
		got := string(r.Instruction(function, i))
		if w := want[i]; got != w.Text || int(in.Offset) != w.Offset || int(in.Target) != w.Target || !slices.Equal(cases, w.Cases) {
			return fmt.Sprintf("at %d, %q → %d %v; V8 has %+v", in.Offset, got, in.Target, cases, w)
		}
		ours := decode.SourcePosition{Offset: in.Offset, Position: int32(want[i].Position), IsStatement: want[i].IsStatement}
		for len(positions) > 0 && positions[0].Offset < in.Offset {
			positions = positions[1:]
		}
		if want[i].Position >= 0 && (len(positions) == 0 || positions[0] != ours) {
			return fmt.Sprintf("V8 has the source position %+v, and the table gives %+v", ours, positions[:min(len(positions), 1)])
		}
	}
	return ""
}

func compareConstants(c *load.Cache, got []decode.Value, want []oracle.Object) string {
	if len(got) != len(want) {
		return fmt.Sprintf("%d constants, and V8 has %d", len(got), len(want))
	}
	for i, v := range got {
		number, isNumber := c.Number(v)
		agrees := true
		switch w := want[i]; {
		case w.Kind == "" || v.Kind == decode.ReadOnlyHeap && c.Cache.ReadOnly(v).Certainty == decode.Unknown:
		case w.Kind == "String" || c.IsString(v):
			agrees = w.Kind == "String" && c.IsString(v) && w.Matches(text(c, v))
		case w.Kind == "Smi" || v.Kind == decode.Smi:
			agrees = v.Kind == decode.Smi && float64(v.N) == w.Number
		case isNumber:
			// V8 prints six digits.
			agrees = number == w.Number || math.Abs(number/w.Number-1) < 1e-5
		}
		if !agrees {
			return fmt.Sprintf("constant %d is %v %q, and V8's %s", i, v, text(c, v), want[i].Brief)
		}
	}
	return ""
}

func TestFunctionsEqualDebugPrint(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *load.Cache) {
		for i := range c.Functions {
			f := &c.Functions[i]
			if f.IsTopLevel() != (f.Parent < 0) || f.Start < 0 {
				t.Errorf("function #%d has the parent %d and starts at %d", f.Object, f.Parent, f.Start)
			} else if parent := c.Functions[max(f.Parent, 0)]; f.End > parent.End || f.Start < parent.Start {
				t.Errorf("function #%d (%d–%d) is outside its parent (%d–%d)", f.Object, f.Start, f.End, parent.Start, parent.End)
			}
		}
		if !fixture.Has(oracle.ObjectsRecording) {
			return
		}
		descriptions := must(fixture.Descriptions())
		for object := range c.Objects {
			v := decode.ObjectValue(object)
			if name := c.TypeOf(v); name != "SharedFunctionInfo" && name != "ScopeInfo" {
				continue
			}
			want := descriptions[0]
			descriptions = descriptions[1:]
			if want.Type == "ScopeInfo" {
				if got := c.ScopeType(v) + "_SCOPE"; !strings.HasPrefix(want.Fields["scope type"], got) {
					t.Fatalf("scope #%d is a %s, and V8's a %s", object, got, want.Fields["scope type"])
				}
				continue
			}
			f := &c.Functions[c.FunctionOf(v)]
			if c.FunctionKind(f) != want.Kind || int(f.Start) != want.Start || int(f.End) != want.End {
				t.Fatalf("function #%d is a %s at %d–%d, and V8's a %s at %d–%d", object, c.FunctionKind(f), f.Start, f.End, want.Kind, want.Start, want.End)
			}
			compareFields(t, c, object, want)
		}
	})
}

// compareFields checks the fields of a SharedFunctionInfo that V8 prints as they are stored.
func compareFields(t *testing.T, c *load.Cache, object int, want oracle.Description) {
	r := listing.New(c.Cache, nil).Renderer()
	shown := map[string]string{}
	for tag := int(c.Objects[object].End) - 1; int(c.Tags[tag].Owner) == object && len(shown) == 0; tag-- {
		shape, slotSize := c.Shape(object), c.Build.SlotSize
		for n := range shape.CountFields(int(c.Tags[tag].Slot)*slotSize, math.MaxInt32) {
			field, _ := r.Field(tag, n)
			shown[field.Name] = r.FieldValue(tag, n)
		}
	}
	flags := shown["flags"] + " "
	// Older versions print this one as a character.
	properties := want.Fields["expected_nof_properties"]
	if _, err := strconv.Atoi(properties); err == nil && shown["expected_nof_properties"] != properties ||
		strings.Contains(flags, " is_strict ") != (want.Fields["language_mode"] == "strict") ||
		!strings.Contains(flags, " function_syntax_kind="+want.Fields["syntax kind"]+" ") ||
		shown["length"] != want.Fields["length"] {
		t.Fatalf("function #%d has the fields %v, and V8's %v", object, shown, want.Fields)
	}
}

// Every access must have a name. V8 names the variable in the check that follows a load of a let, const or class.
func TestVariableNamesEqualThoseInHoleChecks(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *load.Cache) {
		r := listing.New(c.Cache, nil).Renderer()
		for function := range c.Functions {
			code := r.Code(function)
			for i := range code.Instructions {
				if !code.Opcode(&code.Instructions[i]).UsesVariable() {
					continue
				}
				variable, next := r.Variable(function, i), &code.Instructions[i+1]
				if variable.Name.Kind == decode.NoValue {
					t.Errorf("%s has no name at %d", r.Name(function), code.Instructions[i].Offset)
				}
				if strings.HasPrefix(code.Opcode(next).Name, "ThrowReferenceErrorIf") && code.Constant(next.Operands[0]) != variable.Name {
					t.Fatalf("%s at %d loads %q, and V8 checks %q", r.Name(function), code.Instructions[i].Offset,
						text(c, variable.Name), text(c, code.Constant(next.Operands[0])))
				}
			}
		}
	})
}
