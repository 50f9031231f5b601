package packages

import (
	"cmp"
	"encoding/json"
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// File is a file that may be part of an installed package.
type File struct {
	Path string // with slashes, and with node_modules/ in it
	Size int64
	Read func() ([]byte, error)
}

// Source is some installed packages, as references. It reads them when they are first needed, parses only
// those that a program may hold, and can be used from several goroutines.
type Source struct {
	from     string
	packages func() []*installed
}

// installed is one package's folder.
type installed struct {
	folder, name, version string
	entries               []string
	dependencies          []string
	files                 []File

	words   func() [][]uint32 // for each file
	release func() *release
}

// NewSource returns the packages among some files. from is FromApp or FromFolder.
func NewSource(from string, list func() []File) *Source {
	return &Source{from, sync.OnceValue(func() []*installed { return findInstalled(from, list()) })}
}

// maxFileSize leaves out compilers and the like, which no app bundles and which take seconds to parse.
const maxFileSize = 2 << 20

var notShipped = lazy.Regexp(`^(spec|examples?|benchmarks?|docs?|coverage)/|(^|/)(tests?|__tests__|\.[^/]+)/|` +
	`[.-](min|test|spec|umd)\.[cm]?js$|(^|/)(\.[^/]*|tsconfig[^/]*|package-lock\.json)$`)

func isCode(name string, size int64) bool {
	return (parse.IsScriptName(name) || path.Ext(name) == ".json") && size <= maxFileSize
}

func findInstalled(from string, files []File) (found []*installed) {
	byFolder := map[string]*installed{}
	for _, f := range files {
		folder, _, rest := bundle.SplitPackagePath(f.Path)
		if folder == "" || !isCode(rest, f.Size) {
			continue
		}
		if byFolder[folder] == nil {
			byFolder[folder] = &installed{folder: folder}
		}
		p := byFolder[folder]
		if rest == "package.json" {
			p.readManifest(f)
		}
		p.files = append(p.files, f)
	}
	seen := map[[2]string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		p := byFolder[folder]
		if p.name == "" || p.version == "" || seen[[2]string{p.name, p.version}] {
			continue
		}
		seen[[2]string{p.name, p.version}] = true
		p.files = slices.DeleteFunc(p.files, func(f File) bool {
			rest := f.Path[len(folder)+1:]
			return !slices.Contains(p.entries, rest) && notShipped().MatchString(rest)
		})
		slices.SortFunc(p.files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
		p.words = sync.OnceValue(p.readWords)
		p.release = sync.OnceValue(func() *release {
			r, _ := describe(p)
			r.from = from
			return r
		})
		found = append(found, p)
	}
	return found
}

func (p *installed) readManifest(f File) {
	var manifest struct {
		Name, Version, Main, Module string
		Exports                     any
		Dependencies                map[string]string
	}
	// A field of another type is an error that leaves the others read.
	if data, err := f.Read(); err == nil {
		_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &manifest)
	}
	p.name, p.version = manifest.Name, manifest.Version
	p.entries = append(exported(manifest.Exports), path.Clean(manifest.Main), path.Clean(manifest.Module))
	p.dependencies = slices.Sorted(maps.Keys(manifest.Dependencies))
}

// exported returns the files that a manifest's `exports` gives for the package's name, under any condition.
func exported(exports any) (files []string) {
	switch exports := exports.(type) {
	case string:
		files = append(files, path.Clean(exports))
	case []any:
		for _, option := range exports {
			files = append(files, exported(option)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(exports)) {
			if !strings.HasPrefix(key, "./") {
				files = append(files, exported(exports[key])...)
			}
		}
	}
	return files
}

// FilesIn lists a folder that is, or has, a node_modules. It follows links to packages, as pnpm makes them.
func FilesIn(folder string) (files []File, err error) {
	if info, err := os.Stat(filepath.Join(folder, "node_modules")); err == nil && info.IsDir() {
		folder = filepath.Join(folder, "node_modules")
	}
	seen := map[string]bool{}
	var add func(folder, name string) error
	add = func(folder, name string) error {
		resolved, err := filepath.EvalSymlinks(folder)
		if err != nil || seen[resolved] {
			return err
		}
		seen[resolved] = true
		entries, err := os.ReadDir(folder)
		for _, entry := range entries {
			full := filepath.Join(folder, entry.Name())
			if !entry.IsDir() && entry.Type()&fs.ModeSymlink == 0 && !isCode(entry.Name(), 0) {
				continue
			}
			switch info, err := os.Stat(full); {
			case err != nil: // a link that leads nowhere
			case info.IsDir():
				_ = add(full, name+"/"+entry.Name()) // what cannot be read is no reference
			case info.Mode().IsRegular():
				files = append(files, File{name + "/" + entry.Name(), info.Size(), func() ([]byte, error) { return os.ReadFile(full) }})
			}
		}
		return err
	}
	return files, add(folder, "node_modules")
}

var wordSeed = maphash.MakeSeed()

// eachWord goes through the words of a text that are long enough to say something.
func eachWord(text string, visit func(hash uint32, before byte)) {
	const shortest = 6
	start := 0
	for index := 0; index <= len(text); index++ {
		if index < len(text) && isWordPart(text[index]) {
			continue
		}
		if index-start >= shortest {
			visit(uint32(maphash.String(wordSeed, text[start:index])), text[max(start-1, 0)])
		}
		start = index + 1
	}
}

func isWordPart(char byte) bool {
	return 'a' <= char|0x20 && char|0x20 <= 'z' || '0' <= char && char <= '9' || char == '_'
}

// readWords finds, without parsing, the words of each file that seem to be keys or to begin strings.
func (p *installed) readWords() (words [][]uint32) {
	for _, f := range p.files {
		var hashes []uint32
		if data, err := f.Read(); err == nil && path.Base(f.Path) != "package.json" {
			eachWord(string(data), func(hash uint32, before byte) {
				if before == '.' || before == '"' || before == '\'' {
					hashes = append(hashes, hash)
				}
			})
		}
		slices.Sort(hashes)
		words = append(words, slices.Clone(slices.Compact(hashes)))
	}
	return words
}

// mayBeIn reports whether enough of the words of any of its files are among a program's.
func (p *installed) mayBeIn(words map[uint32]bool) bool {
	const plenty = 100 // a large file of which tree shaking left a part
	return slices.ContainsFunc(p.words(), func(own []uint32) bool {
		hits := 0
		for _, hash := range own {
			if words[hash] {
				hits++
			}
		}
		return hits > 0 && 2*hits >= len(own) || hits >= plenty && 5*hits >= len(own)
	})
}

// releasesFor returns the releases that a program with those words may hold. An app's copy of a release that the
// table has is not read, since whoever changed the bundle could change that too.
func (s *Source) releasesFor(words map[uint32]bool, known map[[2]string]*release) []*release {
	all := s.packages()
	isChosen, byName := make([]bool, len(all)), map[string][]int{}
	parallel.Each(len(all), func(index int) { isChosen[index] = all[index].mayBeIn(words) })
	var chosen []*installed
	for index, p := range all {
		if byName[p.name] = append(byName[p.name], index); isChosen[index] {
			chosen = append(chosen, p)
		}
	}
	for next := 0; next < len(chosen); next++ {
		for _, name := range chosen[next].dependencies {
			for _, index := range byName[name] {
				if !isChosen[index] {
					isChosen[index], chosen = true, append(chosen, all[index])
				}
			}
		}
	}
	releases := make([]*release, len(chosen))
	parallel.Each(len(chosen), func(index int) {
		p := chosen[index]
		if same := known[[2]string{p.name, p.version}]; same != nil && s.from == FromApp {
			releases[index] = &release{Name: p.name, Version: p.version, Files: same.Files, Entries: same.Entries, from: FromApp}
		} else {
			releases[index] = p.release()
		}
	})
	return releases
}
