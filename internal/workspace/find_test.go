package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) []byte {
	return must(os.ReadFile(filepath.Join("..", "..", "testdata", filepath.FromSlash(name))))
}

var sample = fixture("caches/node-24.12.0/sample.jsc")

func put(folder, name string, content []byte) string {
	path := filepath.Join(folder, filepath.FromSlash(name))
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

// namesOf marks the files that cannot be used with a "!".
func namesOf(found []Found) (names []string) {
	for _, f := range found {
		if f.Err != nil {
			f.Name += "!"
		}
		names = append(names, f.Name)
	}
	return names
}

func TestFindGoesByContent(t *testing.T) {
	root := t.TempDir()
	put(root, "a/café main.JSC", sample)
	put(root, "a/renamed.bin", sample)
	put(root, "b/broken.jsc", []byte("not a cache"))
	put(root, "b/readme.txt", []byte("not a cache"))
	put(root, "c/app.asar", fixture("containers/asar/app.asar"))
	for _, extension := range []string{".BLOB", ".MAP"} {
		put(root, "d/store"+extension, fixture("containers/v8-compile-cache/node-24.12.0"+extension))
	}
	inside := func(path string) (names []string) {
		for _, f := range must(Find(t.Context(), []string{filepath.Join(root, path)})) {
			names = append(names, path+f.Name[len(filepath.Base(path)):])
		}
		return names
	}
	want := slices.Concat([]string{"a/café main.JSC", "a/renamed.bin", "b/broken.jsc!"}, inside("c/app.asar"), inside("d/store.BLOB"))
	found := must(Find(t.Context(), []string{root}))
	if got := namesOf(found); !slices.Equal(got, want) || !slices.Contains(got, "c/app.asar/out/main/index.jsc") {
		t.Errorf("found %q, want %q", got, want)
	}
	for _, f := range found {
		if c, err := f.Load(t.Context(), Options{}); (err == nil) != (f.Err == nil) || err == nil && len(c.Functions) == 0 {
			t.Errorf("%s: %v", f.Name, err)
		}
	}
}

func numbered(count int, size int64) (found []Found) {
	for i := range count {
		found = append(found, Found{Name: fmt.Sprint(i), Size: size})
	}
	return found
}

func TestEachKeepsOrderAndHoldsOneLargeCache(t *testing.T) {
	for size, most := range map[int64]int32{100: 1000, 1 << 30: 1} {
		var held atomic.Int32
		var got []string
		found := numbered(200, size)
		must(0, Each(t.Context(), found, func(_ context.Context, f Found) string {
			if held.Add(1) > most {
				t.Errorf("more than %d caches of %d bytes are held at once", most, size)
			}
			return f.Name
		}, func(_ Found, name string) error {
			held.Add(-1)
			got = append(got, name)
			return nil
		}))
		if !slices.Equal(got, namesOf(found)) {
			t.Errorf("the order is %v", got)
		}
	}
}

func TestEachStopsAtAnError(t *testing.T) {
	var done atomic.Int32
	enough, found := errors.New("enough"), numbered(100_000, 1)
	err := Each(t.Context(), found, func(context.Context, Found) int32 { return done.Add(1) }, func(Found, int32) error { return enough })
	if !errors.Is(err, enough) || int(done.Load()) > len(found)/10 {
		t.Errorf("%d were done, with the error %v", done.Load(), err)
	}
}

func TestEachHandsAPanicToItsCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "on purpose" {
			t.Errorf("the panic is %v", cause)
		}
	}()
	_ = Each(t.Context(), numbered(50, 1), func(context.Context, Found) int { panic("on purpose") }, func(Found, int) error { return nil })
}
