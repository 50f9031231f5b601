package builders

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Bundlers are the values of Bundling.Bundler.
var Bundlers = []string{"esbuild", "webpack", "webpack4", "ncc", "rollup", "vite", "browserify"}

// Bundling says how to bundle.
type Bundling struct {
	Bundler string
	Minify  bool
	// CommonJS turns the sources into CommonJS first, so that the bundler does not hoist them.
	CommonJS bool
	// Packages is the folder, from testdata, whose node_modules is bundled, such as "app".
	Packages string
}

// String is fit for the name of a test or a file.
func (b Bundling) String() string {
	name := b.Bundler
	if b.CommonJS {
		name += "-commonjs"
	}
	if b.Minify {
		name += "-minified"
	}
	return name
}

// Files maps paths to texts.
type Files map[string]string

// Bundle bundles files whose entry is src/main.ts or src/main.js. It gives main.js, main.js.map and any chunks.
func Bundle(files Files, how Bundling) (output Files, err error) {
	options := Options{"bundler": how.Bundler, "minify": how.Minify, "commonjs": how.CommonJS}
	if how.Packages != "" {
		folder, _ := Folder()
		lockfile, err := os.ReadFile(filepath.Join(folder, "..", how.Packages, "package-lock.json"))
		if err != nil {
			return nil, err
		}
		options["packages"], options["lockfile"] = how.Packages, fmt.Sprintf("%x", sha256.Sum256(lockfile))
	}
	source, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	text, err := Build(string(source), Step{"bundle", options})
	if err != nil {
		return nil, err
	}
	return output, json.Unmarshal([]byte(text), &output)
}

// AppSources are those of the sample app of testdata/app.
func AppSources() (Files, error) {
	if _, err := Folder(); err != nil {
		return nil, err
	}
	files := Files{}
	err := fs.WalkDir(testdata(), "app/src", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(testdata(), path)
		files[path[len("app/"):]] = string(text)
		return err
	})
	return files, err
}

// BundleApp bundles the sample app, by default with its own dependencies.
func BundleApp(how Bundling) (Files, error) {
	files, err := AppSources()
	if err != nil {
		return nil, err
	}
	if how.Packages == "" {
		how.Packages = "app"
	}
	return Bundle(files, how)
}

func testdata() fs.FS {
	folder, _ := Folder()
	return os.DirFS(filepath.Dir(folder))
}
