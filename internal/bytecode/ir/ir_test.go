package ir

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/versions"
)

func TestEveryOpcodeOfEveryProfileHasAMeaningThatFitsV8sOwnTable(t *testing.T) {
	for _, name := range versions.Nearest(versions.Newest()) {
		for _, definition := range versions.Load(name).Opcodes {
			meaning, _ := definition.Meaning()
			if meaning.Operation == "prefix" || meaning.Operation == "illegal" {
				continue
			}
			l := (&lowerings{}).of(&decode.Opcode{Opcode: definition})
			if l.err != nil {
				t.Fatalf("%s: %v", name, l.err)
			}
			used := map[int32]bool{}
			readsAccumulator := false
			for _, input := range l.inputs {
				readsAccumulator = readsAccumulator || input.kind == accumulatorTerm
				used[input.n] = used[input.n] || input.kind == operandTerm
			}
			// The oldest suspension leaves its value to the Return after it.
			if readsAccumulator && !definition.Reads && l.op != Suspend {
				t.Errorf("%s: V8 says that %s does not read the accumulator", name, definition.Name)
			}
			// What these leave out only repeats what the instructions around them say.
			switch l.op {
			case Nop, NewContext, SwapMessage, ForIn, Suspend, Resume:
				continue
			}
			if definition.Reads && !readsAccumulator {
				t.Errorf("%s: V8 says that %s reads the accumulator", name, definition.Name)
			}
			for i, operand := range definition.Operands {
				isInput := operand.Name == "Reg" || operand.Name == "RegList"
				if isInput && !used[int32(i)] && definition.Name != "GetEnumeratedKeyedProperty" {
					t.Errorf("%s: operand %d of %s is not read", name, i, definition.Name)
				}
			}
		}
	}
}

func TestAnOpcodeWithoutAMeaningIsAnError(t *testing.T) {
	if l := (&lowerings{}).of(&decode.Opcode{Opcode: versions.Opcode{Name: "LdaFuture"}}); l.err == nil {
		t.Error("it passed for", l.op)
	}
}

// V8 names the variable again in the check after a load, and never reads a temporary that it has not written.
func TestDataFlowOfEveryFixture(t *testing.T) {
	var f Function
	var code decode.Code
	checks := 0
	fixtures, err := oracle.Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	for _, fixture := range fixtures {
		if fixture.Mode == "brotli" {
			continue
		}
		data, err := os.ReadFile(fixture.Path)
		if err != nil {
			t.Fatal(err)
		}
		c, err := decode.Decode(context.Background(), data)
		if err != nil {
			t.Fatal(err)
		}
		h := heap.Of(c)
		for index := range c.Functions {
			if c.Disassemble(index, &code); len(code.Instructions) == 0 {
				continue
			}
			if err := f.Build(h, &code); err != nil {
				t.Fatalf("%s, function %d: %v", fixture, index, err)
			}
			for i := range f.Length {
				in := &f.Values[i]
				if (in.Op == LoadSlot || in.Op == StoreSlot) && in.Scope == nil {
					t.Errorf("%s, function %d: no scope at %d", fixture, index, code.Instructions[i].Offset)
				}
				if in.Op != CheckInitialized {
					continue
				}
				if load := f.Root(in.Args[0]); f.Values[load].Op == LoadSlot || f.Values[load].Op == LoadCell {
					checks++
					if variable, _ := VariableOf(&f.Values[load]); variable.Name.Ref != f.Constant(in.Args[1]) {
						t.Errorf("%s, function %d: the load at %d is of %q", fixture, index, code.Instructions[load].Offset, variable.Name.Text)
					}
				}
			}
		}
	}
	if checks < 500 {
		t.Errorf("only %d checks were compared", checks)
	}
}

func TestARegisterCountThatTheSourceCannotHaveHadIsRefused(t *testing.T) {
	data, err := os.ReadFile("../../../testdata/caches/node-24.12.0/sample.jsc")
	if err != nil {
		t.Fatal(err)
	}
	c, err := decode.Decode(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	for _, count := range []func(*decode.Code) *int{
		func(code *decode.Code) *int { return &code.Parameters },
		func(code *decode.Code) *int { return &code.Registers },
	} {
		var f Function
		var code decode.Code
		c.Disassemble(0, &code)
		*count(&code) = 60_000
		if err := f.Build(heap.Of(c), &code); !errors.Is(err, errRegisterCount) {
			t.Errorf("%d parameters and %d registers gave %v", code.Parameters, code.Registers, err)
		}
		code.Function.End += 120_000
		if err := f.Build(heap.Of(c), &code); err != nil {
			t.Errorf("with a source that has room for them: %v", err)
		}
		code.Function.End -= 120_000
	}
}
