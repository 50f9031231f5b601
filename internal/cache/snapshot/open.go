package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoSnapshot is returned for a readable file or folder without a snapshot.
var ErrNoSnapshot = errors.New("holds no V8 snapshot")

// appFileNames are the snapshot files that Chromium and Electron ship.
var appFileNames = []string{
	"snapshot_blob.bin",
	"v8_context_snapshot.bin",
	"v8_context_snapshot.x86_64.bin",
	"v8_context_snapshot.arm64.bin",
	"browser_v8_context_snapshot.bin",
	"browser_v8_context_snapshot.x86_64.bin",
	"browser_v8_context_snapshot.arm64.bin",
}

// Locate returns the path of a runtime as a user named it: a bare name that is
// no file here, such as "node", is looked for on the PATH.
func Locate(name string) string {
	if _, err := os.Stat(name); err != nil && filepath.Base(name) == name {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return name
}

// Open returns the snapshots of a runtime: a snapshot file, an executable or its
// name on the PATH, the folder or macOS bundle of an app, a folder that holds
// such a bundle, or Electron's npm package.
func Open(path string) ([]Blob, error) {
	real, err := filepath.EvalSymlinks(Locate(path))
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(real)
	if err != nil {
		return nil, err
	}
	var blobs []Blob
	switch {
	case info.IsDir():
		blobs, err = scanAll(runtimeFiles(real), true)
	case filepath.Base(real) == "cli.js": // what npm links "electron" to
		blobs, err = scanAll(runtimeFiles(filepath.Dir(real)), true)
	default:
		blobs, err = scanAll([]string{real}, true)
	}
	if len(blobs) > 0 {
		return blobs, nil
	}
	if err == nil {
		err = ErrNoSnapshot
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

// InstalledElectron is where npm unpacks Electron, from a project's folder.
const InstalledElectron = "node_modules/electron/dist"

// runtimeFiles returns the files of the runtime in a folder that a user named.
func runtimeFiles(dir string) []string {
	for _, inner := range []string{".", InstalledElectron, "dist"} {
		inner = filepath.Join(dir, inner)
		files := append(AppFiles(inner), existing(inner, "node", "node.exe", "bin/node", "bin/node.exe")...)
		if len(files) == 0 {
			for _, bundle := range glob(inner, "*.[aA][pP][pP]") {
				files = append(files, AppFiles(bundle)...)
			}
		}
		if len(files) > 0 {
			return files
		}
	}
	return nil
}

// scanAll also returns the first error, which matters if nothing was found.
func scanAll(files []string, followLaunchers bool) (blobs []Blob, first error) {
	for _, file := range files {
		found, err := ScanFile(file)
		if followLaunchers && err == nil && IsExecutable(file) {
			// An app may have one snapshot inside its executable and others beside it.
			more, _ := scanAll(companions(file, len(found) == 0), false)
			found = append(found, more...)
		}
		for _, b := range found {
			if !slices.ContainsFunc(blobs, func(o Blob) bool { return o.File == b.File && o.Offset == b.Offset }) {
				blobs = append(blobs, b)
			}
		}
		if first == nil {
			first = err
		}
	}
	return blobs, first
}

// openRegular looks before it opens, because opening a FIFO blocks.
func openRegular(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errors.New("not a regular file")
	}
	f, err := os.Open(path)
	return f, info.Size(), err
}

// IsExecutable reports whether a file begins as ELF, PE or Mach-O files do.
func IsExecutable(path string) bool {
	f, _, err := openRegular(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	var head [4]byte
	if _, err := f.ReadAt(head[:], 0); err != nil {
		return false
	}
	return slices.ContainsFunc([]string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"},
		func(magic string) bool { return strings.HasPrefix(string(head[:]), magic) })
}

// companions returns where an executable's V8 keeps its snapshots, if not inside it.
func companions(executable string, isLauncher bool) []string {
	dir := filepath.Dir(executable)
	files := AppFiles(dir)
	if filepath.Base(dir) == "MacOS" {
		files = append(files, AppFiles(filepath.Dir(dir))...)
	}
	if isLauncher && len(files) == 0 {
		for _, pattern := range []string{"lib/libnode.*", "lib64/libnode.*", "lib/*-linux-*/libnode.*"} {
			if found := glob(filepath.Dir(dir), pattern); len(found) > 0 {
				return found[len(found)-1:] // the others are links to it
			}
		}
		return existing(dir, "libnode.dll", "node.dll")
	}
	return files
}

// AppFiles returns the snapshot files of the app whose folder, macOS bundle or
// Contents folder is dir.
func AppFiles(dir string) []string {
	files := existing(dir, appFileNames...)
	for _, frameworks := range []string{"Frameworks", "Contents/Frameworks"} {
		frameworks = filepath.Join(dir, frameworks)
		for _, framework := range glob(frameworks, "*.framework") {
			// Resources is a link, which unpacking on Windows loses.
			for _, resources := range []string{"Resources", "Versions/A/Resources"} {
				if found := existing(filepath.Join(framework, resources), appFileNames...); len(found) > 0 {
					files = append(files, found...)
					break
				}
			}
		}
	}
	return files
}

func existing(dir string, names ...string) []string {
	var files []string
	for _, name := range names {
		file := filepath.Join(dir, name)
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			files = append(files, file)
		}
	}
	return files
}

// glob keeps dir out of the pattern, since a folder's name may hold brackets.
func glob(dir, pattern string) []string {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil
	}
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are constant and valid
	for i, m := range matches {
		matches[i] = filepath.Join(dir, m)
	}
	return matches
}

// InAppExecutable returns the snapshots inside the executable of the app that
// blobs came from. Newer Electrons keep Node's there. It costs a read of a very
// large file, so Open leaves it out.
func InAppExecutable(blobs []Blob) []Blob {
	if slices.ContainsFunc(blobs, func(b Blob) bool { return !b.IsAppFile() }) || len(blobs) == 0 {
		return nil
	}
	dir := filepath.Dir(blobs[0].File)
	if filepath.Base(dir) == "Resources" {
		dir = filepath.Dir(dir) // a macOS framework
	}
	var largest string
	var size int64
	for _, file := range glob(dir, "*") {
		if info, err := os.Stat(file); err == nil && info.Size() > size && IsExecutable(file) {
			largest, size = file, info.Size()
		}
	}
	found, _ := ScanFile(largest) // an app need not have one
	return found
}

// IsAppFile reports whether the blob is one of an app's snapshot files.
func (b *Blob) IsAppFile() bool {
	return slices.Contains(appFileNames, strings.ToLower(filepath.Base(b.File)))
}

// Architecture returns "x64" or "arm64" for a snapshot whose file is named after
// one, as on macOS, where a universal app has both. It is "" for the others.
func (b *Blob) Architecture() string {
	switch name := strings.ToLower(filepath.Base(b.File)); {
	case strings.HasSuffix(name, ".x86_64.bin"):
		return "x64"
	case strings.HasSuffix(name, ".arm64.bin"):
		return "arm64"
	}
	return ""
}

// Role says which of a runtime's snapshots a blob is.
type Role uint8

// The roles.
const (
	Embedded       Role = iota // in an executable, or in a file that was renamed
	Bare                       // snapshot_blob.bin: V8's own, without Blink's contexts
	Context                    // v8_context_snapshot.bin
	BrowserContext             // browser_v8_context_snapshot.bin, for the main process if a fuse says so
)

// Role tells the blob's role from the name of its file.
func (b *Blob) Role() Role {
	switch name := strings.ToLower(filepath.Base(b.File)); {
	case strings.HasPrefix(name, "snapshot_blob"):
		return Bare
	case strings.HasPrefix(name, "browser_v8_context_snapshot"):
		return BrowserContext
	case strings.HasPrefix(name, "v8_context_snapshot"):
		return Context
	}
	return Embedded
}

// Packaged is the Electron, NW.js or Node that is shipped in one package with a cache.
type Packaged struct {
	// Snapshots returns those of its snapshot files, or of its executable if it has none.
	Snapshots func() []Blob
	// InExecutable returns the further ones in its executable, which may have to be decompressed for that.
	InExecutable func() []Blob
}
