package container

import (
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func TestBareCacheComesThroughAtAnyLength(t *testing.T) {
	cache := realCache()
	for _, data := range [][]byte{cache, cache[:4], cache[:100], append(slices.Clone(cache), "trailing"...)} {
		f := open(t, writeIn(t, t.TempDir(), "my café.TXT", data))
		if f.Kind != "" || f.IsIndex() || len(f.Problems) > 0 || f.Entries[0].Size != int64(len(data)) {
			t.Errorf("opened as %+v", f)
		}
		wantBytes(t, f, "", data)
	}
}

func TestBareCacheIsReadIntoOneBuffer(t *testing.T) {
	const size = 8 << 20
	path := write(t, append(realCache(), make([]byte, size)...))
	if n := allocated(func() { must(open(t, path).Read("")) }); n > size+64<<10 {
		t.Errorf("allocated %d bytes for a file of %d", n, size)
	}
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	return data
}

func TestOtherFilesAreNamed(t *testing.T) {
	padded := func(head string) []byte { return append([]byte(head), make([]byte, 200)...) }
	source := []byte("'use strict';\nconsole.log('é');\n")
	for _, c := range []struct {
		cause string
		data  []byte
	}{
		{"it is empty", nil},
		{"under 4 bytes", realCache()[:3]},
		{"it is text, such as JavaScript", source},
		{"it is text", []byte("MZ" + string(bytes.Repeat(source, 40)))},
		{"it is text", []byte("\xff\xfea\x00=\x001\x00")},
		{"Brotli data that holds text", compress(brotliLayer, source)},
		{"gzip data that cannot be decoded", compress(gzipLayer, realCache())[:12]},
		{"Cocos2d .jsc", padded("\x2c\xc0\x73\xb9")},
		{"Cocos2d .jsc", padded("\x09\x00\x00\x00cocos_xdr")},
		{"Cocos2d and Cocos Creator", randomBytes(4096)},
		{"Cocos2d and Cocos Creator", randomBytes(64)},
		{"JavaScriptCore", fixture("foreign/bun.jsc")},
		{"V8 snapshot blob", fixture("foreign/snapshot-head.bin")},
		{"saved as UTF-8 text", []byte(string([]rune(string(realCache()))))},
		{"an ELF executable, but neither", fixture("sea/elf.bin")[:64]},
		{"a Windows executable, but neither", fixture("sea/pe.bin")[:64]},
		{"a Mach-O executable, but neither", append(fixture("sea/macho.bin")[:64], padded(seaMagic)...)},
		{"without useCodeCache", fixture("sea/source-only.blob")},
		{"only a time stamp", fixture("chromium/time-stamp_0")},
		{`.unpacked folder`, fixture("asar/unpacked.asar")},
		{"asar archive holds no V8 code cache", asarOf("", nil)},
		{"unknown kind", padded("")},
	} {
		wantRefusal(t, writeIn(t, t.TempDir(), "a.jsc", c.data), c.cause)
	}
}

func TestUnreadablePathsAreNamed(t *testing.T) {
	dir := t.TempDir()
	wantRefusal(t, dir, "is a directory")
	missing := filepath.Join(dir, "missing")
	_, err := Open(missing)
	if wantError(t, err, missing+": cannot be read"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v does not wrap its cause", err)
	}
}

func TestFileTruncatedWhileOpen(t *testing.T) {
	for _, data := range [][]byte{realCache(), compress(brotliLayer, realCache())} {
		path := write(t, data)
		f := open(t, path)
		must(0, os.Truncate(path, 50))
		_, err := f.Read("")
		wantError(t, err, "changed since it was opened")
	}
}

func TestCutCompressionGivesItsPrefix(t *testing.T) {
	cache := realCache()
	for _, b := range randomBytes(1 << 20) {
		cache = append(cache, b&15)
	}
	for _, l := range []layer{brotliLayer, gzipLayer, zstdLayer} {
		data := compress(l, cache)
		wantBytes(t, open(t, write(t, data)), "", cache)

		f := open(t, write(t, data[:len(data)/2]))
		wantProblem(t, f, "cut short at offset")
		if got := must(f.Read("")); !bytes.HasPrefix(cache, got) || len(got) < len(cache)/3 {
			t.Errorf("half of the %s data gives %d of %d bytes", l, len(got), len(cache))
		}

		f = open(t, write(t, append(data, "trailing bytes"...)))
		wantProblem(t, f, "damaged before offset")
		wantBytes(t, f, "", cache)
	}
}

func TestLayersNestUpToTheLimit(t *testing.T) {
	cache := realCache()
	data := compress(gzipLayer, compress(brotliLayer, compress(brotliLayer, compress(zstdLayer, cache))))
	f := open(t, write(t, data))
	if wantBytes(t, f, "", cache); f.Kind != "gzip, Brotli, Brotli, Zstandard" {
		t.Errorf("kind is %q", f.Kind)
	}
	wantRefusal(t, write(t, compress(gzipLayer, data)), "limit of 4 layers")
}

func TestConcurrentReads(t *testing.T) {
	f := open(t, fixtures+"/pkg/yao-brotli.bin")
	name := f.Entries[0].Name
	want := must(f.Read(name))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { wantBytes(t, f, name, want) })
	}
	group.Wait()
}
