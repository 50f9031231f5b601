package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/readonly"
	"github.com/jscls/jscls/internal/cache/snapshot"
)

// A runtime is the snapshots of a Node executable, an Electron folder or a snapshot file.
type runtime struct {
	path       string
	blobs      []runtimeBlob
	isWholeApp bool
}

type runtimeBlob struct {
	snapshot.Blob
	slotSize int // 0 if not known
}

// OpenRuntime reads a runtime once, for any number of caches. It fails if that
// cannot be read or holds no snapshot.
func OpenRuntime(path string) (Target, error) {
	blobs, err := snapshot.Open(path)
	if err != nil {
		return nil, fmt.Errorf("runtime: %w", err)
	}
	// A snapshot file that was named by itself stands for one kind of process.
	given, err := filepath.EvalSymlinks(path)
	isWholeApp := err != nil || given != blobs[0].File
	if isWholeApp {
		blobs = append(blobs, snapshot.InAppExecutable(blobs)...)
	}
	return runtimeOf(path, blobs, isWholeApp), nil
}

// RuntimeOf is the runtime that named a cache's built-ins, or failed to.
func RuntimeOf(c *load.Cache) (Target, error) {
	if packaged := c.Stored.Runtime; c.Names.IsPackaged {
		return runtimeOf(c.Path, slices.Concat(packaged.Snapshots(), packaged.InExecutable()), true), nil
	}
	return OpenRuntime(c.Names.RuntimePath)
}

// Runtime checks one cache against a runtime.
func Runtime(c *decode.Cache, path string) (*Result, error) {
	r, err := OpenRuntime(path)
	if err != nil {
		return nil, err
	}
	return r.Check(&load.Cache{Cache: c}), nil
}

func runtimeOf(path string, blobs []snapshot.Blob, isWholeApp bool) runtime {
	r := runtime{path: path, isWholeApp: isWholeApp}
	for _, b := range blobs {
		blob := runtimeBlob{Blob: b}
		if heap, err := b.Heap(); err == nil {
			blob.slotSize = heap.SlotSize
		}
		r.blobs = append(r.blobs, blob)
	}
	return r
}

// Check judges each half of a universal macOS app by itself, since a machine runs one.
func (r runtime) Check(c *load.Cache) *Result {
	architectures := r.architectures()
	if len(architectures) < 2 {
		return judge(c, r.target(c.Cache))
	}
	var fitting, others []string
	var snapshots []Snapshot
	var best *target
	for _, architecture := range architectures {
		t := r.half(architecture).target(c.Cache)
		result := judge(c, t)
		for _, s := range result.Snapshots {
			if !slices.Contains(snapshots, s) {
				snapshots = append(snapshots, s)
			}
		}
		if result.Verdict == Rejected || t.foreignHeap {
			others, best = append(others, architecture), cmp.Or(best, t)
		} else {
			fitting, best = append(fitting, architecture), t
		}
	}
	if len(fitting) > 0 && len(others) > 0 {
		best.misfit = fmt.Sprintf("The app is universal, and the cache fits only its %s half: it will not load on %s.",
			strings.Join(fitting, " and "), strings.Join(others, " or "))
	}
	result := judge(c, best)
	result.Snapshots, result.Architectures = snapshots, fitting
	return result
}

func (r runtime) architectures() (names []string) {
	for _, b := range r.blobs {
		if name := b.Architecture(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (r runtime) half(architecture string) runtime {
	r.blobs = slices.DeleteFunc(slices.Clone(r.blobs), func(b runtimeBlob) bool {
		return b.Architecture() != "" && b.Architecture() != architecture
	})
	return r
}

func (r runtime) target(c *decode.Cache) *target {
	// A folder can hold several runtimes; the cache is judged by its own, if any.
	nearest := slices.MaxFunc(r.blobs, func(a, b runtimeBlob) int { return cmp.Compare(likeness(c, a.Blob), likeness(c, b.Blob)) })
	t := &target{version: nearest.Version.String() + nearest.Embedder, magic: nearest.Magic, slotSize: nearest.slotSize, isWholeApp: r.isWholeApp}
	t.name = fmt.Sprintf("%s, V8 %s", r.path, t.version)
	t.sameVersion = sameVersion(c, nearest.Blob)
	if c.Build.Is32Bit && t.slotSize == 8 {
		t.sameVersion, t.version = Fail, t.version+", 64-bit"
	}
	fits := false
	for _, b := range r.blobs {
		switch {
		case b.Version != nearest.Version:
		case b.HasChecksum:
			t.starts = append(t.starts, r.startOf(b.Blob))
		case !fits:
			ok, err := readonly.Fits(readonly.QueryFor(c), b.Blob)
			fits = ok || err != nil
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
