package decode

import (
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkDecode is for profiling, on the input that `make bench` generates.
func BenchmarkDecode(b *testing.B) {
	data, err := os.ReadFile(filepath.Join("..", ".bench", "typescript-1.jsc"))
	if err != nil {
		b.Fatal("run `make bench` first: ", err)
	}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		mustDecode(b, data)
	}
}

// BenchmarkSmall is the cost that each of an app's many small caches has.
func BenchmarkSmall(b *testing.B) {
	data := read(b, filepath.Join("..", "testdata", "caches", "node-24.12.0", "sample.jsc"))
	b.ReportAllocs()
	for b.Loop() {
		mustDecode(b, data).Problems()
	}
}
