package oracle

import (
	"fmt"
	"regexp"
	"strings"
)

// Description is what V8's %DebugPrint says of a SharedFunctionInfo or ScopeInfo.
type Description struct {
	Address uint64
	Type    string // "SharedFunctionInfo" or "ScopeInfo"
	// Kind is the FunctionKind: "ArrowFunction". A scope has "NormalFunction"
	// unless it is a function's.
	Kind       string
	Start, End int // source range in UTF-16 units; -1 if not printed
	// Fields holds every " - name: value" line, such as "syntax kind",
	// "language_mode" or "scope type". A line without a value maps to "".
	Fields map[string]string
	Locals map[int]Object // a scope's context locals by number, from 0
}

// Field returns a field that holds an object, such as "name" or "outer scope info".
func (d Description) Field(name string) Object { return parseObject(d.Fields[name], true) }

var (
	descriptionLine = regexp.MustCompile(`^DebugPrint: (0x[0-9a-f]+): \[(\w+)\]`)
	localLine       = regexp.MustCompile(`^ +- (\d+): (.*)$`)
	mapLine         = regexp.MustCompile(`^0x[0-9a-f]+: \[Map\]`)
	sourceCode      = regexp.MustCompile(`(?s)\n - source code: .*?\n - (script|function token position):`)
)

func parseDescriptions(text string) ([]Description, error) {
	var all []Description
	var d *Description // nil while V8 describes an object's map
	for line := range strings.SplitSeq(sourceCode.ReplaceAllString(text, "\n - $1:"), "\n") {
		if m := descriptionLine.FindStringSubmatch(line); m != nil {
			all = append(all, Description{Address: parseAddress(m[1]), Type: m[2], Start: -1, End: -1,
				Fields: map[string]string{}, Locals: map[int]Object{}})
			d = &all[len(all)-1]
		} else if strings.HasPrefix(line, "DebugPrint: ") {
			return nil, fmt.Errorf("unknown object %q", line)
		} else if mapLine.MatchString(line) {
			d = nil
		} else if d != nil {
			d.readLine(line)
		}
	}
	return all, nil
}

func (d *Description) readLine(line string) {
	if m := localLine.FindStringSubmatch(line); m != nil {
		d.Locals[atoi(m[1])] = parseObject(m[2], true)
		return
	}
	field, ok := strings.CutPrefix(line, " - ")
	if !ok {
		return
	}
	name, value, _ := strings.Cut(field, ": ")
	name = strings.TrimSpace(name)
	if _, seen := d.Fields[name]; seen {
		return // the feedback metadata, printed in place, has a map too
	}
	d.Fields[name] = value
	switch name {
	case "kind", "function kind":
		d.Kind = value
	case "start position":
		d.Start = atoi(value)
	case "end position":
		d.End = atoi(value)
	}
}
