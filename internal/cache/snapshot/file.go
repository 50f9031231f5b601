package snapshot

import (
	"os"
	"slices"
	"sync"
)

// maxRemembered bounds the files whose snapshots are kept. An app has up to four.
const maxRemembered = 8

type scannedFile struct {
	path  string
	info  os.FileInfo
	blobs func() ([]Blob, error)
}

// remembered spares each cache of an app a search through the same executable.
var remembered struct {
	sync.Mutex
	files []*scannedFile // the last used comes last
}

// ScanFile returns the snapshots in one file. It is read again only if it has changed.
func ScanFile(path string) ([]Blob, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file := remember(path, info)
	blobs, err := file.blobs()
	if err != nil {
		remembered.Lock()
		remembered.files = slices.DeleteFunc(remembered.files, func(f *scannedFile) bool { return f == file })
		remembered.Unlock()
	}
	return slices.Clone(blobs), err
}

func remember(path string, info os.FileInfo) *scannedFile {
	remembered.Lock()
	defer remembered.Unlock()
	file := &scannedFile{path, info, sync.OnceValues(func() ([]Blob, error) { return scanFile(path) })}
	if i := slices.IndexFunc(remembered.files, func(f *scannedFile) bool { return f.path == path }); i >= 0 {
		old := remembered.files[i]
		if os.SameFile(old.info, info) && old.info.Size() == info.Size() && old.info.ModTime().Equal(info.ModTime()) {
			file = old
		}
		remembered.files = slices.Delete(remembered.files, i, i+1)
	} else if len(remembered.files) == maxRemembered {
		remembered.files = slices.Delete(remembered.files, 0, 1)
	}
	remembered.files = append(remembered.files, file)
	return file
}

func scanFile(path string) ([]Blob, error) {
	f, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	blobs, err := Scan(f, size)
	for i := range blobs {
		blobs[i].File = path
	}
	return blobs, err
}
