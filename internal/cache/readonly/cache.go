package readonly

import "github.com/jscls/jscls/decode"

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
