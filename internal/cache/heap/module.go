package heap

import "github.com/jscls/jscls/decode"

// Module is the table of an ES module's imports and exports.
type Module struct {
	Requests []Request
	// Exports are those of the module's own variables, one for each exported name, and
	// SpecialExports those that pass on another module's.
	Imports, NamespaceImports, Exports, SpecialExports []Entry
	// Damaged says that some entries could not be read.
	Damaged bool
}

// Phase is how far an imported module is loaded.
type Phase uint8

// The phases: of a plain import, "import source" and "import defer".
const (
	EvaluationPhase Phase = iota
	SourcePhase
	DeferPhase
	UnknownPhase
)

var phases = map[string]Phase{"evaluation": EvaluationPhase, "source": SourcePhase, "defer": DeferPhase}

// Request is another module that a module names.
type Request struct {
	Specifier  Value
	Attributes []Value // keys and values in turn
	Phase      Phase
	Position   int32 // in the source; -1 if it is not known
}

// Entry is one import or export. A name that it lacks is Undefined.
type Entry struct {
	ExportName, LocalName, ImportName Value
	Request                           int   // in Requests, or -1
	Cell                              int32 // in Scope.Cells, or 0
	Position                          int32 // in the source; -1 if it is not known
}

// Module returns nil unless the cache is that of a module.
func (h *Heap) Module() *Module { return h.module() }

func (h *Heap) moduleScope() *Scope {
	if len(h.Cache.Functions) > 0 {
		if scope := h.Scope(h.Cache.Functions[0].Scope); scope != nil && scope.Type == ModuleScope {
			return scope
		}
	}
	return nil
}

func (h *Heap) readModule() *Module {
	scope := h.moduleScope()
	if scope == nil {
		return nil
	}
	m := &Module{}
	list := func(v decode.Value) []decode.Value {
		values, ok := []decode.Value(nil), h.isOwned(v)
		if ok {
			values, ok = h.list(v)
		}
		m.Damaged = m.Damaged || !ok
		return values
	}
	entries := func(v decode.Value) (entries []Entry) {
		for _, item := range list(v) {
			s, ok := h.shape(item, "ModuleInfoEntry")
			m.Damaged = m.Damaged || !ok
			entries = append(entries, Entry{
				h.atom(s.Value("export_name")), h.atom(s.Value("local_name")), h.atom(s.Value("import_name")),
				int(integer(&s, "module_request", -1)), integer(&s, "cell_index", 0), integer(&s, "beg_pos", -1),
			})
		}
		return entries
	}
	s, _ := h.shape(scope.moduleInfo, "ModuleInfo")
	for _, v := range list(s.Value("module_requests")) {
		m.Requests = append(m.Requests, h.request(v, list))
	}
	m.Imports, m.NamespaceImports = entries(s.Value("regular_imports")), entries(s.Value("namespace_imports"))
	m.SpecialExports = entries(s.Value("special_exports"))
	absent := known(decode.Value{}, Value{Kind: Undefined})
	for exports := list(s.Value("regular_exports")); len(exports) >= 3; exports = exports[3:] {
		for _, name := range list(exports[2]) {
			m.Exports = append(m.Exports, Entry{h.string(name), h.string(exports[0]), absent, -1, exports[1].N, -1})
		}
	}
	return m
}

func (h *Heap) request(v decode.Value, list func(decode.Value) []decode.Value) Request {
	s, ok := h.shape(v, "ModuleRequest")
	if !ok {
		return Request{Specifier: h.string(v), Position: -1}
	}
	r := Request{Specifier: h.string(s.Value("specifier")), Position: integer(&s, "position", -1)}
	if s.Value("flags").Kind != decode.NoValue {
		bits := flagsOf(&s, "flags")
		r.Position = int32(bits.number("position", -1))
		if r.Phase, ok = phases[bits.word("phase")]; !ok {
			r.Phase = UnknownPhase
		}
	}
	// Each attribute is a key, a value and a position.
	for attributes := list(s.Value("import_attributes")); len(attributes) >= 3; attributes = attributes[3:] {
		r.Attributes = append(r.Attributes, h.string(attributes[0]), h.string(attributes[1]))
	}
	return r
}

// Declaration is a global, or an exported variable, that exists before any code runs.
type Declaration struct {
	Name     Value
	Function int   // its first value; -1 for a variable
	Cell     int32 // in a module
}

// Declarations reads the array that DeclareGlobals or DeclareModuleExports gets.
func (h *Heap) Declarations(v decode.Value) (declarations []Declaration) {
	items, _ := h.list(v)
	module := h.moduleScope()
	for len(items) > 0 {
		d, size := Declaration{Function: h.Cache.FunctionOf(items[0])}, 1
		switch {
		case module != nil:
			// A function comes with its feedback slot, before its cell.
			if d.Function >= 0 {
				size = min(3, len(items))
			}
			d.Cell = items[size-1].N
			d.Name = module.Cells[d.Cell].Name
		case d.Function >= 0:
			d.Name, size = h.functionName(&h.Cache.Functions[d.Function]), 2
		case len(items) >= 4 && items[1].Kind == decode.Smi:
			// Old V8 gives each a name, two feedback slots and a value.
			d.Name, d.Function, size = h.string(items[0]), h.Cache.FunctionOf(items[3]), 4
		default:
			d.Name = h.string(items[0])
		}
		declarations, items = append(declarations, d), items[min(size, len(items)):]
	}
	return declarations
}
