package listing

import (
	"fmt"
	"sort"

	"github.com/jscls/jscls/decode"
)

// The stream view is the header, a blank line, the summary, a link to the code
// view, a blank line, the tags, and a line for any bytes that are left.
func (l *Listing) firstTagLine() int { return len(l.Cache.Header.Fields) + len(l.summary) + 3 }

func (l *Listing) trailerLines() int {
	if _, stopped := l.Cache.StreamEnd(); stopped || l.Cache.End < len(l.Cache.Data) {
		return 1
	}
	return 0
}

// rawRange returns the bytes of its object that a raw data tag fills.
func rawRange(c *decode.Cache, tag int) (from, to int) {
	_, raw := c.RawData(tag)
	from = int(c.Tags[tag].Slot) * c.Build.SlotSize
	return from, from + len(raw)
}

// OffsetLine returns the line that shows the byte at an offset.
func (r *Renderer) OffsetLine(offset int) int {
	c := r.c
	if offset >= c.End {
		return r.Lines(StreamView) - 1
	}
	tag := c.TagAt(offset)
	if tag < 0 {
		fields := c.Header.Fields
		return max(sort.Search(len(fields), func(i int) bool { return fields[i].Offset > offset })-1, 0)
	}
	line := r.TagLine(tag)
	if start, raw := c.RawData(tag); raw != nil && offset >= start {
		from, _ := rawRange(c, tag)
		line += r.shapes.of(c.Tags[tag].Owner).CountFields(from, from+offset-start+1)
	}
	return line
}

func (r *Renderer) streamLine(n int) {
	lines, fields := r.tagLinesPast(n+1), len(r.c.Header.Fields)
	switch {
	case n < fields:
		r.headerLine(n)
	case n < r.firstTagLine():
		r.summaryLine(n - fields - 1)
	case n >= int(lines[len(lines)-1]):
		r.trailerLine()
	default:
		if n == int(lines[r.tag+1]) {
			r.tag++
		} else if n < int(lines[r.tag]) || n > int(lines[r.tag+1]) {
			r.tag = r.TagOnLine(n)
		}
		if field := n - int(lines[r.tag]) - 1; field >= 0 {
			r.fieldLine(r.tag, field)
		} else {
			r.tagLine(r.tag)
		}
	}
}

// margin begins a line with an offset and the bytes there.
func (r *Renderer) margin(offset, end int, subject Subject) {
	l := &r.line
	l.hex([]byte{byte(offset >> 24), byte(offset >> 16), byte(offset >> 8), byte(offset)}, false)
	l.mark(0, Number, subject)
	l.Plain("  ")
	l.bytesColumn(r.c.Data[offset:end], subject)
}

func (r *Renderer) headerLine(n int) {
	l, h, field := &r.line, &r.c.Header, r.c.Header.Fields[n]
	subject := Subject{Kind: AboutHeader, A: int32(n)}
	r.margin(field.Offset, field.Offset+field.Size, subject)
	l.Put(Property, subject, field.Name)
	l.Plain(": ")
	value, note := fmt.Sprintf("0x%08x", field.Value), ""
	switch field.Name {
	case "version_hash":
		note = "no known version"
		if r.c.Build.Identified {
			note = "V8 " + r.c.Build.Version.String()
		}
	case "source_hash":
		note = fmt.Sprintf("a source of %d characters", h.SourceLength)
		if h.SourceLength < 0 {
			value, note = fmt.Sprintf("%x", r.c.Data[field.Offset:field.Offset+field.Size]), "SHA-256"
		}
	case "payload_length", "reservation_count", "stub_key_count":
		value = fmt.Sprint(field.Value)
	case "reservation":
		value = fmt.Sprint(field.Value &^ (1 << 31))
		if field.Value>>31 != 0 {
			note = "the last of its space"
		}
	case "checksum":
		if field.Value == 0 {
			note = "none"
		}
	}
	l.Put(Number, subject, value)
	if note != "" {
		l.Plain("   ")
		l.Put(Comment, subject, "; "+note)
	}
}

func (r *Renderer) summaryLine(n int) {
	switch {
	case n < 0 || n > len(r.summary):
	case n == len(r.summary):
		r.viewLinks(toCode, toJavaScript)
	default:
		r.line.Put(Comment, Subject{}, fmt.Sprintf("; %-16s %s", r.summary[n].Label, r.summary[n].Value))
	}
}

func (r *Renderer) trailerLine() {
	c := r.c
	r.margin(c.End, len(c.Data), Subject{})
	start := len(r.line.Text)
	if problem, stopped := c.StreamEnd(); stopped {
		r.line.Plain("damaged: " + problem.Message + "; ")
		r.line.count(len(c.Data)-c.End, "byte")
		r.line.Plain(" not read")
	} else {
		r.line.count(len(c.Data)-c.End, "byte")
		r.line.Plain(" after the payload")
	}
	r.line.mark(start, Doubtful, Subject{})
}

// guidesShown is how many levels of nesting are drawn. Each further run of as many
// is replaced by its count, so that deep lines stay on the screen.
const guidesShown = 12

func (r *Renderer) guides(tag int) {
	depth := 0
	if owner := r.c.Tags[tag].Owner; owner >= 0 {
		depth = int(r.c.Objects[owner].Depth) + 1
		if tag >= int(r.c.Objects[owner].End) {
			depth = 1 // in the deferred body
		}
	}
	if hidden := (depth - 1) / guidesShown * guidesShown; hidden > 0 {
		r.line.numbered(Comment, Subject{}, "+", int64(hidden), "")
		r.line.Plain(" ")
		depth -= hidden
	}
	const guides = "│ │ │ │ │ │ │ │ │ │ │ │ "
	r.line.Plain(guides[:depth*len(guides)/guidesShown])
}
