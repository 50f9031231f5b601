package readonly

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jscls/jscls/internal/cache/readonly/table"
	"github.com/jscls/jscls/internal/cache/snapshot"
)

// maxLevels is how far above a cache its app is looked for. A cache deep in
// Contents/Resources/app/node_modules is still within it.
const maxLevels = 12

// OpenRuntime reads the snapshots of the given runtime or, if none is given, of
// the one that the cache lies in or beside. The path is "" if there is none.
func OpenRuntime(given, cachePath string) (string, []snapshot.Blob, error) {
	if given != "" {
		blobs, err := snapshot.Open(given)
		if err != nil {
			return "", nil, fmt.Errorf("runtime: %w", err)
		}
		return snapshot.Locate(given), blobs, nil
	}
	if cachePath == "" {
		return "", nil, nil
	}
	path, err := filepath.Abs(cachePath)
	if err != nil {
		return "", nil, nil
	}
	// A single executable is both the container and the runtime.
	candidates := []string{path}
	for range maxLevels {
		for _, file := range candidates {
			if snapshot.IsExecutable(file) {
				if blobs, err := snapshot.Open(file); err == nil {
					return file, blobs, nil
				}
			}
		}
		dir := filepath.Dir(path)
		if dir == path {
			break
		}
		if len(snapshot.AppFiles(dir)) > 0 {
			if blobs, err := snapshot.Open(dir); err == nil {
				return dir, blobs, nil
			}
		}
		installed := filepath.Join(dir, snapshot.InstalledElectron)
		if _, err := os.Stat(installed); err == nil {
			if blobs, err := snapshot.Open(installed); err == nil {
				return installed, blobs, nil
			}
		}
		path, candidates = dir, []string{filepath.Join(dir, "node"), filepath.Join(dir, "node.exe")}
	}
	return "", nil, nil
}

func (r *resolver) runtime() (string, []snapshot.Blob, error) {
	if r.Runtime == "" && r.Packaged != nil && len(r.Packaged.Snapshots()) > 0 {
		r.names.IsPackaged = true
		return r.CachePath, r.Packaged.Snapshots(), nil
	}
	return OpenRuntime(r.Runtime, r.CachePath)
}

func (r *resolver) inExecutable(blobs []snapshot.Blob) []snapshot.Blob {
	if r.names.IsPackaged {
		return r.Packaged.InExecutable()
	}
	return snapshot.InAppExecutable(blobs)
}

// Fits reports whether the cache's references all lead to names in a snapshot.
// Before V8 11.8 that is the only sign of whether the snapshot is the cache's.
func Fits(q Query, blob snapshot.Blob) (bool, error) {
	found, err := newResolver(q).layoutsOf(blob)
	return len(found) > 0, err
}

func (r *resolver) fromRuntime(blobs []snapshot.Blob) bool {
	if r.HasChecksum && blobs[0].Version == r.V8 &&
		!slices.ContainsFunc(blobs, func(b snapshot.Blob) bool { return b.Checksum == r.Checksum }) {
		blobs = append(blobs, r.inExecutable(blobs)...)
	}
	var candidates []candidate
	reason := fmt.Sprintf("it has V8 %v, and the cache is from V8 %v", blobs[0].Version, r.V8)
	for _, b := range blobs {
		switch {
		case r.HasChecksum && b.HasChecksum && b.Checksum == r.Checksum,
			!r.HasChecksum && b.Version == r.V8 && b.Magic == r.Magic:
			found, err := r.layoutsOf(b)
			if err != nil {
				r.hint("The snapshot in %s cannot be read: %v.", b.File, err)
				return false
			}
			candidates = append(candidates, found...)
			reason = "the cache refers to places in its read-only heap where no name lies"
		case b.Version == r.V8 && r.HasChecksum:
			reason = fmt.Sprintf("none of its snapshots has the cache's read-only checksum, %08x", r.Checksum)
		case b.Version == r.V8:
			reason = "it is another build of the same V8"
		}
	}
	if len(candidates) == 0 {
		r.names.Mismatch = true
		r.hint("The runtime %s was not used: %s.", r.names.RuntimePath, reason)
		return false
	}
	r.names.Source = "runtime " + r.names.RuntimePath
	r.nameFrom(candidates)
	return true
}

// nameFrom takes the runtime's names. Without a checksum, a name is only
// inferred where another known build fits as well and has a different one.
func (r *resolver) nameFrom(runtime []candidate) {
	all := runtime
	if !r.HasChecksum && len(r.Refs) > 0 {
		rivals := r.knownBuilds()
		if len(rivals) > 1 && r.Keys != nil {
			rivals = withNamesAt(r.Keys(), rivals)
		}
		all = slices.Concat(runtime, rivals)
	}
	doubts := 0
	for _, ref := range r.Refs {
		if e, ok := agreed(runtime, ref); ok {
			_, certain := agreed(all, ref)
			r.set(ref, e, !certain)
			if !certain {
				doubts++
			}
		}
	}
	if doubts > 0 {
		r.hint("This V8 does not record which build made a cache, and another fits too: %d names hold only if this runtime made it.", doubts)
	}
	if left := r.open(); left > 0 {
		r.hint("%d of %d read-only references do not lead to one certain object in this runtime.", left, len(r.Refs))
	}
}

// layoutsOf returns the ways to read a snapshot that fit the cache.
func (r *resolver) layoutsOf(b snapshot.Blob) ([]candidate, error) {
	heap, err := b.Heap()
	switch {
	case err != nil || heap.SlotSize != r.SlotSize:
		return nil, err
	case r.HasChecksum:
		return []candidate{{layout: table.ObjectsAt(heap, r.addresses())}}, nil
	case !heap.Unplaced:
		return r.fitting([]candidate{{layout: table.Names(heap)}}), nil
	}
	var found []candidate
	for _, header := range r.pageHeaders() {
		placements := []candidate{{layout: table.Names(heap.Place(header, false))}}
		if r.is32Bit() {
			placements = append(placements, candidate{layout: table.Names(heap.Place(header, true))})
		}
		if found = append(found, r.fitting(placements)...); len(r.Refs) == 0 {
			break
		}
	}
	return found, nil
}

// pageHeaders returns the sizes that a page's header may have: the measured
// one, or else all that V8's fields and marking bitmap can come to.
func (r *resolver) pageHeaders() []uint32 {
	if header := r.family().PageHeader; header != 0 {
		return []uint32{header}
	}
	const minFields, maxFields, pageBits = 32, 384, 256 << 10 / 8
	var headers []uint32
	for _, bitmap := range []int{0, pageBits / r.SlotSize} {
		for fields := minFields; fields <= maxFields; fields += r.SlotSize {
			headers = append(headers, uint32(bitmap+fields))
		}
	}
	return headers
}
