package snapshot

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The samples are miniatures of V8's formats, for the cases that the Node on a
// machine does not have and as seeds. Real snapshots are tested in readonly.

func words(values ...uint32) (out []byte) {
	for _, v := range values {
		out = binary.LittleEndian.AppendUint32(out, v)
	}
	return out
}

func uint30(v int) []byte { return words(uint32(v)<<2 | 3) }

func blobOf(version string, checksums []uint32, first, second []byte) []byte {
	head := slices.Concat(words(1, 1), words(checksums...), []byte(version), make([]byte, versionFieldSize-len(version)))
	start := uint32(len(head) + 12 + len(first))
	end := start + uint32(len(second))
	return slices.Concat(head, words(start, end, end), first, second)
}

func sectionOf(payload []byte) []byte {
	return slices.Concat(words(0xc0de0688, uint32(len(payload))), payload)
}

var startup = sectionOf([]byte{0xad, 1, 0, 0, 0, 0, 0, 0})

// sampleObjects have compressed pointers and static roots. After a 16-byte page
// header come the meta map, the map of strings and a string.
func sampleObjects() []byte {
	const meta, stringMap = 16 + 1, 56 + 1
	return slices.Concat(
		words(meta, 10, 0x101), make([]byte, 28),
		words(meta, 0, internalizedOneByte), make([]byte, 28),
		words(stringMap, 0, 9), []byte("prototype\x00\x00\x00"))
}

func firstRecordsSample() []byte {
	objects := sampleObjects()
	return sectionOf(slices.Concat([]byte{0, 0, 1, 0}, uint30(len(objects)), objects, []byte{2, 3}))
}

func imageSample() []byte {
	objects := sampleObjects()
	return sectionOf(slices.Concat([]byte{1, 0}, uint30(len(objects)), words(0),
		[]byte{2}, uint30(0), uint30(0), uint30(len(objects)), objects, []byte{4, 5}))
}

// streamSample is in V8 11.3's tags. Its roots are the meta map, the map of
// strings and three references to that; its cache holds one string.
func streamSample(extra ...byte) []byte {
	raw := func(size, instanceType uint32) []byte {
		return slices.Concat([]byte{0x67}, words(size, instanceType), make([]byte, 56))
	}
	return sectionOf(slices.Concat(
		[]byte{0x1d}, raw(9, 0x101),
		[]byte{0, 9 << 2, 0x40}, raw(0, internalizedOneByte),
		[]byte{0x41, 0x41, 0x41, 0x0b}, extra,
		[]byte{0, 3 << 2, 0x41, 0x61}, words(0, 4), []byte("j\xf6in\x00\x00\x00\x00"),
		[]byte{0x44, 0x0b, 0x0a}))
}

func deflated(section []byte) []byte {
	out := bytes.NewBuffer(words(uint32(len(section))))
	w, _ := flate.NewWriter(out, flate.BestSpeed)
	_, _ = w.Write(section)
	_ = w.Close()
	return out.Bytes()
}

var samples = map[string]struct {
	data []byte
	want Object
}{
	"image":         {blobOf("13.6.233.17-node.37", []uint32{1, 0x39393939}, startup, imageSample()), Object{Offset: 96, Size: 24, Kind: String, Text: "prototype"}},
	"image first":   {blobOf("15.6.75.113", []uint32{1, 2}, imageSample(), startup), Object{Offset: 96, Size: 24, Kind: String, Text: "prototype"}},
	"three numbers": {blobOf("15.0.245-electron.0", []uint32{1, 2}, imageSample(), startup), Object{Offset: 96, Size: 24, Kind: String, Text: "prototype"}},
	"first records": {blobOf("11.4.183.29-electron.0", []uint32{1}, startup, firstRecordsSample()), Object{Offset: 96, Size: 24, Kind: String, Text: "prototype"}},
	"stream":        {blobOf("11.3.244.8", []uint32{0}, startup, streamSample()), Object{Offset: 144, Size: 24, Kind: String, Text: "jöin"}},
	"deflated":      {blobOf("11.3.244.8", []uint32{0}, startup, deflated(streamSample())), Object{Offset: 144, Size: 24, Kind: String, Text: "jöin"}},
}

func scan(data []byte) ([]Blob, error) { return Scan(bytes.NewReader(data), int64(len(data))) }

func TestSamplesAreFoundOnceWhereverTheyLie(t *testing.T) {
	const chunk = 1 << 20
	offsets := []int{0, 1, 15}
	for at := chunk - 150; at < chunk+150; at += 7 {
		offsets = append(offsets, at)
	}
	for name, sample := range samples {
		for _, at := range offsets {
			blobs, err := scan(slices.Concat(bytes.Repeat([]byte{1}, at), sample.data))
			if err != nil || len(blobs) != 1 || blobs[0].Offset != int64(at) {
				t.Fatalf("%s at %d: %d blobs, %v", name, at, len(blobs), err)
			}
			heap, err := blobs[0].Heap()
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if diff := cmp.Diff(sample.want, heap.Objects[len(heap.Objects)-1]); diff != "" {
				t.Fatalf("%s: %s", name, diff)
			}
		}
	}
}

func TestVersionsWithoutAPatchLevel(t *testing.T) {
	for text, want := range map[string]string{
		"15.0.245-electron.0": "15.0.245.0-electron.0", "15.0.1240245-electron.0": "15.0.1240245.0-electron.0", "13.8.500258": "13.8.500258.0",
	} {
		blobs, err := scan(blobOf(text, []uint32{1, 2}, imageSample(), startup))
		if err != nil || len(blobs) != 1 || blobs[0].Version.String()+blobs[0].Embedder != want {
			t.Errorf("%s: got %+v, %v", text, blobs, err)
		}
	}
}

func TestHostileStreamsAreRefused(t *testing.T) {
	for want, extra := range map[string][]byte{
		"nest more than":    bytes.Repeat([]byte{0, 2 << 2}, 100_000),
		"does not fit":      slices.Concat([]byte{0}, uint30(1<<29), []byte{0x41}),
		"exceed its size":   slices.Concat([]byte{0, 2 << 2, 0x40, 0x0c}, uint30(1<<29), []byte{0x40}),
		"does not exist":    {0x03, 0xfc},
		"does not fit the ": bytes.Repeat(slices.Concat([]byte{0}, uint30(30_000), []byte{0x40, 0x0c}, uint30(29_999-18), []byte{0x40}), 1000),
	} {
		blobs, _ := scan(blobOf("11.3.244.8", []uint32{0}, startup, streamSample(extra...)))
		if _, err := blobs[0].Heap(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "offset") {
			t.Errorf("got %v, want %q and an offset", err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	if _, err := Scan(bytes.NewReader(nil), MaxFileSize+1); err == nil {
		t.Error("a file past the limit was searched")
	}
	if _, err := scan(bytes.Repeat(samples["image"].data, 1000)); err == nil {
		t.Error("a thousand snapshots were read")
	}
	if blobs, _ := scan(blobOf("11.3.244.8", []uint32{0}, startup, deflated(sectionOf(make([]byte, 2*maxSectionSize))))); len(blobs) != 0 {
		t.Error("a section was inflated past the limit")
	}
}

func FuzzSnapshot(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.data)
	}
	// The stream with reservations: a map that is its own, with a deferred body.
	old := slices.Concat([]byte{0, 9 << 2, 8, 0, 0, 0x16, 0x40, 0x40, 0x40, 0x40, 0x1a, 0x44, 0, 0, 0, 9 << 2, 0x67}, make([]byte, 64), []byte{0x1a})
	f.Add(blobOf("7.8.279.23", []uint32{1, 2}, startup, slices.Concat(words(0xc0de03b4, 1, uint32(len(old)), 72), old)))
	f.Fuzz(func(t *testing.T, data []byte) {
		blobs, _ := scan(data)
		for _, b := range blobs {
			heap, err := b.Heap()
			if err != nil {
				continue
			}
			if heap.Unplaced {
				heap = heap.Place(96, true)
			}
			for i := 1; i < len(heap.Objects); i++ {
				if a, b := heap.Objects[i-1], heap.Objects[i]; b.Page < a.Page || b.Page == a.Page && b.Offset <= a.Offset {
					t.Fatalf("%+v comes after %+v", b, a)
				}
			}
		}
	})
}
