package decode

import "math"

// Scope is a ScopeInfo.
type Scope struct {
	Object int32
	Type   string // "FUNCTION", "BLOCK", ...; "" if it is not known
	outer  Value
	// slots has the names of the variables in the scope's context, by slot.
	slots  []Value
	module map[int32]Value // by cell index
}

// ScopeType returns the kind of scope that a ScopeInfo describes; "" if it is not known.
func (c *Cache) ScopeType(v Value) string {
	s, _ := c.shapeOf(v, "ScopeInfo")
	if bits, number, ok := s.bits(fieldFlags, "scope_type"); ok && int(number) < len(bits.Values) {
		return bits.Values[number]
	}
	return ""
}

// scope returns nil for a value that is no readable ScopeInfo.
func (c *Cache) scope(v Value) *Scope {
	if v.Kind != ObjectRef {
		return nil
	}
	cached, ok := c.lazy.scopes.Load(v.N)
	if !ok {
		cached, _ = c.lazy.scopes.LoadOrStore(v.N, c.readScope(v))
	}
	return cached.(*Scope)
}

func (c *Cache) readScope(v Value) *Scope {
	s, ok := c.shapeOf(v, "ScopeInfo")
	if !ok || !s.isWhole() || c.stream.sparse[v.N] {
		return nil
	}
	header := int64(c.traits.ContextHeader)
	if _, extension, ok := s.bits(fieldFlags, "has_context_extension_slot"); ok {
		header += extension
	}
	// The layout has a slot for each local, so the count is no larger than the object.
	count, _ := s.number(fieldLocalCount)
	scope := &Scope{Object: v.N, Type: c.ScopeType(v), outer: s.ref(fieldOuterScope), slots: make([]Value, header+count+1)}
	set := func(slot int64, name Value) {
		if header <= slot && slot < int64(len(scope.slots)) {
			scope.slots[slot] = name
		}
	}
	names, _ := s.appendValues(nil, fieldLocalNames, int(count))
	copy(scope.slots[header:], names)
	// V8 gives each scope its own table; one that others share is not read over and over.
	if table := s.ref(fieldLocalNameTable); c.TypeOf(table) == "NameToIndexHashTable" {
		const mostSlotsPerEntry = 8
		hashed := c.Shape(int(table.N))
		entries, _ := hashed.appendValues(nil, fieldContent, mostSlotsPerEntry*int(count))
		for ; len(entries) >= 2; entries = entries[2:] {
			if index := entries[1]; index.Kind == Smi {
				set(header+int64(index.N), entries[0])
			}
		}
	}
	const inContext = 2
	if _, allocation, _ := s.bits(fieldFlags, "function_variable"); allocation == inContext {
		slot, _ := s.number(fieldFunctionSlot)
		set(slot, s.ref(fieldName))
	}
	if variables, _ := s.appendValues(nil, fieldModuleVariables, math.MaxInt); len(variables) > 0 {
		scope.module = map[int32]Value{}
		for ; len(variables) >= 3; variables = variables[3:] {
			scope.module[variables[1].N] = variables[0]
		}
	}
	return scope
}
