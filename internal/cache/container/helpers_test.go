package container

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const fixtures = "../../../testdata/containers"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) []byte { return must(os.ReadFile(filepath.Join(fixtures, name))) }

// realCache is one that V8 made.
func realCache() []byte {
	return must(os.ReadFile(must(filepath.Glob(fixtures + "/wrapped/bare-*.jsc"))[0]))
}

// paddedCache begins as a cache does, and compresses as well as anything can.
func paddedCache(size int64) io.Reader {
	return io.MultiReader(strings.NewReader("\x88\x06\xde\xc0"), io.LimitReader(zeros{}, size-4))
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func compressFrom(l layer, r io.Reader) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch l {
	case brotliLayer:
		w = brotli.NewWriterOptions(&out, brotli.WriterOptions{Quality: 2, LGWin: 24})
	case gzipLayer:
		w = gzip.NewWriter(&out)
	default:
		w = must(zstd.NewWriter(&out, zstd.WithEncoderLevel(zstd.SpeedFastest)))
	}
	must(io.Copy(w, r))
	must(0, w.Close())
	return out.Bytes()
}

func compress(l layer, data []byte) []byte { return compressFrom(l, bytes.NewReader(data)) }

func words(values ...uint32) (b []byte) {
	for _, v := range values {
		b = le.AppendUint32(b, v)
	}
	return b
}

// asarOf makes an archive whose top folder has the given JSON members.
func asarOf(members string, data []byte) []byte {
	index := `{"files":{` + members + `}}`
	n := uint32(len(index))
	return append(append(words(4, n+8, n+4, n), index...), data...)
}

func asarMember(name string, offset, size int) string {
	return fmt.Sprintf(`"%s":{"size":%d,"offset":"%d"}`, name, size, offset)
}

func writeIn(t testing.TB, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func write(t testing.TB, data []byte) string { return writeIn(t, t.TempDir(), "file", data) }

func open(t testing.TB, path string) *File {
	t.Helper()
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(0, f.Close()) })
	return f
}

// scanBytes is Open without a disk, and so without partner files.
func scanBytes(data []byte) (*File, error) {
	s := newScan(filepath.Join(os.DevNull, "file"))
	return s.file, s.run(regionOf(data))
}

func entryNames(f *File) (names []string) {
	for _, e := range f.Entries {
		names = append(names, e.Name)
	}
	return names
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("error is %v, want one with %q", err, cause)
	}
}

func wantRefusal(t *testing.T, path, cause string) {
	t.Helper()
	f, err := Open(path)
	if err == nil {
		must(0, f.Close())
	}
	wantError(t, err, cause)
}

func wantProblem(t *testing.T, f *File, cause string) {
	t.Helper()
	if !strings.Contains(strings.Join(f.Problems, "\n"), cause) {
		t.Errorf("problems are %q, want one with %q", f.Problems, cause)
	}
}

func wantBytes(t *testing.T, f *File, entry string, want []byte) {
	t.Helper()
	if got, err := f.Read(entry); err != nil || !bytes.Equal(got, want) {
		t.Errorf("Read(%q) gives %d bytes and %v, want the %d of the bare cache", entry, len(got), err, len(want))
	}
}

// allocated counts all bytes that action allocates, which bounds its peak.
func allocated(action func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	action()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
