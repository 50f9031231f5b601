package oracle

import (
	"fmt"
	"regexp"
	"strings"
)

// EventKind says what a line of a trace reports. Where the line stands for a
// tag, the kind is that tag's name.
type EventKind string

// Both traces report these. The serializer reports every root as RootArray,
// and a repeated root once; it is silent on read-only references, raw data,
// prefixes and forward references. Up to V8 8.7, though, a read-only reference
// is a Backref to an object that no NewObject wrote.
const (
	NewObject         EventKind = "NewObject"
	Backref           EventKind = "Backref"
	HotObject         EventKind = "HotObject"
	RootArray         EventKind = "RootArray"
	AttachedReference EventKind = "AttachedReference"
	// DeferredObjects marks the end of the top-level function. Old versions omit it.
	DeferredObjects EventKind = "DeferredObjects"
)

// Only the serializer reports these.
const (
	// Deferring puts a whole object off, from V8 8.7: a forward reference is written.
	Deferring EventKind = "Deferring"
	// DeferredBody begins the body of an object whose NewObject and map came
	// earlier, up to V8 8.6. The trace does not show where it was put off.
	DeferredBody EventKind = "DeferredBody"
	// Builtin refers to V8's own code, which Name names.
	Builtin EventKind = "Builtin"
)

// Only the deserializer reports these, and any other tag under its own name.
const (
	RootArrayConstants EventKind = "RootArrayConstants"
	ReadOnlyHeapRef    EventKind = "ReadOnlyHeapRef"
	FixedRawData       EventKind = "FixedRawData"
	VariableRawData    EventKind = "VariableRawData"
	FixedRepeat        EventKind = "FixedRepeat"
	VariableRepeat     EventKind = "VariableRepeat"
	WeakPrefix         EventKind = "WeakPrefix"
	// Unnamed is a tag of which V8 printed only the byte: a forward reference's
	// registration or resolution, or a protected pointer prefix.
	Unnamed EventKind = "Unnamed"
	// Numbered gives the innermost new object its back reference index, after its
	// map. It is no tag, and the only sign of a deferred object's NewObject.
	Numbered EventKind = "Numbered"
)

// Event is one step of a trace.
type Event struct {
	Kind EventKind
	Byte int // the tag's first byte, from the deserializer; otherwise -1
	// Index is the number of a root, ring entry, attachment, read-only page or
	// (from the deserializer) back reference, or a count of slots; otherwise -1.
	Index  int
	Offset int    // within the page, of a ReadOnlyHeapRef
	Name   string // of a root or space, from the deserializer, or of a builtin
	Object Object // where V8 describes one
}

var serializerLines = []struct {
	prefix string
	kind   EventKind // empty if the line adds nothing
}{
	{" Encoding root ", RootArray},
	{" Encoding heap object: ", NewObject},
	{" Encoding hot object ", HotObject},
	{" Encoding back reference to: ", Backref},
	{" Encoding attached reference ", AttachedReference},
	{" Encoding builtin: ", Builtin},
	{" Encoding builtin reference: ", Builtin},
	{" Deferring heap object: ", Deferring},
	{" Encoding deferred heap object: ", DeferredBody},
	{"Serializing deferred objects", DeferredObjects},
	{" Encoding deferred heap object", ""}, // a NewObject line follows
	{" Deferred heap object ", ""},         // was already serialized
	{" Exceeding max recursion depth ", ""},
	{"[Serializing from", ""},
}

func parseSerializerTrace(text string) ([]Event, error) {
	var events []Event
	isMarked := marksStrings(text)
	for _, line := range joinBrokenLines(text, serializerLineStart) {
		kind, rest, ok := classifySerializerLine(line)
		if !ok {
			return nil, fmt.Errorf("unknown line %q", line)
		}
		e := Event{Kind: kind, Byte: -1, Index: -1}
		switch kind {
		case "":
			continue
		case RootArray, HotObject:
			index, object, _ := strings.Cut(rest, ":")
			e.Index, e.Object = atoi(index), parseObject(object, isMarked)
		case AttachedReference:
			e.Index = atoi(rest)
		case Builtin:
			e.Name = rest
		default:
			e.Object = parseObject(rest, isMarked)
		}
		events = append(events, e)
	}
	return events, nil
}

func classifySerializerLine(line string) (kind EventKind, rest string, ok bool) {
	for _, known := range serializerLines {
		if rest, ok := strings.CutPrefix(line, known.prefix); ok {
			return known.kind, rest, true
		}
	}
	return "", "", false
}

var (
	serializerLineStart   = regexp.MustCompile(`^(?: Encoding | Deferr| Exceeding |Serializing )`)
	deserializerLineStart = regexp.MustCompile(`^(?:[0-9a-f]{2} | +\(set obj |-- )`)
	// A tag's byte, after those of the tags that print nothing else.
	deserializerLine = regexp.MustCompile(`(?s)^((?:[0-9a-f]{2} )*) *(?:([A-Z]\w+)(?: \[(\w+)(?:, (\d+))?\])?(?: : ?(.*))?|\(set obj backref (\d+)\)|(-- Deferred objects))?$`)
)

// joinBrokenLines undoes the line breaks that garbled two-byte strings put into a trace.
func joinBrokenLines(text string, lineStart *regexp.Regexp) []string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if n := len(lines); n > 0 && strings.Contains(lines[n-1], "]: u") && !lineStart.MatchString(line) {
			lines[n-1] += "\n" + line
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

func parseDeserializerTrace(text string) ([]Event, error) {
	var events []Event
	for _, line := range joinBrokenLines(text, deserializerLineStart) {
		m := deserializerLine.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("unknown line %q", line)
		}
		for tag := range strings.FieldsSeq(m[1]) {
			events = append(events, Event{Kind: Unnamed, Byte: int(parseAddress(tag)), Index: -1})
		}
		switch {
		case m[6] != "":
			events = append(events, Event{Kind: Numbered, Byte: -1, Index: atoi(m[6])})
		case m[7] != "":
			events = append(events, Event{Kind: DeferredObjects, Byte: -1, Index: -1})
		case m[2] != "" && m[1] == "":
			return nil, fmt.Errorf("no tag byte in %q", line)
		case m[2] != "":
			events[len(events)-1].describe(EventKind(m[2]), m[3], m[4], m[5])
		}
	}
	return events, nil
}

func (e *Event) describe(kind EventKind, first, second, detail string) {
	e.Kind, e.Offset = kind, atoi(second)
	if kind == NewObject {
		e.Name = first
	} else if first != "" {
		e.Index = atoi(first)
	}
	switch kind {
	case RootArray, RootArrayConstants, FixedRepeat, VariableRepeat:
		e.Name = detail
	case HotObject, ReadOnlyHeapRef, AttachedReference:
		e.Object = parseObject(detail, true)
	}
}
