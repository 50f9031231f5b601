package ir_test

import (
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/testing/oracle"
)

// No fixture stores in the head of a class, so each store is as strict as its function.
func TestStoresOfEveryBuildHaveTheStrictnessOfTheirFunction(t *testing.T) {
	fixtures, err := oracle.Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	fromMetadata := map[bool]int{}
	var code decode.Code
	var f ir.Function
	for _, fixture := range fixtures {
		cache, err := load.Open(t.Context(), load.Request{Path: fixture.Path})
		if err != nil {
			t.Fatal(err)
		}
		h := heap.Of(cache.Cache)
		for index := range cache.Functions {
			if cache.Disassemble(index, &code); f.Build(h, &code) != nil {
				continue
			}
			for i := range f.Length {
				op := f.Values[i].Op
				if op != ir.Set && op != ir.StoreGlobal && op != ir.StoreLookup && op != ir.Delete {
					continue
				}
				// V8 stores a class's initializer, and a method's home, under symbols.
				if root, _ := cache.Root(f.Constant(f.Values[i].Args[1])); root.Name != "" && !root.IsString {
					continue
				}
				if f.IsStrict(i) != h.IsStrict(index) {
					t.Errorf("%s: function %d, offset %d", fixture.Path, index, code.Instructions[i].Offset)
				}
				if len(h.SlotKinds(code.Function)) > 0 {
					fromMetadata[f.IsStrict(i)]++
				}
			}
		}
	}
	if fromMetadata[true] < 100 || fromMetadata[false] < 100 {
		t.Errorf("too few stores were read: %v", fromMetadata)
	}
}
