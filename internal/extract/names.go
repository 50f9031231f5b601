package extract

import (
	"crypto/sha256"
	"fmt"
	"path"
	"runtime"
	"strings"
	"unicode"

	"github.com/jscls/jscls/internal/base/lazy"
)

// rules are what a file system asks of names.
type rules struct{ windows, ignoresCase bool }

var hostRules = rules{windows: runtime.GOOS == "windows", ignoresCase: runtime.GOOS == "windows" || runtime.GOOS == "darwin"}

var deviceName = lazy.Regexp(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// clean makes a hostile name a path below the folder, and changes no name that is fit for one.
func (r rules) clean(name string) string {
	const deepest = 64
	var parts []string
	for part := range strings.FieldsFuncSeq(name, func(char rune) bool { return char == '/' || char == '\\' }) {
		if part != "." {
			parts = append(parts, r.cleanPart(part))
		}
	}
	if len(parts) > deepest {
		parts = append(parts[:deepest-1], r.cleanPart(strings.Join(parts[deepest-1:], "_")))
	}
	if len(parts) == 0 {
		return "_"
	}
	return strings.Join(parts, "/")
}

func (r rules) cleanPart(part string) string {
	const longest, longestExtension = 240, 16
	part = strings.Map(func(char rune) rune {
		if unicode.IsControl(char) || r.windows && strings.ContainsRune(`<>:"|?*`, char) {
			return '_'
		}
		return char
	}, part)
	if len(part) > longest {
		extension := path.Ext(part)
		if len(extension) > longestExtension {
			extension = ""
		}
		sum := sha256.Sum256([]byte(part))
		part = fmt.Sprintf("%s-%x%s", strings.ToValidUTF8(part[:longest-2*longestExtension], ""), sum[:4], extension)
	}
	switch {
	case part == "..":
		return "__"
	case r.windows && deviceName().MatchString(part):
		part = "_" + part
	}
	if r.windows && strings.TrimRight(part, ". ") != part {
		part += "_"
	}
	return part
}

// A tree gives out paths so that no two files, and no file and folder, share one.
type tree struct {
	rules
	isFolder map[string]bool   // by key
	folders  map[string]string // the path of each folder that was asked for
	copies   map[string]int    // the last number given to a repeated path
}

func newTree(r rules) *tree {
	return &tree{r, map[string]bool{}, map[string]string{".": "."}, map[string]int{}}
}

func (t *tree) key(name string) string {
	if t.ignoresCase {
		return strings.ToLower(name)
	}
	return name
}

func (t *tree) hasFile(name string) bool {
	isFolder, taken := t.isFolder[t.key(name)]
	return taken && !isFolder
}

func (t *tree) has(name string) bool {
	_, taken := t.isFolder[t.key(name)]
	return taken
}

// file reserves a clean path, or the nearest to it that is free.
func (t *tree) file(name string) string {
	return t.reserve(path.Join(t.folder(path.Dir(name)), path.Base(name)), false)
}

func (t *tree) folder(name string) string {
	if _, known := t.folders[name]; !known {
		t.folders[name] = t.reserve(path.Join(t.folder(path.Dir(name)), path.Base(name)), true)
	}
	return t.folders[name]
}

// newFolder reserves a folder that nothing else lies in.
func (t *tree) newFolder(wanted string) string {
	name := wanted
	for copy := 2; t.folders[name] != "" || t.has(name); copy++ {
		name = fmt.Sprintf("%s-%d", wanted, copy)
	}
	t.folder(name)
	return name
}

func (t *tree) reserve(wanted string, isFolder bool) string {
	name, extension := wanted, path.Ext(wanted)
	for t.hasFile(name) || !isFolder && t.has(name) {
		t.copies[t.key(wanted)]++
		name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(wanted, extension), t.copies[t.key(wanted)]+1, extension)
	}
	t.isFolder[t.key(name)] = isFolder
	return name
}
