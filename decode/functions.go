package decode

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/parallel"
)

// Function is a SharedFunctionInfo and what it leads to.
type Function struct {
	Object   int32
	Bytecode int32 // its BytecodeArray, or -1
	Parent   int32 // the function that creates it, or -1
	// Name is its own name, and InferredName the one V8 gave an anonymous function
	// from where it was assigned. Either may be absent, or no string.
	Name, InferredName Value
	Scope              Value // its ScopeInfo, if it was compiled
	// Start and End are its source range from the parameter list on, in UTF-16
	// units; -1 if they are not known.
	Start, End int32
	// Parameters does not count the receiver; -1 if it is not known.
	Parameters int32
	// IsLazy says that it was never compiled, so that V8 needs its source to run it.
	IsLazy bool
	// ParentInferred says that no bytecode creates it. Parent is then only the nearest
	// function around it that the cache still holds.
	ParentInferred bool
	kind           int16 // -1 if not known
	topLevel       bool
}

// FunctionOf returns the function that a SharedFunctionInfo or BytecodeArray belongs to, or -1.
func (c *Cache) FunctionOf(v Value) int {
	if v.Kind != ObjectRef {
		return -1
	}
	return int(c.functionOf[v.N]) - 1
}

// IsTopLevel reports whether a function is the script or module itself.
func (f *Function) IsTopLevel() bool { return f.topLevel }

// FunctionKind returns V8's name for a function's kind, such as "ArrowFunction"; "" if it is not known.
func (c *Cache) FunctionKind(f *Function) string { return c.functionKindName(int64(f.kind)) }

func (c *Cache) functionKindName(kind int64) string {
	if kind >= 0 && kind < int64(len(c.functionKinds)) {
		return c.functionKinds[kind]
	}
	return ""
}

func (c *Cache) chooseFunctionKinds() {
	highest := 0
	for i := range c.Functions {
		highest = max(highest, int(c.Functions[i].kind))
	}
	if p := c.roots.profile; p != nil {
		c.functionKinds = p.FunctionKindsFor(highest)
	}
	// Where a kind is a set of flags, the layout names the sets that occur.
	if len(c.Functions) > 0 {
		s := c.Shape(int(c.Functions[0].Object))
		if bits, _, _ := s.bits(fieldFlags, "function_kind"); bits.Values != nil {
			c.functionKinds = bits.Values
		}
	}
}

func (c *Cache) indexFunctions() {
	roles := c.objectRoles()
	var objects, holders []int32
	for object, role := range roles {
		if role == functionRole {
			objects = append(objects, int32(object))
		}
	}
	inStream := make([]Function, len(objects))
	parallel.Halves(len(objects), func(first, end int) {
		var s, part Shape
		for i := first; i < end; i++ {
			c.shapeInto(&s, objects[i], c.typeOf(objects[i]).layout)
			inStream[i] = c.readFunction(&s, &part)
		}
	})
	parallel.Both(func() { c.Functions = inSourceOrder(inStream) }, func() { holders = c.findHolders(roles) })
	c.functionOf = make([]int32, len(c.Objects))
	for i := range c.Functions {
		f := &c.Functions[i]
		c.functionOf[f.Object] = int32(i + 1)
		if f.Bytecode >= 0 && c.functionOf[f.Bytecode] != 0 {
			c.problems.add(c.offsetOf(f.Object), Damage, "function #%d has the bytecode of another function", f.Object)
			f.Bytecode = -1
		} else if f.Bytecode >= 0 {
			c.functionOf[f.Bytecode] = int32(i + 1)
		}
	}
	c.chooseFunctionKinds()
	c.discountReceivers()
	c.findParents(roles, holders)
}

// inSourceOrder puts the top level first, and unknown ranges last. The stream begins
// with the top level, unless the source was compiled as a function.
func inSourceOrder(functions []Function) []Function {
	if len(functions) == 0 {
		return nil
	}
	type place struct {
		span  uint64
		index int
	}
	places := make([]place, len(functions))
	for i := range functions {
		places[i] = place{uint64(uint32(functions[i].Start))<<32 | uint64(math.MaxInt32-int64(functions[i].End)), i}
	}
	top := max(slices.IndexFunc(functions, func(f Function) bool { return f.topLevel }), 0)
	places[0], places[top] = places[top], places[0]
	slices.SortFunc(places[1:], func(a, b place) int {
		if a.span == b.span {
			return a.index - b.index
		}
		return cmp.Compare(a.span, b.span)
	})
	sorted := make([]Function, len(functions))
	for i, p := range places {
		sorted[i] = functions[p.index]
		sorted[i].topLevel = i == 0
	}
	return sorted
}

// discountReceivers corrects the parameter counts of versions whose functions count
// the receiver, as bytecode always does.
func (c *Cache) discountReceivers() {
	var code Code
	for i := range c.Functions {
		if c.disassemble(&c.Functions[i], &instructionSet{}, false, &code); code.Parameters > 0 {
			break
		}
	}
	if code.Parameters == 0 || int(code.Function.Parameters) != code.Parameters {
		return
	}
	for i := range c.Functions {
		c.Functions[i].Parameters = max(c.Functions[i].Parameters-1, -1)
	}
}

func (c *Cache) offsetOf(object int32) int { return int(c.Tags[c.Objects[object].Tag].Offset) }

// readFunction reads a SharedFunctionInfo, using part as scratch for the objects it points to.
func (c *Cache) readFunction(s, part *Shape) Function {
	f := Function{Object: s.object, Bytecode: -1, Parent: -1, Start: -1, End: -1, Parameters: -1, kind: -1}
	for _, id := range []fieldID{fieldOtherFunctionData, fieldFunctionData} {
		data := s.ref(id)
		if c.TypeOf(data) == "BytecodeWrapper" {
			c.shapeInto(part, data.N, c.typeOf(data.N).layout)
			data = part.ref(fieldFunctionData)
		}
		switch typeName := c.TypeOf(data); {
		case typeName == "BytecodeArray":
			f.Bytecode = data.N
		case strings.HasPrefix(typeName, "UncompiledData"):
			c.shapeInto(part, data.N, c.typeOf(data.N).layout)
			f.IsLazy, f.InferredName = true, part.ref(fieldInferredName)
			f.readRange(part)
		}
	}
	f.Name, f.Scope = s.ref(fieldName), s.ref(fieldScope)
	if count, ok := s.number(fieldParameterCount); ok {
		f.Parameters = int32(count)
	}
	if _, kind, ok := s.bits(fieldFlags, "function_kind"); ok {
		f.kind = int16(kind)
	}
	if c.TypeOf(f.Name) == "ScopeInfo" {
		f.Scope = f.Name
		c.shapeInto(part, f.Scope.N, c.typeOf(f.Scope.N).layout)
		// The scope says the kind again, so a misread field does not pass for one.
		if _, kind, ok := part.bits(fieldFlags, "function_kind"); ok && kind != int64(f.kind) {
			f.kind = -1
		}
		f.readRange(part)
		f.Name, f.InferredName = part.ref(fieldName), cmp.Or(f.InferredName, part.ref(fieldInferredName))
	}
	// Before V8 had objects for uncompiled data, the function itself held all of this.
	if _, start, ok := s.bits(fieldStart, "start_position"); ok {
		end, _ := s.number(fieldEnd)
		f.Start, f.End, f.InferredName = int32(start), int32(end), s.ref(fieldInferredName)
		f.IsLazy = f.Bytecode < 0 && s.isWhole()
	}
	_, topLevel, _ := s.bits(fieldFlags, "is_top_level")
	f.topLevel = topLevel != 0
	return f
}

func (f *Function) readRange(s *Shape) {
	start, hasStart := s.number(fieldStart)
	end, hasEnd := s.number(fieldEnd)
	if hasStart && hasEnd && 0 <= end && start <= end && end <= math.MaxInt32 {
		// A source compiled as a function has its parameters before its start.
		f.Start, f.End = int32(max(start, 0)), int32(end)
	}
}

// FunctionName returns a function's own name or else its inferred one, as V8's
// debugger would. The value may be a string that cannot be read.
func (c *Cache) FunctionName(f *Function) (name Value, hasName bool) {
	for _, name := range [...]Value{f.Name, f.InferredName} {
		root, certainty := c.Root(name)
		switch {
		case name.Kind == RootRef && certainty != Unknown && root.Text == "" && !strings.HasSuffix(strings.TrimPrefix(root.Name, "empty_string"), "_string"):
		case name.Kind == RootRef || name.Kind == ReadOnlyHeap || c.IsString(name):
			return name, true
		}
	}
	return Value{}, false
}
