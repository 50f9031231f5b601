// Package oracle gives tests the recorded caches and what V8 itself printed
// about each. It shares no code with the decoder that it is used to check.
package oracle

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Build is the runtime that made a cache.
type Build struct {
	Name     string // its folder: "node-24.12.0"
	Runtime  string // "node", "deno", "chromium" or "qt"
	Version  string // of the runtime
	V8       string // as the runtime reports it: "13.6.233.17-node.37"
	SlotSize int
	From     string // its name in the build cache: "conda-node@24.12.0"
}

// Mode says how a program was compiled.
type Mode string

// The first three are compiled inside Node's CommonJS wrapper, and only Lazy
// leaves functions uncompiled.
const (
	Bytenode        Mode = "bytenode"
	Lazy            Mode = "lazy"
	Brotli          Mode = "brotli" // by bytenode --compress; has no recordings
	Script          Mode = "script"
	CompileFunction Mode = "function"
	Module          Mode = "module"
)

// Recording is one kind of V8 output.
type Recording string

// Every fixture but the Brotli one has the first two.
const (
	BytecodeRecording     Recording = "bytecode"
	SerializerRecording   Recording = "serializer"
	DeserializerRecording Recording = "deserializer" // Node 24 and later
	ObjectsRecording      Recording = "objects"      // Node 16 and later
)

// Fixture is one recorded cache.
type Fixture struct {
	Build  Build
	Name   string // "features-lazy"
	Mode   Mode
	Path   string // of the cache
	Source string // path of the program
}

// String names the fixture, as a subtest would: "node-24.12.0/sample".
func (f Fixture) String() string { return f.Build.Name + "/" + f.Name }

// Fixtures lists the caches of testdata/caches.
func Fixtures() ([]Fixture, error) {
	return FixturesIn(filepath.Join(testdata, "caches"))
}

// testdata is beside go.mod, which is above the folder that a test starts in.
var testdata = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(folder, "testdata")
}()

// FixturesIn lists the caches in a folder that tools/fixtures wrote. Finding
// none is an error, so that a test cannot pass by checking nothing.
func FixturesIn(dir string) ([]Fixture, error) {
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var all []Fixture
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		fixtures, err := readBuild(filepath.Join(dir, folder.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, fixtures...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no recorded caches in %s", dir)
	}
	return all, nil
}

func readBuild(folder string) ([]Fixture, error) {
	data, err := os.ReadFile(filepath.Join(folder, "build.json"))
	if err != nil {
		return nil, err
	}
	var index struct {
		Build
		Caches []Fixture
	}
	if err := json.Unmarshal(data, &index); err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	index.Name = filepath.Base(folder)
	for i := range index.Caches {
		f := &index.Caches[i]
		f.Build = index.Build
		f.Path = filepath.Join(folder, f.Name+".jsc")
		f.Source = filepath.Join(folder, f.Source)
	}
	return index.Caches, nil
}

func (f Fixture) recordingPath(r Recording) string {
	return filepath.Join(filepath.Dir(f.Path), f.Name+"."+string(r)+".txt.gz")
}

// Has reports whether the fixture has this recording.
func (f Fixture) Has(r Recording) bool {
	_, err := os.Stat(f.recordingPath(r))
	return err == nil
}

// Text returns a recording as V8 printed it. It need not be UTF-8.
func (f Fixture) Text(r Recording) (string, error) {
	file, err := os.Open(f.recordingPath(r))
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(unzipped)
	return string(text), err
}

// Functions returns the compiled functions, in the order that V8 compiled them.
func (f Fixture) Functions() ([]Function, error) {
	return parseRecording(f, BytecodeRecording, parseBytecode)
}

// SerializerTrace returns what V8 did while it wrote the cache.
func (f Fixture) SerializerTrace() ([]Event, error) {
	return parseRecording(f, SerializerRecording, parseSerializerTrace)
}

// DeserializerTrace returns what V8 did while it read the cache.
func (f Fixture) DeserializerTrace() ([]Event, error) {
	return parseRecording(f, DeserializerRecording, parseDeserializerTrace)
}

// Descriptions returns every SharedFunctionInfo and ScopeInfo of the cache, in
// the order of the stream.
func (f Fixture) Descriptions() ([]Description, error) {
	return parseRecording(f, ObjectsRecording, parseDescriptions)
}

func parseRecording[T any](f Fixture, r Recording, parse func(string) ([]T, error)) ([]T, error) {
	text, err := f.Text(r)
	if err != nil {
		return nil, err
	}
	items, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s, %s recording: %w", f, r, err)
	}
	return items, nil
}
