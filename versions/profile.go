package versions

import (
	"fmt"
	"slices"
)

// Version is a V8 version, such as 13.6.233.17.
type Version struct{ Major, Minor, Build, Patch int }

// String spells the version as V8's tags do, with all four numbers.
func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d.%d", v.Major, v.Minor, v.Build, v.Patch)
}

// Identity is what a header's version hash says about the build that wrote it.
type Identity struct {
	Version  Version
	Is32Bit  bool
	Embedder string // such as "-electron.0"; only where V8 hashes it
}

// Profile holds the tables that were read from one real V8 build.
type Profile struct {
	Name       string // "13.6", or "13.6-compressed" for a pointer-compressed build
	Version    Version
	Source     string // the build it was read from, such as "Node 24.12.0"
	Compressed bool
	Sandbox    bool // the source build has V8's sandbox
	// Derived says that no such build was at hand: the tables are those of a similar
	// one, perhaps less a few entries, so check them against the file before use.
	Derived bool
	// Builds lists every build that gave these very tables, Source first. Where a
	// minor has several profiles, a header's version and magic narrow the choice.
	// They do not settle it: Node 20.9 and 20.10 share both, but not their roots.
	Builds     []Build
	Roots      []Root            // by root index
	Opcodes    []Opcode          // by opcode byte
	Runtime    []RuntimeFunction // by the operand of CallRuntime
	Intrinsics []string          // by the operand of InvokeIntrinsic, as V8 prints them: "_CreateIterResultObject"
	// ContextSlots names the operand of CallJSRuntime, as V8 prints it: "reflect_apply".
	ContextSlots  map[int]string
	FunctionKinds []string // by V8's FunctionKind number: "NormalFunction", "ArrowFunction", ...
}

// Build is one real build that a profile was checked against.
type Build struct {
	Source  string
	Version Version
	Magic   uint32 // the first word of its caches; 0 if not known
}

// Root is one entry of V8's root table.
type Root struct {
	Name     string // "shared_function_info_map", "length_string"
	IsString bool   // Text is known
	Text     string
	// InstanceSize is, for a map, the size in bytes of its objects in the
	// profile's own build; 0 where it varies or is not known.
	InstanceSize int
}

// RuntimeFunction is a C++ function that bytecode can call.
type RuntimeFunction struct {
	Name string
	Args int // -1: any number
}

// Opcode is one Ignition bytecode.
type Opcode struct {
	Name     string
	Operands []OperandType
	// How the instruction uses the accumulator.
	Reads, Writes, Clobbers bool
}

// OperandType is V8's name for a kind of operand, without the k: "Reg", "RegOut",
// "RegInOut", "RegList", "RegOutList", "RegPair", "RegOutPair", "RegOutTriple",
// "RegCount", "Idx", "UImm", "Imm", "Flag8", "Flag16", "RuntimeId", "IntrinsicId",
// "NativeContextIndex" and, in newer versions, "ConstantPoolIndex", "FeedbackSlot",
// "ContextSlot", "CoverageSlot", "AbortReason" and "EmbeddedFeedback".
type OperandType struct {
	Name     string
	Size     int  // bytes, without a Wide or ExtraWide prefix
	Scalable bool // a prefix widens it
}

// FunctionKindsFor names the kinds in a cache whose highest one is given. The fix that
// split the kinds of class initializers in V8 14.6 was ported back to older branches. It
// renumbers one kind, which then occurs only together with one beyond the old list.
func (p *Profile) FunctionKindsFor(highest int) []string {
	const firstAdded = 26
	own := p.FunctionKinds
	if highest < firstAdded || len(own) == 0 || len(own) > firstAdded {
		return own
	}
	if split := Load("14.6").FunctionKinds; slices.Equal(own[:len(own)-1], split[:len(own)-1]) {
		return split
	}
	return own
}
