package decode

// ValueKind says what a Value's number means.
type ValueKind uint8

// The kinds of value.
const (
	NoValue      ValueKind = iota // damaged, absent or not yet read
	ObjectRef                     // N indexes Cache.Objects
	RootRef                       // N is a root index
	ReadOnlyHeap                  // N indexes Cache.ReadOnlyRefs
	AttachedRef                   // N is 0 for the source text
	RuntimeRef                    // something else in the runtime
	ClearedRef                    // a weak reference to nothing
	SelfRef                       // the sandbox's handle for the object itself
	Smi                           // N is the integer
)

// Value is the content of a slot.
type Value struct {
	Kind ValueKind
	N    int32
}

// ObjectValue returns the reference to an object.
func ObjectValue(object int) Value { return Value{ObjectRef, int32(object)} }

// packedValue is a Value other than a Smi, in a Tag's four bytes. For raw data
// it is no value, with the size of the tag before the data.
type packedValue uint32

const packedKindShift = 29

func pack(kind ValueKind, n uint32) packedValue {
	return packedValue(uint32(kind)<<packedKindShift | n)
}

// rawStart returns how far into its tag raw data begins; 0 for any other tag.
func (p packedValue) rawStart() int {
	if p>>packedKindShift != 0 {
		return 0
	}
	return int(p)
}

func (p packedValue) reference() packedValue { return p - packedValue(p.rawStart()) }

func (p packedValue) unpack() Value {
	p = p.reference()
	return Value{ValueKind(p >> packedKindShift), int32(p & (1<<packedKindShift - 1))}
}

// ReadOnlyRef is a place in the runtime's read-only heap.
type ReadOnlyRef struct{ Page, Offset uint32 }

// ReadOnlyObject is what lies at a ReadOnlyRef in one build.
type ReadOnlyObject struct {
	Certainty Certainty
	Type      string // "String", "HeapNumber", "Symbol", ...
	Text      string
	Number    float64
	// ByUser says that an Inferred text is the user's own claim.
	ByUser bool
}

// WithReadOnly returns a cache that knows the objects at c.ReadOnlyRefs.
func (c *Cache) WithReadOnly(objects []ReadOnlyObject) *Cache {
	named := *c
	named.readOnly = objects
	return &named
}

// ReadOnly returns the object behind a value of kind ReadOnlyHeap.
func (c *Cache) ReadOnly(v Value) ReadOnlyObject {
	if v.Kind != ReadOnlyHeap || int(v.N) >= len(c.readOnly) {
		return ReadOnlyObject{}
	}
	return c.readOnly[v.N]
}
