package versions

import (
	"math/bits"
	"strconv"
	"sync"
)

// Identify names the V8 build behind a header's version hash.
//
// The hash folds the four version numbers, and from V8 15.1 or later the
// embedder string, into a state one at a time. Each step can be undone, so given
// all but the patch number, that number follows from a table.
func Identify(hash uint32) (Identity, bool) {
	for _, branch := range releaseData().branches {
		search := hashSearch{hash: hash, first: branch, lastBuild: branch.Build, lastPatch: tableSize - 1, nodePatchLevels: 200}
		if identity, ok := search.run(); ok {
			return identity, true
		}
	}
	for _, branch := range releaseData().branches {
		if identity, ok := identifyOffshoot(hash, branch); ok {
			return identity, true
		}
	}
	// There are only 2^32 hashes, so wider bounds would name more builds that never existed.
	for _, withNode := range []bool{false, true} {
		for milestone := 50; milestone < 200; milestone++ {
			search := hashSearch{hash: hash, first: Version{Major: milestone / 10, Minor: milestone % 10}, lastBuild: 550, lastPatch: 99}
			if milestone >= firstEmbedderMilestone {
				search.lastBuild, search.lastPatch = 300, 160
			}
			if withNode {
				if milestone < firstEmbedderMilestone || milestone >= 180 {
					continue
				}
				search.nodePatchLevels, search.lastPatch = 24, 99
			}
			if identity, ok := search.run(); ok {
				return identity, true
			}
		}
	}
	return Identity{}, false
}

// identifyOffshoot tries the branches that Chromium cuts from a release branch
// for one urgent fix. Their build number has a prefix: 15.0.1240245 is from 15.0.245.
func identifyOffshoot(hash uint32, branch Version) (Identity, bool) {
	const step, lastPrefix, lastPatch = 10_000, 400, 9
	if branch.milestone() <= lastPatchFirstMilestone {
		return Identity{}, false
	}
	search := hashSearch{hash: hash, first: branch, lastBuild: lastPrefix*step + branch.Build, lastPatch: lastPatch, buildStep: step}
	return search.run()
}

// Where a change to the hash is known only to lie between two versions, the
// versions between are tried both ways.
const (
	lastPatchFirstMilestone  = 121
	firstMajorFirstMilestone = 121
	firstEmbedderMilestone   = 151 // also the first that may hash numbers with rapidhash
	lastPlainMilestone       = 155
)

// A hashSearch tries the builds of one minor from first.Build to lastBuild.
type hashSearch struct {
	hash                 uint32
	first                Version
	lastBuild, lastPatch int
	nodePatchLevels      int // how many of "-node.0", "-node.1", ... to try
	buildStep            int // 0 means 1; only for the hash that begins with the major
}

func (s hashSearch) run() (Identity, bool) {
	milestone := s.first.milestone()
	embedders := []string{""}
	if milestone >= firstEmbedderMilestone {
		embedders = append(embedders, "-electron.0", "-rusty")
		for level := range s.nodePatchLevels {
			embedders = append(embedders, "-node."+strconv.Itoa(level))
		}
	}
	for _, m := range mixers() {
		if m.isRapid && milestone < firstEmbedderMilestone || !m.isRapid && !m.is32Bit && milestone > lastPlainMilestone {
			continue
		}
		if milestone <= lastPatchFirstMilestone {
			if v, ok := s.patchFirst(m); ok {
				return Identity{Version: v, Is32Bit: m.is32Bit}, true
			}
		}
		if milestone < firstMajorFirstMilestone {
			continue
		}
		for i, embedder := range embedders {
			// Node and Deno had no 32-bit builds left when the string joined the hash.
			if m.is32Bit && i > 1 {
				break
			}
			if v, ok := s.majorFirst(m, embedder); ok {
				return Identity{Version: v, Is32Bit: m.is32Bit, Embedder: embedder}, true
			}
		}
	}
	return Identity{}, false
}

func (s hashSearch) patchFirst(m *mixer) (Version, bool) {
	v := s.first
	state := m.unmix(m.unmix(s.hash)^m.keys[v.Major]) ^ m.keys[v.Minor]
	state = m.unmix(state)
	for ; v.Build <= s.lastBuild; v.Build++ {
		if patch, ok := m.number(m.unmix(state ^ m.keys[v.Build])); ok && patch <= s.lastPatch {
			v.Patch = patch
			return v, true
		}
	}
	return v, false
}

func (s hashSearch) majorFirst(m *mixer, embedder string) (Version, bool) {
	v := s.first
	end := m.unmix(s.hash)
	for i := len(embedder) - 1; i >= 0; i-- {
		end = m.unmix(end ^ m.key(uint32(embedder[i])))
	}
	start := m.mix(m.mix(m.keys[v.Major]) ^ m.keys[v.Minor])
	for ; v.Build <= s.lastBuild; v.Build += max(s.buildStep, 1) {
		if patch, ok := m.number(end ^ m.mix(start^m.keyOf(v.Build))); ok && patch <= s.lastPatch {
			v.Patch = patch
			return v, true
		}
	}
	return v, false
}

// tableSize is above any number in a version, but for an offshoot's build number.
const tableSize = 640

// A mixer is one form of V8's hash_combine, whose step is state = mix(state ^ key).
// The 64-bit form's low half depends on no high bits of the state, so 32 bits do for both.
type mixer struct {
	is32Bit, isRapid bool
	keys             [tableSize]uint32 // by version number
	numbers          [1 << 12]uint16   // keys inverted: number + 1, by open addressing
}

var mixers = sync.OnceValue(func() []*mixer {
	all := []*mixer{{}, {isRapid: true}, {is32Bit: true}}
	for _, m := range all {
		for n := range m.keys {
			m.keys[n] = m.hashedKey(n)
			slot := m.keys[n]
			for m.numbers[slot%uint32(len(m.numbers))] != 0 {
				slot++
			}
			m.numbers[slot%uint32(len(m.numbers))] = uint16(n + 1)
		}
	}
	return all
})

func (m *mixer) keyOf(n int) uint32 {
	if n < tableSize {
		return m.keys[n]
	}
	return m.hashedKey(n)
}

func (m *mixer) hashedKey(n int) uint32 {
	if m.isRapid {
		return m.key(rapidHash(uint32(n)))
	}
	return m.key(wangHash(uint32(n)))
}

// number returns the version number that has a key.
func (m *mixer) number(key uint32) (int, bool) {
	for slot := key; ; slot++ {
		n := int(m.numbers[slot%uint32(len(m.numbers))]) - 1
		if n < 0 || m.keys[n] == key {
			return n, n >= 0
		}
	}
}

const (
	murmur64        = 0xc6a4a7935bd1e995
	murmur64Low     = murmur64 & 0xffffffff
	murmur64Inverse = 0xe59b19bd // of murmur64Low, modulo 2^32
	murmur32Addend  = 0xe6546b64
	inverseOfFive   = 0xcccccccd
)

func (m *mixer) key(hash uint32) uint32 {
	if m.is32Bit {
		return bits.RotateLeft32(hash*0xcc9e2d51, -15) * 0x1b873593
	}
	wide := uint64(hash) * murmur64
	return uint32((wide ^ wide>>47) * murmur64)
}

func (m *mixer) mix(state uint32) uint32 {
	if m.is32Bit {
		return bits.RotateLeft32(state, -13)*5 + murmur32Addend
	}
	return state * murmur64Low
}

func (m *mixer) unmix(state uint32) uint32 {
	if m.is32Bit {
		return bits.RotateLeft32((state-murmur32Addend)*inverseOfFive, 13)
	}
	return state * murmur64Inverse
}

// wangHash is Thomas Wang's 32-bit mix, with which V8 hashes an int.
func wangHash(n uint32) uint32 {
	n = ^n + n<<15
	n ^= n >> 12
	n += n << 2
	n ^= n >> 4
	n *= 2057
	return n ^ n>>16
}

// rapidHash took wangHash's place in 64-bit builds.
func rapidHash(n uint32) uint32 {
	high, low := bits.Mul64(uint64(n)^0x2d358dccaa6c78a5, uint64(n)^0x8bb84b93962eacc9)
	return uint32(high ^ low)
}
