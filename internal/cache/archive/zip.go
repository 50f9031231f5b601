package archive

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// ZipEnd begins the record that ends a zip archive.
const ZipEnd = "PK\x05\x06"

// ZipEndingAt returns the archive in r that the record at offset ends, or nil if there is none.
func ZipEndingAt(r *io.SectionReader, offset int64) *io.SectionReader {
	const recordSize = 22
	record := read(r, offset, recordSize)
	if len(record) < recordSize || string(read(r, offset-int64(le.Uint32(record[12:])), 4)) != "PK\x01\x02" {
		return nil
	}
	return section(r, 0, offset+recordSize+int64(le.Uint16(record[20:])))
}

func listZip(r *io.SectionReader, _ Expander) ([]Member, error) {
	z, err := zip.NewReader(r, r.Size())
	if err != nil {
		return nil, fmt.Errorf("its table of contents, at its end, is missing or damaged (%w)", err)
	}
	isNuGet := slices.ContainsFunc(z.File, func(f *zip.File) bool {
		return strings.HasSuffix(f.Name, ".nuspec") && !strings.Contains(f.Name, "/")
	})
	var members []Member
	var covered uint64
	for i, f := range z.File {
		if covered += min(f.CompressedSize64, uint64(r.Size())); covered > maxOverlap*uint64(r.Size()) {
			return members, errOverlap
		}
		m := Member{Name: zipName(f.Name, isNuGet), Mode: f.Mode(), Size: int64(min(f.UncompressedSize64, math.MaxInt64)), Open: f.Open, Block: i}
		if isEncrypted := f.Flags&1 != 0; isEncrypted {
			return members, errEncrypted
		}
		if !strings.HasPrefix(m.Name, "__MACOSX/") { // the Finder's attributes of the other files
			members = append(members, m)
		}
	}
	return members, nil
}

func zipName(name string, isNuGet bool) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a character
	}
	if isNuGet {
		unescaped, _ := url.PathUnescape(name) // empty if it is not escaped after all
		name = cmp.Or(unescaped, name)
	}
	return strings.ReplaceAll(name, `\`, "/")
}
