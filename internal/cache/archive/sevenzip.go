package archive

import (
	"bytes"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/bodgit/sevenzip"
)

const sevenZipMagic = "7z\xbc\xaf\x27\x1c"

// sevenZipStart returns the offset of a signature whose checksum holds, or -1.
func sevenZipStart(stub []byte) int64 {
	const headerSize = 32
	for at := 0; ; at++ {
		next := bytes.Index(stub[at:], []byte(sevenZipMagic))
		if at += next; next < 0 || at+headerSize > len(stub) {
			return -1
		}
		if crc32.ChecksumIEEE(stub[at+12:at+headerSize]) == le.Uint32(stub[at+8:]) {
			return int64(at)
		}
	}
}

// The library's own decoders allocate whatever the archive asks for, up to 4 GiB.
var boundDecoders = sync.OnceFunc(func() {
	register := func(method string, open func(properties []byte, size int64, r io.Reader) (io.Reader, error)) {
		sevenzip.RegisterDecompressor([]byte(method), func(properties []byte, size uint64, inputs []io.ReadCloser) (io.ReadCloser, error) {
			if len(inputs) != 1 {
				return nil, errors.New("a decoder has the wrong number of inputs")
			}
			r, err := open(properties, int64(min(size, math.MaxInt64)), inputs[0])
			return io.NopCloser(r), err
		})
	}
	refuse := func(reason error) func([]byte, int64, io.Reader) (io.Reader, error) {
		return func([]byte, int64, io.Reader) (io.Reader, error) { return nil, reason }
	}
	register("\x03\x01\x01", openLZMA)
	register("\x21", openLZMA2)
	register("\x06\xf1\x07\x01", refuse(errEncrypted))
	register("\x03\x04\x01", refuse(errors.New("it is compressed with PPMd; unpack it with 7-Zip first")))
	register("\x04\xf7\x11\x01", refuse(errors.New("it is compressed with a fork of 7-Zip; unpack it with that first")))
})

func listSevenZip(r *io.SectionReader, _ Expander) ([]Member, error) {
	boundDecoders()
	z, err := sevenzip.NewReader(r, r.Size())
	if errors.Is(err, errEncrypted) {
		return nil, errEncrypted
	} else if err != nil {
		return nil, fmt.Errorf("its table of contents, at its end, is missing or damaged (%w)", err)
	}
	members := make([]Member, len(z.File))
	for i, f := range z.File {
		members[i] = Member{
			Name: strings.ReplaceAll(f.Name, `\`, "/"), Mode: f.Mode(), Size: int64(min(f.UncompressedSize, math.MaxInt64)),
			Block: f.Stream, IsSolid: true,
			Open: func() (io.ReadCloser, error) {
				content, err := f.Open()
				return &checkedReader{content, crc32.NewIEEE(), f.CRC32}, err
			},
		}
	}
	return members, nil
}

// A checkedReader fails at its end if the CRC-32 is recorded and differs.
type checkedReader struct {
	io.ReadCloser
	sum  hash.Hash32
	want uint32
}

func (c *checkedReader) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.sum.Write(p[:n])
	if err == io.EOF && c.want != 0 && c.sum.Sum32() != c.want {
		err = fmt.Errorf("it has the CRC-32 %08x, but %08x is recorded for it", c.sum.Sum32(), c.want)
	}
	return n, err
}
