package snapshot

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileIsReadAgainOnlyWhenItChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "snapshot_blob.bin")
	heapOf := func() *Heap {
		blobs, err := ScanFile(path)
		if err != nil || len(blobs) != 1 {
			t.Fatalf("%d blobs, %v", len(blobs), err)
		}
		heap, _ := blobs[0].Heap()
		return heap
	}
	for _, name := range []string{"image", "stream"} {
		if err := os.WriteFile(path, samples[name].data, 0o644); err != nil {
			t.Fatal(err)
		}
		heap := heapOf()
		if got := heap.Objects[len(heap.Objects)-1]; got != samples[name].want {
			t.Errorf("%s: got %+v", name, got)
		}
		if heapOf() != heap {
			t.Errorf("%s was read twice", name)
		}
	}
}

// adlerFromZero is zlib's adler32(0, data), as its specification has it.
func adlerFromZero(data []byte) uint32 {
	var a, b uint32
	for _, c := range data {
		a = (a + uint32(c)) % 65521
		b = (b + a) % 65521
	}
	return b<<16 | a
}

func TestVerifyRecomputesBothChecksums(t *testing.T) {
	fileWith := func(readOnlyChecksum uint32) []byte {
		file := blobOf("13.0.245.25-electron.0", []uint32{0, readOnlyChecksum}, sectionOf(make([]byte, 70_000)), imageSample())
		binary.LittleEndian.PutUint32(file[8:], adlerFromZero(file[12:]))
		return file
	}
	right := adlerFromZero(imageSample())
	damaged := fileWith(right)
	damaged[1000]++
	for want, file := range map[string][]byte{"": fileWith(right), "the read-only snapshot's": fileWith(right + 1), "the snapshot's": damaged} {
		blobs, _ := scan(file)
		if err := blobs[0].Verify(file); (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
