package heap

import (
	"encoding/binary"

	"github.com/jscls/jscls/decode"
)

// SlotKinds says what each of a function's feedback slots is for. It is empty if that is not known.
type SlotKinds []byte

// V8 packs the kinds into words, and numbers those of sloppy stores first.
const (
	kindBits       = 5
	kindsPerWord   = 32 / kindBits
	lastSloppyKind = 3
)

// SlotKinds reads a compiled function's FeedbackMetadata.
func (h *Heap) SlotKinds(f *decode.Function) SlotKinds {
	function := h.Cache.Shape(int(f.Object))
	v := function.Value("outer_scope_info_or_feedback_metadata")
	metadata, ok := h.shape(v, "FeedbackMetadata")
	if !ok {
		return nil
	}
	const countSize = 4
	start := countSize
	if _, _, has := metadata.Integer("create_closure_slot_count"); has {
		start += countSize
	}
	// All that follows the map is one run of bytes.
	_, raw := h.Cache.RawData(int(h.Cache.Objects[v.N].End) - 1)
	return raw[min(start, len(raw)):]
}

// IsStrict reports whether the store that has a slot is strict code.
func (k SlotKinds) IsStrict(slot int32) (isStrict, isKnown bool) {
	at := int(slot) / kindsPerWord * 4
	if slot < 0 || at+4 > len(k) {
		return false, false
	}
	kind := binary.LittleEndian.Uint32(k[at:]) >> (slot % kindsPerWord * kindBits) & (1<<kindBits - 1)
	return kind > lastSloppyKind, kind != 0
}
