package decode

import (
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/oracle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// identities checks that our values and V8's addresses name the same objects.
type identities struct {
	t         *testing.T
	c         *Cache
	byAddress map[uint64]Value
	moved     bool // the collector may have moved objects while V8 printed
}

func (ids *identities) same(tag int, object oracle.Object) {
	ids.t.Helper()
	c, value := ids.c, ids.c.Tags[tag].Value()
	if known, seen := ids.byAddress[object.Address]; seen && known != value && !ids.moved {
		ids.t.Fatalf("%s at 0x%x gives %v, but V8's %s is our %v", c.TagName(tag), c.Tags[tag].Offset, value, object.Brief, known)
	}
	if _, seen := ids.byAddress[object.Address]; !seen && value.Kind == ObjectRef && int(c.Objects[value.N].Tag) != tag && !ids.moved {
		ids.t.Fatalf("%s at 0x%x gives %v, but V8 has not written %s", c.TagName(tag), c.Tags[tag].Offset, value, object.Brief)
	}
	ids.byAddress[object.Address] = value
	if text := c.Text(nil, value, 1<<20); text.Certainty != Unknown && (object.Kind != "String" || !object.Matches(string(text.Bytes))) {
		ids.t.Fatalf("the tag at 0x%x gives %q, and V8 %s", c.Tags[tag].Offset, text.Bytes, object.Brief)
	}
	if function := c.FunctionOf(value); c.TypeOf(value) == "SharedFunctionInfo" {
		name, hasName := c.FunctionName(&c.Functions[function])
		text := c.Text(nil, name, 1<<20)
		want := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(object.Brief, "<SharedFunctionInfo"), ">"))
		// Names in the read-only heap are not resolved at this level.
		if hasName != (want != "") || text.Certainty != Unknown && string(text.Bytes) != want {
			ids.t.Fatalf("function #%d is named %q, and V8's is %s", value.N, text.Bytes, object.Brief)
		}
	}
	if name := c.TypeOf(value); name != "" && !isSameType(name, object) {
		ids.t.Fatalf("the tag at 0x%x gives a %s, and V8 %s", c.Tags[tag].Offset, name, object.Brief)
	}
}

// v8Spellings lists where V8's brief description does not contain our name for a type.
var v8Spellings = map[string][]string{
	"OneByteString": {"String"}, "TwoByteString": {"String"}, "ConsString": {"String"}, "ThinString": {"String"},
	"HeapNumber":     {"Number"},
	"NameDictionary": {"HashTable"}, "NumberDictionary": {"HashTable"}, "ObjectBoilerplateDescription": {"BoilerplateDescription"},
	"ScopeInfo":                         {"FixedArray"}, // in V8 6.2
	"UncompiledDataWithoutPreparseData": {"UncompiledDataWithoutPreParsedScope"}, "UncompiledDataWithPreparseData": {"UncompiledDataWithPreParsedScope"},
	"ModuleInfo": {"FixedArray", "SourceTextModuleInfo"},
	"UncompiledDataWithoutPreparseDataWithJob": {"UncompiledDataWithoutPreparseData"},
	"UncompiledDataWithPreparseDataAndJob":     {"UncompiledDataWithPreparseData"},
}

func isSameType(name string, object oracle.Object) bool {
	brief := strings.ToLower(strings.ReplaceAll(object.Brief, "_", ""))
	for _, spelling := range append(v8Spellings[name], name) {
		if strings.Contains(brief, strings.ToLower(spelling)) {
			return true
		}
	}
	return false
}

// serializerKinds is how the serializer's trace reports each kind of tag.
var serializerKinds = map[TagKind]oracle.EventKind{
	NewObject: oracle.NewObject, Backref: oracle.Backref, HotObject: oracle.HotObject, RootArray: oracle.RootArray,
	RootArrayConstant: oracle.RootArray, AttachedReference: oracle.AttachedReference,
}

func TestReferencesEqualSerializerTrace(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *Cache) {
		var events []oracle.Event
		for _, event := range must(fixture.SerializerTrace()) {
			if event.Kind != oracle.DeferredObjects && event.Kind != oracle.Deferring && event.Kind != oracle.Builtin {
				events = append(events, event)
			}
		}
		ids := identities{t: t, c: c, byAddress: map[uint64]Value{}}
		for tag := range c.Tags {
			kind, traced := serializerKinds[c.TagKind(tag)]
			if !traced {
				continue
			}
			if c.IsDeferredBody(tag) {
				kind = oracle.DeferredBody
			}
			if len(events) == 0 || events[0].Kind != kind {
				t.Fatalf("%s at 0x%x, but V8 wrote %+v", c.TagName(tag), c.Tags[tag].Offset, events[:min(len(events), 1)])
			}
			event := events[0]
			events = events[1:]
			if kind == oracle.HotObject && event.Index != c.RingIndex(tag) || kind == oracle.RootArray && event.Index != int(c.Tags[tag].Value().N) {
				t.Fatalf("the tag at 0x%x has another index than V8's %+v", c.Tags[tag].Offset, event)
			}
			if kind != oracle.AttachedReference {
				ids.same(tag, event.Object)
			}
		}
		if len(events) > 0 {
			t.Fatalf("V8 wrote %d more references, from %+v", len(events), events[0])
		}
	})
}

func TestReferencesEqualDeserializerTrace(t *testing.T) {
	compared := 0
	for _, fixture := range fixtures(t) {
		if !fixture.Has(oracle.DeserializerRecording) {
			continue
		}
		c := mustDecode(t, read(t, fixture.Path))
		var events []oracle.Event
		for _, event := range must(fixture.DeserializerTrace()) {
			if event.Kind == oracle.Backref || event.Kind == oracle.HotObject || event.Kind == oracle.ReadOnlyHeapRef {
				events = append(events, event)
			}
		}
		for tag := range c.Tags {
			value, kind := c.Tags[tag].Value(), c.TagKind(tag)
			if kind != Backref && kind != HotObject && kind != ReadOnlyHeapRef {
				continue
			}
			event := events[0]
			events = events[1:]
			agrees := string(event.Kind) == c.TagName(tag)
			switch kind {
			case Backref:
				agrees = agrees && value == ObjectValue(event.Index)
			case HotObject:
				name := c.TypeOf(value)
				agrees = agrees && c.RingIndex(tag) == event.Index && (name == "" || isSameType(name, event.Object))
			case ReadOnlyHeapRef:
				agrees = agrees && c.ReadOnlyRefs[value.N] == ReadOnlyRef{uint32(event.Index), uint32(event.Offset)}
			}
			if !agrees {
				t.Fatalf("%v: %s at 0x%x gives %v, and V8 %+v", fixture, c.TagName(tag), c.Tags[tag].Offset, value, event)
			}
			compared++
		}
		if len(events) > 0 {
			t.Errorf("%v: V8 read %d more references", fixture, len(events))
		}
	}
	if compared == 0 {
		t.Error("no fixture has a deserializer trace")
	}
}

func TestForwardReferencesLeadToWhatV8Deferred(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *Cache) {
		// The nth object that V8 wrote is our object n.
		objectAt, objects := map[uint64]int{}, 0
		var deferred []uint64
		for _, event := range must(fixture.SerializerTrace()) {
			switch event.Kind {
			case oracle.NewObject:
				objectAt[event.Object.Address] = objects
				objects++
			case oracle.Deferring:
				deferred = append(deferred, event.Object.Address)
			}
		}
		// V8 reports only the first forward reference to each object.
		seen := map[Value]bool{}
		for tag := range c.Tags {
			value := c.Tags[tag].Value()
			if c.TagKind(tag) != RegisterPendingForwardRef {
				continue
			}
			if partner := c.ForwardPartner(tag); c.ForwardPartner(partner) != tag || c.Tags[partner].Owner != value.N {
				t.Fatalf("the forward reference at 0x%x and its resolution do not lead to each other", c.Tags[tag].Offset)
			}
			if seen[value] {
				continue
			}
			if seen[value] = true; len(deferred) == 0 || value != ObjectValue(objectAt[deferred[0]]) {
				t.Fatalf("the forward reference at 0x%x gives %v, which V8 did not defer there", c.Tags[tag].Offset, value)
			}
			deferred = deferred[1:]
		}
		if len(deferred) > 0 {
			t.Errorf("V8 deferred %d more objects", len(deferred))
		}
	})
}
