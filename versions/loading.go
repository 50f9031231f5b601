package versions

import (
	_ "embed"
	"sync"
)

//go:embed data/loading.txt
var loadingFile string

// LoadRules are what one V8 version, and the Electron that has it, does before
// it accepts a cache.
type LoadRules struct {
	// ChecksSourceLast says that the source hash is compared after the rest of the header.
	ChecksSourceLast bool
	// SkipsChecksum says that the payload's checksum is not verified, and
	// SkipsZeroChecksum that it is not where the cache has none.
	SkipsChecksum, SkipsZeroChecksum bool
	// ElectronHeapsDiffer says that Electron's kinds of process can have different read-only heaps.
	ElectronHeapsDiffer bool
}

var loadingSpans = sync.OnceValue(func() map[string]span {
	spans := map[string]span{}
	for words := range dataLines(loadingFile) {
		spans[words[0]] = parseSpan(words[1])
	}
	return spans
})

// LoadRulesOf returns the rules of v.
func LoadRulesOf(v Version) LoadRules {
	holds := func(rule string) bool { return loadingSpans()[rule].distance(v) == 0 }
	return LoadRules{
		ChecksSourceLast:    holds("checks_source_last"),
		SkipsChecksum:       holds("skips_checksum"),
		SkipsZeroChecksum:   holds("skips_zero_checksum"),
		ElectronHeapsDiffer: holds("electron_heaps_differ"),
	}
}
