package notes

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/jscls/jscls/internal/cache/load"
)

const (
	suffix       = ".notes.json"
	builtInsName = "jscls-built-ins"
)

// Path returns the notes file of a cache or container: beside it, or else in folder.
func Path(cachePath, folder string) string {
	if absolute, err := filepath.Abs(cachePath); err == nil {
		cachePath = absolute
	}
	if folder == "" {
		return cachePath + suffix
	}
	// Every Electron app has an app.asar, so the name alone would not do.
	return filepath.Join(folder, filepath.Base(cachePath)+"."+folderDigest(filepath.Dir(cachePath))+suffix)
}

func folderDigest(folder string) string {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	if runtime.GOOS == "windows" {
		folder = strings.ToLower(folder)
	}
	return digest([]byte(folder))[:8]
}

// builtInsPath returns the file that all caches of an app share. A container is an app; a loose
// cache belongs to the nearest folder with a package.json, and failing that to its own.
func builtInsPath(c *load.Cache, folder string) string {
	if c.Entry != "" {
		return Path(c.Path, folder)
	}
	own := filepath.Dir(Path(c.Path, ""))
	for at := own; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, "package.json")); err == nil {
			own = at
			break
		}
	}
	return Path(filepath.Join(own, builtInsName), folder)
}

// IsNotesName reports whether a path is named as notes files are.
func IsNotesName(path string) bool { return strings.HasSuffix(strings.ToLower(path), suffix) }
