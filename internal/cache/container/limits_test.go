package container

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

// memoryCap is far below what any of the refused files would expand to.
const memoryCap = 64 << 20

func TestBombsAreRefusedWithoutBeingHeld(t *testing.T) {
	for _, l := range []layer{brotliLayer, gzipLayer, zstdLayer} {
		bomb := compressFrom(l, paddedCache(2*freeExpansion))
		for _, data := range [][]byte{bomb, compress(gzipLayer, bomb)} {
			path := write(t, data)
			if n := allocated(func() { wantRefusal(t, path, "past the limit of 256 times") }); n > memoryCap {
				t.Errorf("%s: allocated %d bytes", l, n)
			}
		}
	}
}

func TestDecompressionIsLimitedForTheWholeFile(t *testing.T) {
	data := compress(brotliLayer, realCache())
	s := newScan("file")
	s.inflated = maxCacheSize - 100
	wantError(t, s.run(regionOf(data)), "limit of 1 GiB")
}

func TestOversizedBareCacheIsRefused(t *testing.T) {
	cache := realCache()
	le.PutUint32(cache[20:], maxCacheSize) // the payload's length
	path := write(t, cache)
	must(0, os.Truncate(path, maxCacheSize+32))
	wantRefusal(t, path, "limit of 1 GiB")
}

// repeated makes an archive of count copies of a file, and then one real cache.
func repeated(file []byte, count int) []byte {
	var members []string
	for i := range count {
		members = append(members, asarMember(fmt.Sprint(i), i*len(file), len(file)))
	}
	members = append(members, asarMember("good", count*len(file), len(realCache())))
	return asarOf(strings.Join(members, ","), append(bytes.Repeat(file, count), realCache()...))
}

func TestArchiveOfBombsStillGivesItsCache(t *testing.T) {
	// Starting near the limit spares the test a gibibyte of decompression.
	for _, content := range []io.Reader{paddedCache(2 * freeExpansion), io.LimitReader(zeros{}, 1<<20)} {
		s := newScan("file")
		s.inflated = maxCacheSize - 100<<20
		must(0, s.run(regionOf(repeated(compressFrom(brotliLayer, content), 500))))
		wantProblem(t, s.file, "only uncompressed caches are listed")
		wantBytes(t, s.file, "", realCache())
	}
}

func TestProblemsAreLimited(t *testing.T) {
	members := strings.Repeat(asarMember("lost", 1<<30, 1)+",", 500) + asarMember("good", 0, len(realCache()))
	if f := open(t, write(t, asarOf(members, realCache()))); len(f.Problems) != maxProblems+1 {
		t.Errorf("%d problems are listed", len(f.Problems))
	}
}

func TestIndexLimits(t *testing.T) {
	cache := realCache()
	good := asarMember("good", 0, len(cache))
	var overlapping []string
	for i := range 100 {
		overlapping = append(overlapping, asarMember(fmt.Sprint(i), 0, len(cache)-i))
	}
	for cause, members := range map[string]string{
		"overlap":                strings.Join(overlapping, ","),
		"limit of 256":           good + "," + strings.Repeat(`"a":{"files":{`, 1_000_000),
		"limit of 100000 caches": strings.Join(slices.Repeat([]string{good}, maxEntries+1), ","),
	} {
		f := open(t, write(t, asarOf(members, cache)))
		wantProblem(t, f, cause)
		wantBytes(t, f, f.Entries[0].Name, cache)
	}
}

func TestDeclaredSizesAllocateNothing(t *testing.T) {
	const huge = 0xffffffff
	cache := realCache()
	seaStart := slices.Concat([]byte(seaMagic), words(seaCodeCache|seaAssets, 1, 0), []byte("a"), words(0, 0))
	for i, data := range [][]byte{
		slices.Concat(words(compileCacheMagic, huge, huge, 0, 0), cache),
		slices.Concat(seaStart, words(huge, huge), cache),
		slices.Concat(seaStart, words(uint32(len(cache)), 0), cache, words(huge, huge)),
		asarOf(fmt.Sprintf(`"a":{"size":%d,"offset":"0"}`, int64(huge)), cache),
	} {
		path := write(t, data)
		n := allocated(func() {
			f := open(t, path)
			wantBytes(t, f, "", cache)
			wantProblem(t, f, "offset")
		})
		if n > 1<<20 {
			t.Errorf("file %d: allocated %d bytes", i, n)
		}
	}
}

func TestLookAlikeBlobsAreLimited(t *testing.T) {
	data := append(fixture("sea/elf.bin")[:64], strings.Repeat(seaMagic, 2*maxMarkers)...)
	wantRefusal(t, write(t, data), "limit of 1000 places")
}

func BenchmarkOpenAndRead(b *testing.B) {
	for name, data := range map[string][]byte{"bare": realCache(), "Brotli": fixture("wrapped/bytenode-compress.jsc")} {
		path := write(b, data)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				f := must(Open(path))
				must(f.Read(""))
				must(0, f.Close())
			}
		})
	}
}

func BenchmarkList(b *testing.B) {
	bomb := compressFrom(brotliLayer, paddedCache(2*maxCacheSize))
	for name, data := range map[string][]byte{
		"2GiB-bomb":          repeated(bomb, 1),
		"1000-bombs":         repeated(bomb, 1000),
		"100000-small-bombs": repeated(compressFrom(brotliLayer, io.LimitReader(zeros{}, 1<<20)), 100_000),
		"100000-scripts":     repeated([]byte(strings.Repeat("'use strict';\n", 50)), 100_000),
	} {
		path := write(b, data)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(0, must(Open(path)).Close())
			}
		})
	}
}
