package decode

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/versions"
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
	IsLazy   bool
	kind     int8 // -1 if not known
	topLevel bool
}

// FunctionOf returns the function that a SharedFunctionInfo or BytecodeArray belongs to, or -1.
func (c *Cache) FunctionOf(v Value) int {
	if function, ok := c.functionOf[v.N]; ok && v.Kind == ObjectRef {
		return int(function)
	}
	return -1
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

// chooseFunctionKinds allows for the fix that split the kinds of class initializers in
// V8 14.6 and was ported back to older branches. It renumbers a kind, but that one
// occurs only together with one beyond the old list.
func (c *Cache) chooseFunctionKinds() {
	if c.roots.profile == nil {
		return
	}
	c.functionKinds = c.roots.profile.FunctionKinds
	own := len(c.functionKinds)
	if own == 0 || !slices.ContainsFunc(c.Functions, func(f Function) bool { return int(f.kind) >= own && int(f.kind) >= firstSplitKind }) {
		return
	}
	if split := versions.Load("14.6").FunctionKinds; own <= firstSplitKind && slices.Equal(c.functionKinds[:own-1], split[:own-1]) {
		c.functionKinds = split
	}
}

const firstSplitKind = 26

func (c *Cache) indexFunctions() {
	var s, part Shape
	for i := range c.Objects {
		if t := c.typeOf(int32(i)); t.name == "SharedFunctionInfo" {
			c.shapeInto(&s, int32(i), t.layout)
			c.Functions = append(c.Functions, c.readFunction(&s, &part))
		}
	}
	// The stream begins with the top level, unless the source was compiled as a function.
	if len(c.Functions) > 0 {
		top := max(slices.IndexFunc(c.Functions, func(f Function) bool { return f.topLevel }), 0)
		c.Functions[0], c.Functions[top] = c.Functions[top], c.Functions[0]
		for i := range c.Functions {
			c.Functions[i].topLevel = i == 0
		}
		// Unknown ranges come last.
		slices.SortFunc(c.Functions[1:], func(a, b Function) int {
			return cmp.Or(cmp.Compare(uint32(a.Start), uint32(b.Start)), cmp.Compare(b.End, a.End), cmp.Compare(a.Object, b.Object))
		})
	}
	c.functionOf = make(map[int32]int32, 2*len(c.Functions))
	for i := range c.Functions {
		f := &c.Functions[i]
		c.functionOf[f.Object] = int32(i)
		if _, taken := c.functionOf[f.Bytecode]; taken {
			c.problems.add(c.offsetOf(f.Object), Damage, "function #%d has the bytecode of another function", f.Object)
			f.Bytecode = -1
		} else if f.Bytecode >= 0 {
			c.functionOf[f.Bytecode] = int32(i)
		}
	}
	c.chooseFunctionKinds()
	c.discountReceivers()
	c.findParents()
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
	if count, ok := s.number(fieldParameterCount); ok {
		f.Parameters = int32(count)
	}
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
	if _, kind, ok := s.bits(fieldFlags, "function_kind"); ok {
		f.kind = int8(kind)
	}
	f.Name, f.Scope = s.ref(fieldName), s.ref(fieldScope)
	if c.TypeOf(f.Name) == "ScopeInfo" {
		f.Scope = f.Name
		c.shapeInto(part, f.Scope.N, c.typeOf(f.Scope.N).layout)
		f.readRange(part)
		f.Name, f.InferredName = part.ref(fieldName), cmp.Or(f.InferredName, part.ref(fieldInferredName))
		// The scope says the kind again, so a misread field does not pass for one.
		if _, kind, ok := part.bits(fieldFlags, "function_kind"); ok && kind != int64(f.kind) {
			f.kind = -1
		}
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

// findParents goes by constant pools, since the source range of a class's field
// initializer also covers the class's methods. Ranges serve for a function that no
// bytecode creates.
func (c *Cache) findParents() {
	var s Shape
	visited := map[int32]bool{}
	for i := range c.Functions {
		if bytecode := c.Functions[i].Bytecode; bytecode >= 0 {
			c.shapeInto(&s, bytecode, c.typeOf(bytecode).layout)
			c.adoptFunctionsIn(s.ref(fieldConstantPool), int32(i), visited, true)
		}
	}
	var enclosing []int32
	for i := range c.Functions {
		f := &c.Functions[i]
		for len(enclosing) > 0 && c.Functions[enclosing[len(enclosing)-1]].End < f.End {
			enclosing = enclosing[:len(enclosing)-1]
		}
		if f.Parent < 0 && f.Start >= 0 && len(enclosing) > 0 {
			f.Parent = enclosing[len(enclosing)-1]
		}
		if !strings.Contains(c.FunctionKind(f), "Initializer") {
			enclosing = append(enclosing, int32(i))
		}
	}
	c.breakParentCycles()
}

// adoptFunctionsIn also looks one array deeper, where declarations are listed.
func (c *Cache) adoptFunctionsIn(array Value, parent int32, visited map[int32]bool, descend bool) {
	if array.Kind != ObjectRef || visited[array.N] {
		return
	}
	visited[array.N] = true
	for k := c.cursor(array.N); k.step(); {
		switch value := c.Tags[k.tag].Value(); c.TypeOf(value) {
		case "SharedFunctionInfo":
			if child := &c.Functions[c.functionOf[value.N]]; child.Parent < 0 && value.N != array.N && !child.IsTopLevel() {
				child.Parent = parent
			}
		case "FixedArray":
			if descend && value.N != array.N {
				c.adoptFunctionsIn(value, parent, visited, false)
			}
		}
	}
}

// breakParentCycles makes the functions a forest, whatever the file claims.
func (c *Cache) breakParentCycles() {
	walkedFrom := make([]int32, len(c.Functions))
	for i := range c.Functions {
		at, mark := int32(i), int32(i+1)
		for at >= 0 && walkedFrom[at] == 0 {
			walkedFrom[at] = mark
			at = c.Functions[at].Parent
		}
		if at >= 0 && walkedFrom[at] == mark {
			c.problems.add(c.offsetOf(c.Functions[at].Object), Damage, "function #%d is created inside itself", c.Functions[at].Object)
			c.Functions[at].Parent = -1
		}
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
