// Package corpus reads a folder of other people's projects, for training and measuring the names.
package corpus

import (
	"bytes"
	"cmp"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

// Project is one folder of the corpus.
type Project struct {
	Name  string
	files []string
}

// Projects lists the folders of a corpus, with their source files in a fixed, scattered order.
func Projects(folder string) (projects []Project, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() && err == nil {
			p := Project{Name: entry.Name()}
			p.files, err = sourcesIn(filepath.Join(folder, p.Name))
			projects = append(projects, p)
		}
	}
	return projects, err
}

// IsHeldOut reports whether the project is kept out of training. Its name alone decides, so that
// nobody picks the projects that the model is measured on.
func (p Project) IsHeldOut() bool { return Hash([]byte(p.Name))%7 == 0 }

// IsForTuning reports whether the project is among those that choices about the model are tried on.
func (p Project) IsForTuning() bool { return Hash([]byte(p.Name))%7 == 3 }

// Hash is a fixed number for some bytes.
func Hash(data []byte) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(data)
	return hash.Sum64() >> 8
}

var (
	sourceName = regexp.MustCompile(`\.[cm]?[jt]s$`)
	// notOwn matches tests, and code that is other people's or a tool's.
	notOwn = regexp.MustCompile(`(?i)(^|/)(\..*|node_modules|bower_components|vendors?|third.?party|libs|externals?|dist|build|generated|` +
		`(.*[-_])?tests?(_*|[-_].*)|specs?|e2e|fixtures?|examples?|benchmarks?|docs?|locales?|static|public|assets)/|[.-](d|min|test|spec|bundle)\.[cm]?[jt]s$`)
)

func sourcesIn(folder string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && sourceName.MatchString(path) && !notOwn.MatchString(path) {
			files = append(files, path)
		}
		return err
	})
	slices.SortFunc(files, func(a, b string) int { return cmp.Compare(Hash([]byte(a)), Hash([]byte(b))) })
	for index, path := range files {
		files[index] = filepath.Join(folder, path)
	}
	return files, err
}

// EachSource visits the JavaScript of a project's files for as long as visit returns true. It passes
// over files that are large or minified, and takes the types out of TypeScript.
func (p Project) EachSource(visit func(path string, source []byte) bool) error {
	const largest, longestAverageLine = 150 << 10, 80
	for _, path := range p.files {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if len(source) > largest || len(source) > longestAverageLine*bytes.Count(source, []byte("\n")) {
			continue
		}
		if path[len(path)-2] == 't' {
			source = withoutTypes(source)
		}
		if len(source) > 0 && !visit(path, source) {
			break
		}
	}
	return nil
}

var identifier = regexp.MustCompile(`[\w$]+`)

// withoutTypes takes off again the numbers that esbuild puts on names which hide others.
func withoutTypes(source []byte) []byte {
	isWritten := map[string]bool{}
	for _, name := range identifier.FindAll(source, -1) {
		isWritten[string(name)] = true
	}
	code := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS}).Code
	return identifier.ReplaceAllFunc(code, func(name []byte) []byte {
		if stem := bytes.TrimRight(name, "0123456789"); !isWritten[string(name)] && isWritten[string(stem)] {
			return stem
		}
		return name
	})
}
