package container

import (
	"os"
	"slices"
	"sync"
)

// recent has the last packages that were opened. One command asks for a file's caches, its
// other files and its notes in turn, and a solid archive is to be decompressed once for all that.
var recent struct {
	sync.Mutex
	packages []openedPackage
}

type openedPackage struct {
	disk *diskFile
	file *File
}

func recall(disk *diskFile) *File {
	recent.Lock()
	defer recent.Unlock()
	for _, p := range recent.packages {
		if p.disk.path == disk.path && isUnchanged(p.disk.info, disk.info) {
			return p.file
		}
	}
	return nil
}

func remember(disk *diskFile, file *File) {
	const kept = 2 // diff has two
	recent.Lock()
	defer recent.Unlock()
	recent.packages = slices.Insert(recent.packages[:min(len(recent.packages), kept-1)], 0, openedPackage{disk, file})
}

func isUnchanged(before, now os.FileInfo) bool {
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}
