package readonly

import (
	"encoding/binary"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/readonly/table"
	"github.com/jscls/jscls/versions"
)

// QueryFor describes a decoded cache. Strings and the paths are left to the caller.
func QueryFor(c *decode.Cache) Query {
	h := &c.Header
	q := Query{VersionHash: h.VersionHash, Magic: h.Magic, Checksum: h.ReadOnlyChecksum, FlagHash: h.FlagHash, SlotSize: c.Build.SlotSize}
	if c.Build.Identified {
		q.V8 = c.Build.Version
	}
	_, q.HasChecksum = h.Field("read_only_checksum")
	for _, ref := range c.ReadOnlyRefs {
		q.Refs = append(q.Refs, Ref(ref))
	}
	return q
}

// Prefetch loads the profile and the tables that a cache with this header is likely to need, so that this can go on while it is decoded.
func Prefetch(header []byte) {
	if len(header) < 8 {
		return
	}
	identity, isKnown := versions.Identify(binary.LittleEndian.Uint32(header[4:]))
	if !isKnown {
		return
	}
	slotSize := 4
	if node, _ := identity.Releases(); len(node) > 0 {
		slotSize = 8
	}
	name := table.FamilyName(identity.Version, slotSize, identity.Is32Bit)
	// The profile has the same name, and the decoder needs it sooner.
	versions.Load(name)
	table.Load(name)
}
