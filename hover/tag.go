package hover

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
)

// Describer puts a value into plain words, such as `#12 OneByteString "abc"`.
type Describer func(decode.Value) string

// Tag explains a tag: what it means, how its bytes decode, and what it resolves to.
func Tag(c *decode.Cache, tag int, describe Describer) (markdown string) {
	t, name := c.Tags[tag], c.TagName(tag)
	var bytes strings.Builder
	fmt.Fprintf(&bytes, "- `%02x` at offset `0x%x`: the tag\n", c.Data[t.Offset], t.Offset)
	for _, operand := range c.AppendOperands(nil, tag) {
		bytes.WriteString("- " + explainOperand(c, operand) + "\n")
	}
	if _, raw := c.RawData(tag); raw != nil {
		fmt.Fprintf(&bytes, "- then %d bytes of data, at %d to a slot\n", len(raw), c.Build.SlotSize)
	}
	var caveat string
	if c.Build.Tags != decode.Known {
		caveat = "*This V8's tag numbers are inferred: they are the ones under which the stream reads to its end.*"
	}
	return paragraphs("**`"+name+"`**", meanings()["tag "+name], bytes.String(), resolution(c, tag, describe), caveat)
}

var roleWords = map[string]string{
	"slots": "the size in slots", "bytes": "the size in bytes", "index": "the index", "root": "the root index",
	"page": "the page", "offset": "the offset", "chunk": "the chunk", "address": "the chunk and the offset in slots",
	"count": "the count", "id": "the id", "skip": "the bytes to skip", "alignment": "the kind of alignment",
	"space": "the space", "operand": "its operand",
}

func explainOperand(c *decode.Cache, operand decode.TagOperand) string {
	meaning := fmt.Sprintf("%s, **%d**", roleWords[operand.Role], operand.Value+operand.Bias)
	if operand.Bias != 0 {
		meaning = fmt.Sprintf("%s, %d + %d = **%d**", roleWords[operand.Role], operand.Value, operand.Bias, operand.Value+operand.Bias)
	}
	if operand.Role == "space" {
		meaning += ": `" + c.SpaceName(operand.Value) + "`"
	}
	raw := c.Data[operand.Offset : operand.Offset+operand.Size]
	switch {
	case operand.Size == 0:
		first := c.Data[operand.Offset] - byte(operand.Value)
		return fmt.Sprintf("`%02x` − `%02x` gives %s", c.Data[operand.Offset], first, meaning)
	case operand.IsInteger:
		whole := operand.Value<<2 | uint32(operand.Size-1)
		return fmt.Sprintf("`% x`: an integer whose low bits `%02b` mean %s; `0x%x >> 2` gives %s",
			raw, operand.Size-1, plural(operand.Size, "byte"), whole, meaning)
	}
	return fmt.Sprintf("`% x`: %s", raw, meaning)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func resolution(c *decode.Cache, tag int, describe Describer) string {
	value := c.Tags[tag].Value()
	target := safetext.Code(describe(value))
	at := func(tag int) string { return fmt.Sprintf("`%s` at `0x%x`", c.TagName(tag), c.Tags[tag].Offset) }
	switch kind := c.TagKind(tag); {
	case kind == decode.NewObject:
		return "Makes " + target + "."
	case kind == decode.HotObject:
		return hotObject(c, tag, target, describe, at)
	case c.ForwardPartner(tag) >= 0 && kind == decode.RegisterPendingForwardRef:
		return "Resolved to " + target + " by the " + at(c.ForwardPartner(tag)) + "."
	case c.ForwardPartner(tag) >= 0:
		return "Puts " + target + " into the slot of the " + at(c.ForwardPartner(tag)) + "."
	case value.Kind == decode.ObjectRef:
		return "Resolves to " + target + ", made by the " + at(int(c.Objects[value.N].Tag)) + "."
	case value.Kind == decode.RootRef || value.Kind == decode.ReadOnlyHeap || value.Kind == decode.AttachedRef:
		return "Resolves to " + target + "."
	}
	return ""
}

func hotObject(c *decode.Cache, tag int, target string, describe Describer, at func(int) string) string {
	chosen, ring := c.RingIndex(tag), c.Ring(tag)
	var b strings.Builder
	if ring[chosen] >= 0 {
		fmt.Fprintf(&b, "Resolves to %s, put there by the %s.\n\n", target, at(ring[chosen]))
	}
	b.WriteString("| Ring | Holds | Put there by |\n|--:|---|---|\n")
	for i, entry := range ring {
		mark := ""
		if i == chosen {
			mark = "▶ "
		}
		if entry < 0 {
			fmt.Fprintf(&b, "| %s%d | empty | |\n", mark, i)
		} else {
			fmt.Fprintf(&b, "| %s%d | %s | %s |\n", mark, i, safetext.Code(describe(c.Tags[entry].Value())), at(entry))
		}
	}
	return b.String()
}

// HeaderField explains one of the header's fields.
func HeaderField(c *decode.Cache, index int) (markdown string) {
	h := &c.Header
	field := h.Fields[index]
	bytes := fmt.Sprintf("`% x` at offset %d: the little-endian word `0x%08x`, %d.", c.Data[field.Offset:field.Offset+4], field.Offset, field.Value, field.Value)
	var reading string
	switch field.Name {
	case "magic":
		reading = fmt.Sprintf("Here the table's size is %d.", field.Value&0xffff)
	case "version_hash":
		reading = "No V8 version has this hash."
		if c.Build.Identified {
			reading = "It is the hash of **V8 " + c.Build.Version.String() + "**."
		}
	case "source_hash":
		reading = fmt.Sprintf("The source has **%d** characters. ES module: %t. Compiled as a wrapped function: %t.", h.SourceLength, h.IsModule, h.IsWrapped)
		if h.SourceLength < 0 {
			bytes, reading = "", fmt.Sprintf("Here it is the digest `%x`.", c.Data[field.Offset:field.Offset+field.Size])
		}
	case "payload_length":
		reading = fmt.Sprintf("The file has %d bytes after the header.", max(len(c.Data)-h.Size, 0))
	case "checksum", "checksum_2":
		if matches, checked := c.ChecksumMatches(); checked {
			reading = map[bool]string{true: "It matches the payload.", false: "It does **not** match the payload."}[matches]
		}
	}
	return paragraphs("**`"+field.Name+"`**", meanings()["header "+field.Name], bytes, reading)
}
