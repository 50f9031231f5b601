package hover

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/versions"
)

// Value explains what a reference leads to. Uses is how many tags refer to it.
func Value(c *decode.Cache, v decode.Value, uses int, describe Describer) (markdown string) {
	title, used := "**"+safetext.Code(describe(v))+"**", "Used "+plural(uses, "time")+"."
	switch v.Kind {
	case decode.ObjectRef:
		object := c.Objects[v.N]
		typeName, certainty := c.Type(int(v.N))
		start, end := c.Tags[object.Tag].Offset, c.TagEnd(int(object.End)-1)
		size := fmt.Sprintf("%s, %d bytes in `%s` space. Written at `0x%x`–`0x%x`, with what it contains. %s",
			plural(int(object.Slots), "slot"), int(object.Slots)*c.Build.SlotSize, c.Space(int(v.N)), start, end, used)
		return paragraphs(title, meanings()["type "+typeName], size, map[decode.Certainty]string{
			decode.Inferred: "*The type is inferred from where the object is used and which layout it fits.*",
			decode.Unknown:  "*Its map is not one that is known for this build.*",
		}[certainty])
	case decode.RootRef:
		_, certainty := c.Root(v)
		return paragraphs(title, fmt.Sprintf("Root %d. It lives in the runtime. %s", v.N, used), map[decode.Certainty]string{
			decode.Inferred: "*The name is inferred: it is what the nearest known versions have between the maps that this file uses.*",
			decode.Unknown:  "*This build's table of roots is not known here.*",
		}[certainty])
	case decode.ReadOnlyHeap:
		ref := c.ReadOnlyRefs[v.N]
		place := fmt.Sprintf("It lives in the runtime's read-only heap, at offset %d of page %d. %s", ref.Offset, ref.Page, used)
		if c.ReadOnly(v).ByUser {
			return paragraphs(title, place, "*The name is yours. The real one is not known.*")
		}
		return paragraphs(title, place, map[decode.Certainty]string{
			decode.Inferred: "*The name is inferred from other builds of this V8. Choose the runtime that made the cache to confirm it.*",
			decode.Unknown:  "To name it, choose the runtime that made the cache (`--runtime`, or the `runtime` setting): a Node executable, an Electron folder or a snapshot file. It is read, never run.",
		}[c.ReadOnly(v).Certainty])
	}
	return paragraphs(title, used)
}

// Field explains a field of an object. Raw is its bytes, or nil if a reference
// fills it; shown is its value as the listing has it.
func Field(c *decode.Cache, object int, field decode.Field, raw []byte, shown string) (markdown string) {
	typeName, _ := c.Type(object)
	title := "**`" + typeName + "." + field.Name + "`**"
	meaning := fieldMeaning(typeName, field.Name)
	if field.Name == "" {
		title, meaning = fmt.Sprintf("**Slot %d**", field.At/c.Build.SlotSize), "No field is known here: this object's layout is not known for this build, or it does not fit it."
	} else if field.Index >= 0 {
		title = fmt.Sprintf("**`%s.%s[%d]`**", typeName, field.Name, field.Index)
	}
	alignment := c.Build.SlotSize
	for field.At%alignment != 0 {
		alignment /= 2
	}
	place := fmt.Sprintf("Offset %d in object #%d, %s wide, aligned to %s.", field.At, object, plural(field.Size, "byte"), plural(alignment, "byte"))
	if raw == nil {
		return paragraphs(title, meaning, place, reference(c, object, field, safetext.Code(shown)))
	}
	return paragraphs(title, meaning, place, decoding(field, raw, shown), bitTable(c, field, raw))
}

func fieldMeaning(typeName, name string) string {
	return cmp.Or(meanings()["field "+typeName+"."+name], meanings()["field "+name])
}

// reference says how a slot leads to its target, which the tags that fill it decide.
func reference(c *decode.Cache, object int, field decode.Field, target string) string {
	slot := uint32(field.At / c.Build.SlotSize)
	for tag := int(c.Objects[object].Tag); tag < len(c.Tags); tag++ {
		if int(c.Tags[tag].Owner) != object || c.Tags[tag].Slot < slot {
			continue
		}
		if c.Tags[tag].Slot > slot {
			break
		}
		switch c.TagName(tag) {
		case "InitializeSelfIndirectPointer":
			return "It holds a handle, and no pointer: an index into the sandbox's pointer table, which V8 chooses as it loads the cache."
		case "IndirectPointerPrefix":
			return "It holds a handle, and no pointer: the index of the entry in the sandbox's pointer table that leads to " + target + "."
		case "ProtectedPointerPrefix":
			return "It holds a protected pointer, which code inside the sandbox cannot change, to " + target + "."
		case "WeakPrefix":
			return "It holds a weak pointer, whose two lowest bits are 1 in memory, to " + target + "."
		case "ClearedWeakReference":
			return "It holds a weak pointer that was cleared, and leads to nothing."
		}
	}
	return "It holds a pointer, whose lowest bit is 1 in memory, to " + target + "."
}

func decoding(field decode.Field, raw []byte, shown string) string {
	number, isNumber := field.Integer(raw)
	bytes := fmt.Sprintf("`% x`", raw[:min(len(raw), 16)])
	switch kind := field.Kind; {
	case field.Name == "":
		return bytes + " may be a Smi or untagged data."
	case kind == versions.SelfPointerField:
		return bytes + " stands where V8 puts a handle as it loads the cache."
	case kind <= versions.SmiField && !isNumber:
		return bytes + " is no Smi, which is all that raw data may put in a tagged slot."
	case kind <= versions.SmiField && len(raw) == 8:
		return fmt.Sprintf("%s is a Smi. In this build's 8-byte slots the tag, the lowest bit, is 0 and the value is shifted left by 32 bits: `0x%x >> 32` = **%d**.", bytes, uint64(number)<<32, number)
	case kind <= versions.SmiField:
		return fmt.Sprintf("%s is a Smi. In this build's 4-byte slots the tag, the lowest bit, is 0 and the 31-bit value is shifted left by 1 bit: `0x%x >> 1` = **%d**.", bytes, uint32(number)<<1, number)
	case kind == versions.SignedField:
		return fmt.Sprintf("%s is an untagged, signed, little-endian integer: **%d**.", bytes, number)
	case kind == versions.UnsignedField:
		return fmt.Sprintf("%s is an untagged, unsigned, little-endian integer: **%d**.", bytes, uint64(number))
	case kind == versions.FloatField:
		return bytes + " is a little-endian IEEE 754 double: " + safetext.Code(shown) + "."
	case kind == versions.Latin1Field:
		return "One Latin-1 character to a byte: " + safetext.Code(shown)
	case kind == versions.UTF16Field:
		return "One little-endian UTF-16 unit to two bytes: " + safetext.Code(shown)
	}
	return ""
}

func bitTable(c *decode.Cache, field decode.Field, raw []byte) string {
	number, isNumber := field.Integer(raw)
	if !isNumber || len(field.Bits) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("| Bits | Name | Value |\n|--:|---|---|\n")
	for _, bits := range field.Bits {
		place := fmt.Sprint(bits.Shift)
		if bits.Width > 1 {
			place += fmt.Sprintf("–%d", bits.Shift+bits.Width-1)
		}
		fmt.Fprintf(&b, "| %s | `%s` | %d %s |\n", place, bits.Name, bits.Of(number), c.BitsValueName(bits, bits.Of(number)))
	}
	return b.String()
}
