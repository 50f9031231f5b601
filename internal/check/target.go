package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/readonly"
	"github.com/jscls/jscls/internal/snapshot"
	"github.com/jscls/jscls/versions"
)

// target is what is known of the process that would load the cache.
type target struct {
	name  string
	magic uint32
	// version is how the target's V8 is shown, and sameVersion whether it gives
	// the cache's version hash.
	version     string
	sameVersion Status
	slotSize    int           // 0 if not known
	other       *decode.Cache // if the target is known by a cache that it wrote
	starts      []start
	// foreignHeap is set if the cache's read-only references cannot be the target's.
	foreignHeap bool
}

// start is a snapshot that the target's processes start from.
type start struct {
	Snapshot
	checksum uint32
	// isSpare marks V8's bare snapshot beside the embedder's own, in one executable.
	isSpare bool
	// runsAsNode marks the snapshot that an app uses only when it is run as Node.
	runsAsNode bool
}

// Runtime checks a cache against a Node executable, an Electron folder or a
// snapshot file. It fails if that cannot be read or holds no snapshot.
func Runtime(c *decode.Cache, path string) (*Result, error) {
	blobs, err := snapshot.Open(path)
	if err != nil {
		return nil, fmt.Errorf("runtime: %w", err)
	}
	// A snapshot file that was named by itself stands for one kind of process.
	if given, err := filepath.EvalSymlinks(path); err != nil || given != blobs[0].File {
		blobs = append(blobs, snapshot.InAppExecutable(blobs)...)
	}
	return judge(c, runtimeTarget(c, path, blobs)), nil
}

// Against checks a cache against the process that wrote another.
func Against(c, other *decode.Cache) *Result {
	t := &target{
		name: "the maker of the other cache, " + maker(other), magic: other.Header.Magic, version: versionOf(other),
		sameVersion: status(c.Header.VersionHash == other.Header.VersionHash), slotSize: other.Build.SlotSize, other: other,
	}
	if _, ok := other.Header.Field("read_only_checksum"); ok {
		t.starts = []start{{checksum: other.Header.ReadOnlyChecksum}}
	} else {
		ours, theirs := readonly.Makers(readonly.QueryFor(c)), readonly.Makers(readonly.QueryFor(other))
		t.foreignHeap = len(ours) > 0 && len(theirs) > 0 &&
			!slices.ContainsFunc(ours, func(build string) bool { return slices.Contains(theirs, build) })
	}
	return judge(c, t)
}

func runtimeTarget(c *decode.Cache, path string, blobs []snapshot.Blob) *target {
	// A folder can hold several runtimes; the cache is judged by its own, if any.
	nearest := slices.MaxFunc(blobs, func(a, b snapshot.Blob) int { return cmp.Compare(likeness(c, a), likeness(c, b)) })
	t := &target{version: nearest.Version.String() + nearest.Embedder, magic: nearest.Magic}
	t.name = fmt.Sprintf("%s, V8 %s", path, t.version)
	t.sameVersion = sameVersion(c, nearest)
	if heap, err := nearest.Heap(); err == nil {
		t.slotSize = heap.SlotSize
	}
	if c.Build.Is32Bit && t.slotSize == 8 {
		t.sameVersion, t.version = Fail, t.version+", 64-bit"
	}
	fits := false
	for _, b := range blobs {
		if b.Version != nearest.Version {
			continue
		}
		if b.HasChecksum {
			t.starts = append(t.starts, startOf(b, blobs))
		} else if ok, err := readonly.Fits(readonly.QueryFor(c), b); ok || err != nil {
			fits = true
		}
	}
	t.foreignHeap = !nearest.HasChecksum && !fits
	return t
}

func likeness(c *decode.Cache, b snapshot.Blob) (n int) {
	if b.Version == c.Build.Version {
		n += 2
	}
	if b.Magic == c.Header.Magic {
		n++
	}
	return n
}

func sameVersion(c *decode.Cache, b snapshot.Blob) Status {
	switch {
	case c.Build.Identified:
		return status(c.Build.Version == b.Version && (c.Build.Embedder == "" || c.Build.Embedder == b.Embedder))
	case b.HasChecksum && b.Checksum == c.Header.ReadOnlyChecksum:
		// An embedder string that is new to us hides the version.
		return Unknown
	}
	return Fail
}

func startOf(b snapshot.Blob, all []snapshot.Blob) start {
	s := start{checksum: b.Checksum, Snapshot: Snapshot{File: b.File, Checksum: hex(b.Checksum)}}
	s.isSpare = b.Contexts == 1 && slices.ContainsFunc(all, func(o snapshot.Blob) bool { return o.File == b.File && o.Contexts > 1 })
	isElectron := slices.ContainsFunc(all, func(o snapshot.Blob) bool { return o.IsAppFile() })
	switch name := strings.ToLower(filepath.Base(b.File)); {
	case s.isSpare:
		s.UsedBy = "a process started without the built-in snapshot, as by node --no-node-snapshot"
	case strings.HasPrefix(name, "snapshot_blob"):
		s.runsAsNode = true
		s.UsedBy = "Electron run as Node (ELECTRON_RUN_AS_NODE), unless the executable has a snapshot of its own"
	case strings.HasPrefix(name, "browser_"):
		s.UsedBy = "Electron's main process, if its fuse for this file is set"
	case strings.HasPrefix(name, "v8_context_snapshot"):
		s.UsedBy = "renderers and preload scripts, and Electron's main process unless it has a snapshot of its own"
	case isElectron:
		s.UsedBy = "Electron's processes that run Node: the main process, and run as Node"
	default:
		s.UsedBy = "a normal start"
	}
	return s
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
