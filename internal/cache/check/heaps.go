package check

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

const compileInProcess = "Compile each file in the kind of process that loads it: with bytenode's option electronMain for the main process " +
	"and its workers, and electronRenderer for preload scripts and pages."

// start is a snapshot that the target's processes start from.
type start struct {
	Snapshot
	checksum uint32
	role     snapshot.Role
	// isSpare marks V8's bare snapshot beside the embedder's own.
	isSpare bool
}

func (r runtime) startOf(b snapshot.Blob) start {
	s := start{checksum: b.Checksum, role: b.Role(), Snapshot: Snapshot{File: b.File, Architecture: b.Architecture(), Checksum: hex(b.Checksum)}}
	has := func(match func(runtimeBlob) bool) bool { return slices.ContainsFunc(r.blobs, match) }
	switch {
	case b.Contexts == 1 && has(func(o runtimeBlob) bool { return o.File == b.File && o.Contexts > 1 }):
		s.isSpare, s.UsedBy = true, "a process started without the built-in snapshot, as by node --no-node-snapshot"
	case s.role == snapshot.Bare:
		s.isSpare = has(func(o runtimeBlob) bool { return o.Role() == snapshot.Context })
		s.UsedBy = "V8 by itself, from which none of Electron's processes is known to start"
	case s.role == snapshot.BrowserContext:
		s.UsedBy = "Electron's main process, if its fuse for this file is set"
	case s.role == snapshot.Context && versions.LoadRulesOf(b.Version).ElectronHeapsDiffer:
		s.UsedBy = "renderers and preload scripts"
	case s.role == snapshot.Context:
		s.UsedBy = "renderers, preload scripts, ELECTRON_RUN_AS_NODE, and the main process unless it has a snapshot of its own"
	case has(func(o runtimeBlob) bool { return o.IsAppFile() }):
		s.UsedBy = "Electron's main process and its workers"
	default:
		s.UsedBy = "a normal start"
	}
	return s
}

// lacksMainSnapshot reports whether the target is an Electron whose main process
// has a heap of its own, which was not found.
func (j *judgement) lacksMainSnapshot() bool {
	has := func(role snapshot.Role) bool {
		return slices.ContainsFunc(j.target.starts, func(s start) bool { return s.role == role })
	}
	return j.target.isWholeApp && j.rules.ElectronHeapsDiffer && has(snapshot.Context) && !has(snapshot.Embedded)
}

func (j *judgement) readOnlyChecksum() {
	const name = "read_only_checksum"
	if _, ok := j.cache.Header.Field(name); !ok {
		j.add(name, NotChecked, "", "", "This V8 has none: it trusts that the read-only heap is the same.", "")
		return
	}
	own := j.cache.Header.ReadOnlyChecksum
	var matching, differing []start
	var spare *start
	for _, s := range j.target.starts {
		s.Matches = s.checksum == own
		if s.File != "" {
			j.Snapshots = append(j.Snapshots, s.Snapshot)
		}
		switch {
		case s.isSpare && s.Matches:
			spare = &s
		case s.isSpare:
		case s.Matches:
			matching = append(matching, s)
		default:
			differing = append(differing, s)
		}
	}
	switch {
	case len(matching)+len(differing) == 0:
		j.add(name, Unknown, hex(own), "", "The runtime's V8 is too old to have one.", "")
	case len(matching) > 0 && (len(differing) > 0 || j.lacksMainSnapshot()):
		j.add(name, Unknown, hex(own), hex(own),
			fmt.Sprintf("The app has several snapshots, and the cache was made for the one used by %s. Processes that start from another reject it, or crash.", matching[0].UsedBy),
			compileInProcess)
		j.decides()
	case len(matching) > 0:
		j.add(name, Pass, hex(own), hex(own), "", "")
	case j.lacksMainSnapshot():
		j.add(name, Unknown, hex(own), hex(differing[0].checksum),
			"Renderers and preload scripts reject the cache. The main process has a snapshot of its own, which was not found in the app's executable.", compileInProcess)
		j.decides()
	case spare != nil && spare.role == snapshot.Embedded:
		j.add(name, Fail, hex(own), hex(differing[0].checksum),
			"The cache was made by this runtime, but in "+spare.UsedBy+".", "Start the runtime in the same way when compiling and loading.")
	default:
		j.add(name, Fail, hex(own), hex(differing[0].checksum),
			"The cache was made with another read-only heap: by another build, for another platform or, in Electron, in another kind of process.", j.heapAdvice())
	}
}

func (j *judgement) heapAdvice() string {
	// Only Electron has both pointer compression and these loaders.
	if j.rules.ElectronHeapsDiffer && j.cache.Build.SlotSize == 4 {
		return recompile + " " + compileInProcess
	}
	return recompile
}
