package heap

import (
	"slices"
	"sync"

	"github.com/jscls/jscls/decode"
)

// ScopeType is the construct that a scope belongs to.
type ScopeType uint8

// The types of scope.
const (
	FunctionScope ScopeType = iota
	BlockScope
	CatchScope
	WithScope
	ClassScope
	ScriptScope
	ModuleScope
	EvalScope
	UnknownScope
)

var scopeTypes = map[string]ScopeType{
	"FUNCTION": FunctionScope, "BLOCK": BlockScope, "CATCH": CatchScope, "WITH": WithScope, "CLASS": ClassScope,
	"SCRIPT": ScriptScope, "REPL_MODE": ScriptScope, "MODULE": ModuleScope, "EVAL": EvalScope,
}

// Mode is how a variable was declared.
type Mode uint8

// The modes. NoMode is that of a slot that holds no variable, or one whose mode is not known.
const (
	NoMode Mode = iota
	Let
	Const
	Var
	Using
	AwaitUsing
	Temporary
	PrivateMethod
	PrivateGetter
	PrivateSetter
	PrivateAccessors
	FunctionName // a function expression's own name
	Receiver     // this
)

var modes = map[string]Mode{
	"let": Let, "const": Const, "var": Var, "using": Using, "await_using": AwaitUsing, "temporary": Temporary,
	"private_method": PrivateMethod, "private_getter": PrivateGetter, "private_setter": PrivateSetter, "private_accessors": PrivateAccessors,
}

// Variable is a variable that lives in a context or a module.
type Variable struct {
	Name                                       Value
	Mode                                       Mode
	NeedsInitialization, MaybeAssigned, Static bool
	Parameter                                  int // its index, or -1
}

// Scope is a ScopeInfo. A heap has one for each, so they can be compared as pointers.
type Scope struct {
	Object int32
	Type   ScopeType
	// Outer is the nearest scope around it that has a context. The chain always ends.
	Outer                                     *Scope
	Strict, DeclarationScope, CallsSloppyEval bool
	Slots                                     []Variable         // by context slot; those of the header are zero
	Cells                                     map[int32]Variable // a module's variables
	Start, End                                int32              // in the source; -1 if not known

	simpleParameters bool
	moduleInfo       decode.Value
}

// bareHeader is shared by the scopes that have no variables, as most do not.
var bareHeader [5]Variable

// scopeTable has the scopes that were read. Linking them under one lock lets a cycle be cut.
type scopeTable struct {
	sync.RWMutex
	byObject map[int32]*Scope
}

// Scope returns nil for a value that is no readable ScopeInfo.
func (h *Heap) Scope(v decode.Value) *Scope {
	if h.Cache.TypeOf(v) != "ScopeInfo" {
		return nil
	}
	t := &h.scopes
	t.RLock()
	scope, done := t.byObject[v.N]
	t.RUnlock()
	if done {
		return scope
	}
	t.Lock()
	defer t.Unlock()
	var chain []*Scope
	for at := v; h.Cache.TypeOf(at) == "ScopeInfo"; {
		object := at.N
		if scope, done = t.byObject[object]; !done {
			scope, at = h.readScope(at)
			t.byObject[object] = scope
		}
		if scope == nil || done && slices.Contains(chain, scope) {
			break
		}
		if len(chain) > 0 {
			chain[len(chain)-1].Outer = scope
		}
		if chain = append(chain, scope); done {
			break
		}
	}
	return t.byObject[v.N]
}

func (h *Heap) readScope(v decode.Value) (scope *Scope, outer decode.Value) {
	s, _ := h.shape(v, "ScopeInfo")
	infos, whole := s.Values("context_local_infos")
	if !whole {
		return nil, outer
	}
	bits := flagsOf(&s, "flags")
	scope = &Scope{
		Object: v.N, Type: UnknownScope, Start: integer(&s, "start_position", -1), End: integer(&s, "end_position", -1),
		Strict: bits.isSet("is_strict"), DeclarationScope: bits.isSet("declaration_scope"), CallsSloppyEval: bits.isSet("sloppy_eval_can_extend_vars"),
		simpleParameters: bits.isSet("has_simple_parameters"), moduleInfo: s.Value("module_info"),
	}
	if scopeType, ok := scopeTypes[bits.word("scope_type")]; ok {
		scope.Type = scopeType
	}
	header := h.rules.ContextHeader + bits.number("has_context_extension_slot", 0)
	if len(infos) == 0 && header <= len(bareHeader) {
		scope.Slots = bareHeader[:header:header]
	} else {
		scope.Slots = make([]Variable, header+len(infos))
	}
	properties := flagsOf(&s, "context_local_infos")
	for i, name := range h.localNames(&s, len(infos)) {
		scope.Slots[header+i] = h.variable(name, infos[i], properties)
	}
	if bits.word("function_variable") == "CONTEXT" {
		own := Variable{Name: h.string(s.Value("function_variable_name")), Mode: FunctionName, Parameter: -1}
		scope.put(header, int(integer(&s, "function_variable_index", -1)), own)
	}
	h.findParameters(&s, scope)
	if cells, _ := s.Values("module_variable_name"); len(cells) > 0 {
		scope.Cells = map[int32]Variable{}
		properties = flagsOf(&s, "module_variable_properties")
		for ; len(cells) >= 3; cells = cells[3:] {
			scope.Cells[cells[1].N] = h.variable(cells[0], cells[2], properties)
		}
	}
	return scope, s.Value("outer_scope_info")
}

// put places a variable that may come after the locals.
func (s *Scope) put(header, slot int, variable Variable) {
	if slot == len(s.Slots) {
		s.Slots = append(s.Slots, variable)
	} else if header <= slot && slot < len(s.Slots) {
		s.Slots[slot] = variable
	}
}

// localNames returns count names, which a large scope keeps in a hash table.
func (h *Heap) localNames(s *decode.Shape, count int) []decode.Value {
	table := s.Value("context_local_names_hashtable")
	names, _ := s.Values("context_local_names")
	if len(names) == count {
		return names
	}
	names = make([]decode.Value, count)
	if hashed, ok := h.shape(table, "NameToIndexHashTable"); ok && h.isOwned(table) {
		for entries, _ := hashed.Values("key"); len(entries) >= 2; entries = entries[2:] {
			if index := entries[1]; index.Kind == decode.Smi && uint32(index.N) < uint32(count) {
				names[index.N] = entries[0]
			}
		}
	}
	return names
}

func (h *Heap) variable(name, info decode.Value, properties flags) Variable {
	v := Variable{Name: h.string(name), Parameter: -1}
	if info.Kind != decode.Smi {
		return v
	}
	properties.value = int64(info.N)
	v.Mode, v.NeedsInitialization = modes[properties.word("variable_mode")], properties.number("created_initialized", 1) == 0
	v.MaybeAssigned, v.Static = properties.number("maybe_assigned", 1) != 0, properties.isSet("is_static")
	const noParameter = 1<<16 - 1
	if properties.isSet("is_parameter") {
		v.Parameter = properties.number("parameter_number_or_position", -1)
	} else if number := properties.number("parameter_number", noParameter); number != noParameter {
		v.Parameter = number
	}
	if v.Name.Text == "this" {
		v.Mode = Receiver
	}
	return v
}

// findParameters serves the versions that list the parameters' names apart.
func (h *Heap) findParameters(s *decode.Shape, scope *Scope) {
	names, _ := s.Values("parameter_names")
	if len(names) == 0 {
		return
	}
	index := map[decode.Value]int{}
	for i, name := range names {
		index[name] = i
	}
	for i := range scope.Slots {
		slot := &scope.Slots[i]
		if parameter, ok := index[slot.Name.Ref]; ok && slot.Name.Text != "" && slot.Mode != FunctionName {
			slot.Parameter = parameter
		}
	}
}
