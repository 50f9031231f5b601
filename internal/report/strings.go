package report

import (
	"fmt"
	"io"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/safetext"
	"github.com/jscls/jscls/internal/xref"
)

type stringJSON struct {
	Value     safetext.JSON `json:"value"`
	Offset    uint32        `json:"offset"`
	Uses      int           `json:"uses"`
	Where     string        `json:"where"`
	Inferred  bool          `json:"inferred,omitempty"`
	Truncated bool          `json:"truncated,omitempty"`
	Origin
}

var homes = map[decode.ValueKind]string{decode.ObjectRef: "cache", decode.RootRef: "root", decode.ReadOnlyHeap: "read-only"}

// Strings writes each string whole, with its offset and use count. As text, it also
// lists the read-only references that have no name.
func Strings(w io.Writer, l *listing.Listing, at Origin, asJSON bool) error {
	out := newJSONWriter(w, l)
	for _, found := range xref.New(l.Cache).Strings() {
		text, offset := spend(l.Cache, &out.budget, found.Value), l.Cache.Tags[found.Tag].Offset
		var err error
		switch {
		case asJSON && text.Certainty == decode.Unknown:
		case asJSON:
			err = out.Encode(stringJSON{text.Bytes, offset, found.Uses, homes[found.Value.Kind], text.Certainty == decode.Inferred, text.Cut, at})
		case text.Certainty == decode.Unknown || text.Cut:
			_, err = fmt.Fprintf(w, "%s%08x %6d  %s\n", at.prefix(), offset, found.Uses, out.r.Literal(found.Value))
		default:
			note := map[decode.Certainty]string{decode.Inferred: " (inferred)"}[text.Certainty]
			_, err = fmt.Fprintf(w, "%s%08x %6d  %s%s\n", at.prefix(), offset, found.Uses, safetext.AppendQuoted(nil, text.Bytes), note)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
