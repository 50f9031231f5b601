package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/mikelolasagasti/xz"
	"github.com/ulikunitz/xz/lzma"
)

const lzmaPropertiesSize = 5

var errDictionary = fmt.Errorf("it needs a dictionary larger than the limit of %d MiB", MaxDictionary>>20)

// openLZMA never makes a dictionary larger than the data, whose size may be UnknownSize.
func openLZMA(properties []byte, size int64, r io.Reader) (io.Reader, error) {
	if len(properties) != lzmaPropertiesSize {
		return nil, errors.New("its LZMA properties are damaged")
	}
	dictionary := int64(le.Uint32(properties[1:]))
	if size != UnknownSize {
		dictionary = min(dictionary, size)
	}
	if dictionary > MaxDictionary {
		return nil, errDictionary
	}
	header := le.AppendUint64(le.AppendUint32([]byte{properties[0]}, uint32(max(dictionary, lzma.MinDictCap))), uint64(size))
	return lzma.NewReader(bufio.NewReaderSize(io.MultiReader(bytes.NewReader(header), r), 64<<10))
}

// openLZMA2 presents the data as the one block of an xz stream, since that
// library decodes it much faster than any that takes bare LZMA2.
func openLZMA2(properties []byte, size int64, r io.Reader) (io.Reader, error) {
	const largestCode, lzma2Filter = 40, 0x21
	if len(properties) != 1 || properties[0] > largestCode {
		return nil, errors.New("its LZMA2 properties are damaged")
	}
	dictionaryOf := func(code byte) int64 { return int64(2|code&1) << (code/2 + 11) }
	code := properties[0]
	for code > 0 && dictionaryOf(code-1) >= size {
		code--
	}
	if dictionaryOf(code) > MaxDictionary {
		return nil, errDictionary
	}
	withCRC := func(b ...byte) []byte { return le.AppendUint32(b, crc32.ChecksumIEEE(b)) }
	headers := slices.Concat([]byte("\xfd7zXZ\x00"), withCRC(0, 0), withCRC(2, 0, lzma2Filter, 1, code, 0, 0, 0))
	decoded, err := xz.NewReader(io.MultiReader(bytes.NewReader(headers), r), MaxDictionary)
	// The stream has no index, so it must not be read to its end.
	return io.LimitReader(decoded, size), err
}
