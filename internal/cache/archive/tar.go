package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/blakesmith/ar"
)

func listTar(r *io.SectionReader, _ Expander) (members []Member, err error) {
	content := from(r, 0)
	headers, byName, nameBytes := tar.NewReader(content), map[string]Member{}, 0
	for {
		h, err := headers.Next()
		at, _ := content.Seek(0, io.SeekCurrent) // cannot fail
		switch {
		case err == io.EOF:
			return members, nil
		case err != nil:
			return members, fmt.Errorf("it is cut short or damaged near offset %d (%w)", at, err)
		case len(members) == maxMembers:
			return members, errTooManyMembers
		}
		if nameBytes += len(h.Name) + len(h.Linkname); nameBytes > maxIndexSize {
			return members, errIndexTooLarge
		}
		m := Member{Name: h.Name, Mode: h.FileInfo().Mode(), Size: h.Size, Stored: section(r, at, h.Size)}
		switch earlier, isKnown := byName[h.Linkname]; {
		case h.Typeflag == tar.TypeGNUSparse || h.PAXRecords["GNU.sparse.size"]+h.PAXRecords["GNU.sparse.major"] != "":
			m.Stored, m.Open = nil, func() (io.ReadCloser, error) { return nil, errors.New("it is stored as a sparse file") }
		case h.Typeflag == tar.TypeLink && isKnown:
			m, m.Name = earlier, h.Name
		case h.Typeflag == tar.TypeSymlink:
			m = linkTo(h.Name, h.Linkname)
		case h.Typeflag != tar.TypeReg && h.Typeflag != tar.TypeDir:
			continue
		}
		members, byName[h.Name] = append(members, m), m
	}
}

// IsDebian reports whether a file that begins so is a Debian package.
func IsDebian(head []byte) bool {
	return bytes.HasPrefix(head, []byte(ar.GLOBAL_HEADER+"debian-binary"))
}

// DebianData returns the tar archive of the files that a package installs, which may be compressed.
func DebianData(r *io.SectionReader) (data *io.SectionReader, err error) {
	defer Recover(&err)
	const mostParts = 16
	content := from(r, 0)
	parts := ar.NewReader(content)
	for range mostParts {
		h, err := parts.Next()
		if err != nil {
			break
		}
		if strings.HasPrefix(h.Name, "data.tar") {
			at, _ := content.Seek(0, io.SeekCurrent) // cannot fail
			return section(r, at, h.Size), nil
		}
	}
	return nil, errors.New("it is cut short or damaged before its data.tar")
}
