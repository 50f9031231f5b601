package decode

import (
	"context"
	"fmt"

	"github.com/jscls/jscls/versions"
)

// readStream finds the dialect in which the payload reads to its end, or else
// the one that gets furthest, and keeps that walk.
func (c *Cache) readStream(ctx context.Context) error {
	sets := c.tagSets()
	h := &c.Header
	end := min(h.Size+h.PayloadLength, len(c.Data))
	search := streamSearch{Cache: c, ctx: ctx, payload: c.Data[:end], budget: searchEffort*end + baseSearchEffort}

	var s *stream
	if h.Size > len(c.Data) {
		c.Build.Tags, s = Known, c.cutHeader(sets[0])
	} else {
		s, c.Build.Tags = search.run(sets, len(c.newCatalog().OwnNames()) > 0)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if !c.Build.Identified && len(s.objects) < 2 && h.Size <= len(c.Data) {
		return fmt.Errorf("unsupported V8: the version hash %08x fits no V8 version, and no known tag numbering reads the stream", h.VersionHash)
	}
	c.stream, c.Tags, c.Objects, c.ReadOnlyRefs, c.End = s, s.tags, s.objects, s.readOnlyRefs, s.end
	c.Build.SlotSize = s.slotSize
	c.Build.Sandbox = c.hasSandboxTags()
	c.checkLength()
	if !c.Build.Identified {
		c.Build.Version = s.Since
		c.traits = traitsOf(s.Since)
	}
	c.catalog = c.newCatalog()
	return nil
}

func (c *Cache) newCatalog() *versions.Catalog {
	familiarity := versions.Identified
	if c.asStranger {
		familiarity = versions.Withheld
	} else if !c.Build.Identified {
		familiarity = versions.Estimated
	}
	return versions.CatalogFor(c.target(), c.Header.Magic, familiarity)
}

func (c *Cache) isCompressed() bool { return c.Build.SlotSize < c.Build.PointerSize }

func (c *Cache) cutHeader(set versions.ReservationTagSet) *stream {
	last := c.Header.Fields[len(c.Header.Fields)-1]
	end := last.Offset + last.Size
	return &stream{
		dialect: c.newDialect(set, c.Build.PointerSize), end: end, truncated: true,
		fatal: Problem{end, Damage, "the cache is cut short inside its header"},
	}
}

func (c *Cache) checkLength() {
	declared := c.Header.Size + c.Header.PayloadLength
	field, _ := c.Header.Field("payload_length")
	_, stopped := c.StreamEnd()
	switch {
	case c.stream.truncated && declared <= len(c.Data):
		c.stream.fatal.Message = fmt.Sprintf("the stream is unfinished at the end of the payload, whose length the header gives as %d", c.Header.PayloadLength)
	case stopped:
	case declared > len(c.Data):
		c.problems.add(field.Offset, Damage, "the cache is cut short: the header declares %d bytes, and the file has %d", declared, len(c.Data))
	case declared < len(c.Data):
		c.problems.add(declared, Warning, "%d bytes follow the end of the payload", len(c.Data)-declared)
	}
}

// hasSandboxTags looks at the first function's bytecode, which in a sandboxed
// build is reached through an indirect pointer or has one of its own.
func (c *Cache) hasSandboxTags() bool {
	const firstTags = 12
	for tag := range min(len(c.Tags), firstTags) {
		if c.TagKind(tag) == InitializeSelfIndirectPointer || c.TagName(tag) == "IndirectPointerPrefix" {
			return true
		}
		// At first the handle was a zero of its own, which V8 would otherwise
		// have written together with the raw data after it.
		if tag > 0 && c.isCompressed() && c.Tags[tag].Slot == 2 && c.TagKind(tag) == FixedRawData && c.TagKind(tag-1) == FixedRawData &&
			c.Tags[tag].Owner == c.Tags[tag-1].Owner {
			return true
		}
	}
	return false
}

// tagSets returns the numberings for the header's kind of stream, the likeliest first.
func (c *Cache) tagSets() []versions.ReservationTagSet {
	key := tagSetKey{minorOf(c.Build.Version), c.Header.hasReservations()}
	sets := knownTagSets.get(key, func() (sets []versions.ReservationTagSet) {
		if key.reserved {
			for _, set := range versions.ReservationTagSets(key.minor) {
				sets = append(sets, *set)
			}
			return sets
		}
		all := versions.TagSets(key.minor)
		sets = make([]versions.ReservationTagSet, len(all))
		for i, set := range all {
			sets[i].TagSet = *set
		}
		return sets
	})
	if c.asStranger && !key.reserved {
		return sets[1:]
	}
	return sets
}

// All trial walks together may read the payload this many times over, and this many bytes more.
const (
	searchEffort     = 12
	baseSearchEffort = 4 << 20
)

type streamSearch struct {
	*Cache
	ctx     context.Context
	payload []byte
	budget  int
	spare   *stream
	// best is the trial that got furthest without reading the whole payload.
	best    *dialect
	bestEnd int
}

func (s *streamSearch) run(sets []versions.ReservationTagSet, versionKnown bool) (*stream, Certainty) {
	if versionKnown {
		if whole := s.trySlotSizes(sets[0]); whole != nil {
			return whole, Known
		}
		// For a version seen before, a failure is damage, and not a reason to
		// look for some other reading of the bytes.
		if s.traits.Checked || s.Header.Size+s.Header.PayloadLength > len(s.Data) {
			return s.lenient(), Known
		}
	}
	for _, set := range sets {
		if whole := s.trySlotSizes(set); whole != nil {
			return whole, Inferred
		}
	}
	if whole := s.inferTags(sets[0]); whole != nil {
		return whole, Inferred
	}
	if versionKnown && s.best.Since == sets[0].Since {
		return s.lenient(), Known
	}
	return s.lenient(), Inferred
}

func (s *streamSearch) lenient() *stream {
	return walk(s.ctx, s.payload, s.Header.Size, s.best, false, s.spare)
}

// slotSizes returns the sizes that the build may have, the likelier first: the
// first object is a function, which takes more slots when they are small.
func (s *streamSearch) slotSizes() []int {
	if s.Build.PointerSize == 4 {
		return []int{4}
	}
	slots, _ := integerAt(s.payload, s.Header.Size+1)
	for layout := range layoutsOf("SharedFunctionInfo", versions.Target{Version: s.Build.Version, SlotSize: 8, PointerSize: 8}) {
		if int(slots)*8 >= fixedSize(layout.Layout, 8)+8 {
			return []int{4, 8}
		}
		break
	}
	return []int{8, 4}
}

func (s *streamSearch) trySlotSizes(set versions.ReservationTagSet) *stream {
	for _, slotSize := range s.slotSizes() {
		d := s.newDialect(set, slotSize)
		trial := s.try(d)
		if trial.isWhole() {
			return trial
		}
		// Running out of bytes is no fault of the dialect's.
		reached := trial.end
		if trial.truncated && len(s.payload) < s.Header.Size+s.Header.PayloadLength {
			reached = len(s.payload) + 1
		}
		// A wrong slot size can stumble on for a few tags past early damage.
		const luck = 64
		if s.best == nil || reached > s.bestEnd+luck || reached > len(s.payload) && s.bestEnd <= len(s.payload) {
			s.best, s.bestEnd = d, reached
		}
	}
	return nil
}

func (s *streamSearch) try(d *dialect) *stream {
	if s.budget < 0 {
		return &stream{dialect: d, fatal: Problem{Message: "out of budget"}}
	}
	const setUpCost = 256
	s.spare = walk(s.ctx, s.payload, s.Header.Size, d, true, s.spare)
	s.budget -= s.spare.end + setUpCost
	return s.spare
}

// SandboxShows reports whether Build.Sandbox can be relied on when it is false. Only
// builds with pointer compression can have the sandbox, and its first versions
// changed nothing in a cache.
func (c *Cache) SandboxShows() bool { return !c.isCompressed() || !c.traits.InvisibleSandbox }
