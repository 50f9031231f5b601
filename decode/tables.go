package decode

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/versions"
)

// memo keeps what is worked out from the versions' data, for all the caches of an app.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, compute())
	}
	return value.(V)
}

type layoutKey struct {
	typeName string
	target   versions.Target
	all      bool
}

type tagSetKey struct {
	minor    versions.Version
	reserved bool
}

var (
	preparedLayouts memo[layoutKey, []*layout]
	preparedOpcodes memo[*versions.Profile, []Opcode]
	knownTagSets    memo[tagSetKey, []versions.ReservationTagSet]
	knownTraits     memo[versions.Version, versions.Traits]
)

type identification struct {
	hash     uint32
	identity versions.Identity
	ok       bool
}

// lastBuild is only the last, since a folder of damaged files could have any number of hashes.
var lastBuild atomic.Pointer[identification]

func identifyBuild(hash uint32) (versions.Identity, bool) {
	last := lastBuild.Load()
	if last == nil || last.hash != hash {
		last = &identification{hash: hash}
		last.identity, last.ok = versions.Identify(hash)
		lastBuild.Store(last)
	}
	return last.identity, last.ok
}

func minorOf(v versions.Version) versions.Version {
	return versions.Version{Major: v.Major, Minor: v.Minor}
}

func traitsOf(v versions.Version) versions.Traits {
	return knownTraits.get(minorOf(v), func() versions.Traits { return versions.TraitsOf(v) })
}

func opcodesOf(p *versions.Profile) []Opcode {
	return preparedOpcodes.get(p, func() []Opcode { return prepareOpcodes(p.Opcodes, p.Version) })
}

// layoutsOf is versions.Layouts, prepared. Those after the first are seldom needed.
func layoutsOf(typeName string, target versions.Target) iter.Seq[*layout] {
	target.Version = minorOf(target.Version)
	get := func(all bool) []*layout {
		return preparedLayouts.get(layoutKey{typeName, target, all}, func() (prepared []*layout) {
			for definition := range versions.Layouts(typeName, target) {
				if prepared = append(prepared, prepare(definition, target.SlotSize)); !all {
					break
				}
			}
			return prepared
		})
	}
	return func(yield func(*layout) bool) {
		if first := get(false); len(first) == 0 || !yield(first[0]) {
			return
		}
		for _, l := range get(true)[1:] {
			if !yield(l) {
				return
			}
		}
	}
}
