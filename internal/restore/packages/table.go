package packages

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/gob"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/js/fingerprint"
)

// tableData is made by `make package-table`.
//
//go:embed table.zst
var tableData []byte

// storedTable has each digest once. In its releases, a digest is an index in Digests.
type storedTable struct {
	Digests  []fingerprint.Digest
	Releases []*release
}

func (t *storedTable) changeDigests(change func(fingerprint.Digest) fingerprint.Digest) {
	for _, r := range t.Releases {
		for _, f := range r.Files {
			for _, u := range f.Units {
				for _, set := range []fingerprint.Set{u.Features, u.Optional} {
					for index, d := range set {
						set[index] = change(d)
					}
				}
			}
		}
	}
}

var builtInReleases = sync.OnceValue(func() []*release {
	var table storedTable
	reader, err := zstd.NewReader(bytes.NewReader(tableData), zstd.WithDecoderConcurrency(1))
	if err == nil {
		defer reader.Close()
		err = gob.NewDecoder(reader).Decode(&table)
	}
	if err != nil {
		panic("the built-in table of packages is damaged: " + err.Error())
	}
	table.changeDigests(func(index fingerprint.Digest) fingerprint.Digest { return table.Digests[index] })
	for _, r := range table.Releases {
		r.from = BuiltIn
	}
	return table.Releases
})

// WriteTable writes the built-in table for some installed packages. It returns how many
// releases that has, and the files that could not be parsed.
func WriteTable(out io.Writer, files []File) (releases int, unread []string, err error) {
	all := findInstalled(BuiltIn, files)
	table, problems := storedTable{Releases: make([]*release, len(all))}, make([][]string, len(all))
	parallel.Each(len(all), func(index int) { table.Releases[index], problems[index] = describe(all[index]) })
	// A package of types alone has nothing but its manifest.
	table.Releases = slices.DeleteFunc(table.Releases, func(r *release) bool { return len(r.Files) < 2 })
	slices.SortFunc(table.Releases, func(a, b *release) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	indexes := map[fingerprint.Digest]fingerprint.Digest{}
	table.changeDigests(func(d fingerprint.Digest) fingerprint.Digest {
		if _, isKnown := indexes[d]; !isKnown {
			indexes[d], table.Digests = fingerprint.Digest(len(table.Digests)), append(table.Digests, d)
		}
		return indexes[d]
	})
	const window = 1 << 20 // which the reader has to hold
	writer, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(window))
	if err != nil {
		return 0, nil, err
	}
	return len(table.Releases), slices.Concat(problems...), errors.Join(gob.NewEncoder(writer).Encode(&table), writer.Close())
}
