package container

import (
	"context"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/versions"
)

// sizeToRead returns where a cache ends by its header, if more than maxTail
// bytes follow that, and otherwise size. A shorter tail is the decoder's to show.
func sizeToRead(head []byte, size int64) int64 {
	if size <= maxTail {
		return size
	}
	endsNear := func(end int64) bool { return end <= size && size-end <= maxTail }
	// The decoder falls back on another version's header if that fits the file.
	if slices.ContainsFunc(versions.TraitsOf(versions.Newest()).Headers, func(fields []versions.HeaderField) bool {
		return endsNear(payloadLength(head, fields))
	}) {
		return size
	}
	c, err := decode.Decode(context.Background(), head)
	if err != nil {
		return min(size, headSize) // and the decoder will say the same of these bytes
	}
	if end := int64(c.Header.Size) + int64(c.Header.PayloadLength); size-end > maxTail {
		return end
	}
	return size
}

func payloadLength(head []byte, fields []versions.HeaderField) int64 {
	offset := 0
	for _, field := range fields {
		if field.Name == "payload_length" && offset+4 <= len(head) {
			return int64(le.Uint32(head[offset:]))
		}
		offset += field.Size
	}
	return 0
}
