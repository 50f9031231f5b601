package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/readonly"
	"github.com/jscls/jscls/versions"
)

// A Target is a process that would load caches. It may be asked from several goroutines.
type Target interface {
	Check(*load.Cache) *Result
}

// target is what is known of that process, as it bears on one cache.
type target struct {
	name     string
	isAbsent bool // nothing is known
	magic    uint32
	// version is how the target's V8 is shown, and sameVersion whether it gives
	// the cache's version hash.
	version     string
	sameVersion Status
	slotSize    int           // 0 if not known
	other       *decode.Cache // if the target is known by a cache that it wrote
	kind        kind          // of that cache
	starts      []start
	// isWholeApp says that starts are from an app's folder, and not one chosen file.
	isWholeApp bool
	// foreignHeap is set if the cache's read-only references cannot be the target's.
	foreignHeap bool
	// misfit, if set, says that the target is one half of an app whose other half will not do.
	misfit string
}

type absent struct{}

// NoRuntime is the target when none is known. It leaves what the file alone can show.
func NoRuntime() Target { return absent{} }

func (absent) Check(c *load.Cache) *Result { return judge(c, &target{isAbsent: true}) }

type writer struct {
	cache  *decode.Cache
	name   string
	kind   kind
	builds []string
}

// MakerOf returns the process that wrote a cache.
func MakerOf(other *decode.Cache) Target {
	return writer{other, "the maker of the other cache, " + maker(other), kindOf(other), readonly.Makers(readonly.QueryFor(other))}
}

func (w writer) Check(c *load.Cache) *Result {
	other := w.cache
	t := &target{
		name: w.name, magic: other.Header.Magic, version: versionOf(other), other: other, kind: w.kind,
		sameVersion: status(c.Header.VersionHash == other.Header.VersionHash), slotSize: other.Build.SlotSize,
	}
	if _, ok := other.Header.Field("read_only_checksum"); ok {
		t.starts = []start{{checksum: other.Header.ReadOnlyChecksum}}
	} else {
		ours := readonly.Makers(readonly.QueryFor(c.Cache))
		t.foreignHeap = len(ours) > 0 && len(w.builds) > 0 &&
			!slices.ContainsFunc(ours, func(build string) bool { return slices.Contains(w.builds, build) })
	}
	return judge(c, t)
}

func versionOf(c *decode.Cache) string {
	switch {
	case !c.Build.Identified:
		return "hash " + hex(c.Header.VersionHash)
	case c.Build.Is32Bit:
		return c.Build.Version.String() + c.Build.Embedder + ", 32-bit"
	}
	return c.Build.Version.String() + c.Build.Embedder
}

// maker names the build behind a cache as closely as its header allows.
func maker(c *decode.Cache) string {
	if !c.Build.Identified {
		return "an unknown V8, with version " + versionOf(c)
	}
	v8 := "V8 " + versionOf(c)
	if builds := readonly.Makers(readonly.QueryFor(c)); len(builds) > 0 {
		return fmt.Sprintf("%s, as in %s", v8, readonly.Summary(builds))
	}
	if releases := releasesOf(c.Build.Identity, c.Build.SlotSize); releases != "" {
		return v8 + ", as in " + releases
	}
	return v8
}

// releasesOf goes by the slot size: Electron compresses pointers and Node does not.
func releasesOf(id versions.Identity, slotSize int) string {
	node, electron := id.Releases()
	var products []string
	if len(node) > 0 && (slotSize == 8 || id.Is32Bit) {
		products = append(products, "Node "+strings.Join(node, ", "))
	}
	if len(electron) > 0 && (slotSize == 4 || len(products) == 0) {
		products = append(products, "Electron "+strings.Join(electron, ", "))
	}
	return strings.Join(products, " or ")
}
