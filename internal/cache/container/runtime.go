package container

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/cache/archive"
	"github.com/jscls/jscls/internal/cache/snapshot"
)

// A runtimeFile finds the snapshots in one file. One that cannot be read has none.
type runtimeFile func() []snapshot.Blob

func storedFile(name string, content region) runtimeFile {
	return func() (blobs []snapshot.Blob) {
		_ = withOpen(content, func(content region) error {
			blobs, _ = snapshot.Scan(content.reader(), content.size)
			return nil
		})
		for i := range blobs {
			blobs[i].File = name
		}
		return blobs
	}
}

// lateFile unpacks a member that was passed over, if it is needed after all.
func (s *scan) lateFile(format archive.Format, whole region, index int) runtimeFile {
	outerSize := s.outerSize
	return func() (blobs []snapshot.Blob) {
		_ = withOpen(whole, func(whole region) error {
			again := newScan("")
			again.outerSize = outerSize
			defer again.discardSpools()
			listed, _ := format.List(whole.reader(), again.expand)
			members := make([]packedFile, len(listed))
			for i, m := range listed {
				members[i] = packedFile{Member: m, isWanted: i == index}
			}
			if again.unpack(members); index < len(members) && members[index].err == nil {
				content := members[index].content
				blobs, _ = snapshot.Scan(content.reader(), content.size)
			}
			return nil
		})
		return blobs
	}
}

func newRuntime(snapshots []runtimeFile, executable runtimeFile) *snapshot.Packaged {
	if executable == nil {
		executable = func() []snapshot.Blob { return nil }
	}
	return &snapshot.Packaged{InExecutable: sync.OnceValue(executable), Snapshots: sync.OnceValue(func() (blobs []snapshot.Blob) {
		for _, file := range snapshots {
			blobs = append(blobs, file()...)
		}
		return slices.Clip(blobs)
	})}
}

// attachOwnRuntime is for an executable that is the runtime of the caches in it. One on disk is found by its path.
func (s *scan) attachOwnRuntime(whole region) {
	if _, isOnDisk := whole.source.(*diskFile); isOnDisk && s.nesting == 0 {
		return
	}
	own := newRuntime([]runtimeFile{storedFile(s.nameInOuter, whole)}, nil)
	for i := range s.file.Entries {
		s.file.Entries[i].Runtime = own
	}
}

// attachRuntimes gives each cache the runtime in the nearest folder above it.
func (s *scan) attachRuntimes(members []packedFile, apps layout, late func(index int) runtimeFile) {
	const mostFiles = 8
	files := map[string][]runtimeFile{}
	for _, m := range members {
		folder, base := path.Dir(m.Name), path.Base(m.Name)
		switch own, _, isInApp := apps.runtimeFolder(m.Name); {
		case isSnapshotName(base) && isInApp:
			folder = own
		case base == "node" || base == "node.exe":
			folder = path.Clean(strings.TrimSuffix(folder, "bin"))
		case !isSnapshotName(base):
			continue
		}
		if m.Mode.IsRegular() && m.content.size > 0 && len(files[folder]) < mostFiles {
			files[folder] = append(files[folder], storedFile(m.Name, m.content))
		}
	}
	runtimes := map[string]*snapshot.Packaged{}
	for folder, snapshots := range files {
		var executable runtimeFile
		if i, ok := apps.executables[folder]; ok && i >= 0 && members[i].content.size > 0 {
			executable = storedFile(members[i].Name, members[i].content)
		} else if ok && i >= 0 {
			executable = late(i)
		}
		runtimes[folder] = newRuntime(snapshots, executable)
	}
	for i := range s.file.Entries {
		e := &s.file.Entries[i]
		for folder := e.Name; e.Runtime == nil && len(runtimes) > 0 && folder != path.Dir(folder); {
			folder = path.Dir(folder)
			e.Runtime = runtimes[folder]
		}
	}
}
