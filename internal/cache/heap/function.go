package heap

import (
	"strings"

	"github.com/jscls/jscls/decode"
)

// Form is the way a function was written.
type Form uint8

// The forms. A module's is ModuleForm, since Module is its table.
const (
	Plain Form = iota
	Arrow
	Method
	Getter
	Setter
	Constructor
	MemberInitializer
	StaticInitializer
	Script
	ModuleForm
	UnknownForm
)

// Syntax is where a function stands in the grammar.
type Syntax uint8

// The places. Wrapped is the function that vm.compileFunction makes around a source.
const (
	AnonymousExpression Syntax = iota
	NamedExpression
	DeclarationSyntax
	AccessorOrMethod
	Wrapped
	UnknownSyntax
)

// Function is what a cache says of a function beside its bytecode.
type Function struct {
	Name   Value // its own; the empty string if it has none
	Form   Form
	Syntax Syntax

	Async, Generator, Derived, DefaultConstructor, Static bool
	Strict, SimpleParameters, HasMemberInitializer        bool

	Length int    // the length property; -1 if it is not known
	Scope  *Scope // its own; nil if it was not compiled
	// Incoming is the operand for the register that gets new.target or the generator object; 0 if none does.
	Incoming          int32
	WrappedParameters []Value
}

// Function describes Cache.Functions[index].
func (h *Heap) Function(index int) Function {
	c := h.Cache
	from := &c.Functions[index]
	s := c.Shape(int(from.Object))
	bits := flagsOf(&s, "flags")
	f := Function{
		Name: h.functionName(from), Scope: h.Scope(from.Scope), Length: int(integer(&s, "length", -1)),
		Strict: bits.isSet("is_strict"), HasMemberInitializer: bits.isSet("requires_instance_members_initializer"),
	}
	f.readKind(c.FunctionKind(from))
	f.Syntax = syntaxOf(&s, bits, f.Form)
	if f.Form == Plain && from.IsTopLevel() && f.Syntax != Wrapped {
		f.Form = Script
	}
	if f.Scope != nil {
		f.SimpleParameters = f.Scope.simpleParameters
	}
	if from.Bytecode >= 0 {
		bytecode := c.Shape(int(from.Bytecode))
		f.Incoming = integer(&bytecode, "incoming_new_target_or_generator_register", 0)
	}
	if f.Syntax == Wrapped {
		script := s.Value("script")
		if script.Kind == decode.NoValue {
			script = s.Value("script_or_debug_info")
		}
		fields, _ := h.shape(script, "Script")
		f.WrappedParameters = h.Constant(fields.Value("eval_from_shared_or_wrapped_arguments")).Elements
	}
	return f
}

// Form is Function(index).Form for all but the top level, without reading the rest.
func (h *Heap) Form(index int) Form {
	var f Function
	f.readKind(h.Cache.FunctionKind(&h.Cache.Functions[index]))
	return f.Form
}

// IsStrict is Function(index).Strict, without reading the rest.
func (h *Heap) IsStrict(index int) bool { return h.IsStrictFunction(&h.Cache.Functions[index]) }

// IsStrictFunction is IsStrict for one of Cache.Functions.
func (h *Heap) IsStrictFunction(f *decode.Function) bool {
	s := h.Cache.Shape(int(f.Object))
	return flagsOf(&s, "flags").isSet("is_strict")
}

func (h *Heap) functionName(f *decode.Function) Value {
	// V8 writes a zero for no name, and leaves the name out of a script's scope.
	if f.Name.Kind == decode.Smi || f.Name.Kind == decode.NoValue && h.Scope(f.Scope) != nil {
		return known(f.Name, Value{Kind: String})
	}
	return h.string(f.Name)
}

// readKind takes apart V8's name for a kind, such as "StaticAsyncConciseGeneratorMethod".
func (f *Function) readKind(kind string) {
	kind, _, _ = strings.Cut(kind, "PrecededBy")
	is := func(word string) bool { return strings.Contains(kind, word) }
	f.Async, f.Generator = is("Async") || is("TopLevelAwait"), is("Generator")
	f.Derived, f.DefaultConstructor, f.Static = is("Derived"), is("Default"), is("Static")
	switch {
	case is("Initializer") && f.Static:
		f.Form = StaticInitializer
	case is("Initializer"):
		f.Form = MemberInitializer
	case is("Arrow"):
		f.Form = Arrow
	case is("Method"):
		f.Form = Method
	case is("Getter"):
		f.Form = Getter
	case is("Setter"):
		f.Form = Setter
	case is("Constructor"):
		f.Form = Constructor
	case is("Module"):
		f.Form = ModuleForm
	case !is("Function"):
		f.Form = UnknownForm
	}
}

var syntaxes = map[string]Syntax{
	"AnonymousExpression": AnonymousExpression, "NamedExpression": NamedExpression,
	"Declaration": DeclarationSyntax, "AccessorOrMethod": AccessorOrMethod, "Wrapped": Wrapped,
}

func syntaxOf(s *decode.Shape, bits flags, form Form) Syntax {
	if syntax, ok := syntaxes[bits.word("function_syntax_kind")]; ok {
		return syntax
	}
	// Older versions have a flag for each.
	switch {
	case !bits.has("is_declaration"):
		return UnknownSyntax
	case bits.isSet("is_wrapped"):
		return Wrapped
	case bits.isSet("is_declaration"):
		return DeclarationSyntax
	case bits.isSet("is_named_expression") || flagsOf(s, "start_position_and_type").isSet("is_named_expression"):
		return NamedExpression
	case Method <= form && form <= StaticInitializer:
		return AccessorOrMethod
	}
	return AnonymousExpression
}
