package versions

import (
	"slices"
	"testing"
)

func expectedField(typeName, name string, v Version) Field {
	for layout := range Layouts(typeName, Target{Version: v, SlotSize: 4, PointerSize: 8, Sandbox: true}) {
		if at, _, ok := layout.lookUp(name); ok {
			return layout.Fields[at]
		}
	}
	return Field{}
}

// Electron 31's caches have 8 there at the top level, whose only parameter is the receiver.
func TestParameterSizeIsInBytesUntilV8CountsParameters(t *testing.T) {
	for v, unit := range map[Version]int{{Major: 12, Minor: 4}: 8, {Major: 12, Minor: 6}: 8, {Major: 12, Minor: 9}: 0} {
		if got := expectedField("BytecodeArray", "parameter_size", v).Unit; got != unit {
			t.Errorf("V8 %v counts it in units of %d, not %d", v, unit, got)
		}
	}
}

func TestEveryProfileHasTheFlagsThatMeaningNeeds(t *testing.T) {
	for _, name := range Nearest(Newest()) {
		v := Load(name).Version
		has := func(typeName, field string, oneOf ...string) {
			if !slices.ContainsFunc(expectedField(typeName, field, v).Bits, func(bits BitField) bool { return slices.Contains(oneOf, bits.Name) }) {
				t.Errorf("%s does not name %v", name, oneOf)
			}
		}
		has("SharedFunctionInfo", "flags", "is_strict")
		has("SharedFunctionInfo", "flags", "function_kind")
		has("SharedFunctionInfo", "flags", "function_syntax_kind", "is_declaration")
		has("ScopeInfo", "flags", "has_simple_parameters")
		has("ScopeInfo", "context_local_infos", "variable_mode")
		has("ScopeInfo", "context_local_infos", "created_initialized")
	}
}
