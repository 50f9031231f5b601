package heap

import (
	"slices"

	"github.com/jscls/jscls/decode"
)

// Class is the template that DefineClass fills with its other arguments.
type Class struct {
	// Members are in the order of their arguments. An argument that none accounts for is a
	// computed field's key, or a method that a later one of the same name replaces.
	Members []Member
	// Arguments counts those of DefineClass: the template, the constructor, the parent and the members'.
	Arguments int
	// Start and End are the class's range in the source; -1 if it is not known.
	Start, End int32
}

// Member is a public method or accessor.
type Member struct {
	Key      Value // of kind Computed if it is the argument before the closure
	Static   bool
	Form     Form // Method, Getter or Setter
	Argument int  // the closure's index among the arguments of DefineClass
}

const firstMemberArgument = 3

var classFields = [...]string{
	"arguments_count", "static_properties_template", "static_elements_template", "static_computed_properties",
	"instance_properties_template", "instance_elements_template", "instance_computed_properties",
}

// isOldClass recognizes a template from before it had a type of its own.
func (h *Heap) isOldClass(v decode.Value) bool {
	if h.Cache.TypeOf(v) != "FixedArray" || h.lengthOf(v) != len(classFields) {
		return false
	}
	parts, _ := h.list(v)
	return len(parts) == len(classFields) && parts[0].Kind == decode.Smi &&
		slices.Contains([]string{"DescriptorArray", "NameDictionary", "HashTable"}, h.Cache.TypeOf(parts[1]))
}

// Class reads the first argument of DefineClass. It fails if any member cannot be found.
func (h *Heap) Class(v decode.Value) (*Class, bool) {
	kept, ok := h.classes.Load(v)
	if !ok {
		kept, _ = h.classes.LoadOrStore(v, h.readClass(v))
	}
	class := kept.(*Class)
	return class, class != nil
}

func (h *Heap) readClass(v decode.Value) *Class {
	var parts []decode.Value
	if s, ok := h.shape(v, "ClassBoilerplate"); ok {
		for _, name := range classFields {
			parts = append(parts, s.Value(name))
		}
	} else if h.isOldClass(v) {
		parts, _ = h.list(v)
	}
	if len(parts) == 0 || parts[0].Kind != decode.Smi || slices.ContainsFunc(parts, func(part decode.Value) bool { return !h.isOwned(part) }) {
		return nil
	}
	r := classReader{h: h, Class: Class{Arguments: int(parts[0].N), Start: -1, End: -1}, static: true}
	ok := r.table(parts[1]) && r.table(parts[2]) && r.computed(parts[3])
	r.static = false
	if !ok || !r.table(parts[4]) || !r.table(parts[5]) || !r.computed(parts[6]) {
		return nil
	}
	slices.SortFunc(r.Members, func(a, b Member) int { return a.Argument - b.Argument })
	needed := firstMemberArgument
	if len(r.Members) > 0 {
		needed = r.Members[len(r.Members)-1].Argument + 1
	}
	if h.Cache.Build.Version.FlagsClassArguments() && r.Arguments>>1 >= needed {
		r.Arguments >>= 1
	}
	if r.Arguments < needed {
		return nil
	}
	return &r.Class
}

type classReader struct {
	Class
	h      *Heap
	static bool
}

func (r *classReader) table(v decode.Value) bool {
	if v.Kind == decode.RootRef {
		return r.h.rootName(v) != ""
	}
	typeName := r.h.Cache.TypeOf(v)
	s, _ := r.h.shape(v, typeName)
	entries, whole := s.Values("key")
	valueAt := 1
	switch typeName {
	case "DescriptorArray":
		valueAt = 2
	case "NameDictionary", "NumberDictionary":
	default:
		return false
	}
	for ; len(entries) >= 3; entries = entries[3:] {
		r.entry(entries[0], entries[valueAt])
	}
	return whole
}

func (r *classReader) entry(key, value decode.Value) {
	add := func(form Form, argument decode.Value) {
		if argument.Kind == decode.Smi && argument.N >= firstMemberArgument {
			r.Members = append(r.Members, Member{r.h.atom(key), r.static, form, int(argument.N)})
		}
	}
	typeName := r.h.Cache.TypeOf(value)
	switch typeName {
	case "AccessorPair":
		s, _ := r.h.shape(value, typeName)
		add(Getter, s.Value("getter"))
		add(Setter, s.Value("setter"))
	case "Tuple2":
		s, _ := r.h.shape(value, typeName)
		r.Start, r.End = integer(&s, "value1", -1), integer(&s, "value2", -1)
	case "ClassPositions":
		s, _ := r.h.shape(value, typeName)
		r.Start, r.End = integer(&s, "start", -1), integer(&s, "end", -1)
	default:
		add(Method, value)
	}
}

// computed reads Smis that hold a form in two bits, and above them the key's argument.
func (r *classReader) computed(v decode.Value) bool {
	entries, ok := r.h.list(v)
	for _, entry := range entries {
		form := [...]Form{Method, Getter, Setter, UnknownForm}[entry.N&3]
		if entry.Kind != decode.Smi || form == UnknownForm {
			return false
		}
		r.Members = append(r.Members, Member{known(decode.Value{}, Value{Kind: Computed}), r.static, form, int(entry.N>>2) + 1})
	}
	return ok
}
