package container

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/jscls/jscls/internal/cache/archive"
)

// A layer is one compression or prefix around a cache.
type layer string

const (
	brotliLayer layer = "Brotli"
	gzipLayer   layer = "gzip"
	zstdLayer   layer = "Zstandard"
	xzLayer     layer = "xz"
	bzip2Layer  layer = "bzip2"
	viteLayer   layer = "electron-vite prefix"
)

const vitePrefixSize = 28

// layerOf names the only layer that head can begin.
func layerOf(head []byte) layer {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b\x08")):
		return gzipLayer
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return zstdLayer
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		return xzLayer
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasPrefix(head[min(len(head), 4):], []byte("1AY&SY")):
		return bzip2Layer
	case bytes.HasPrefix(head, []byte("EVBC0001")):
		return viteLayer
	default:
		return brotliLayer // it has no magic
	}
}

var errAllowance = errors.New("expands past the limit")

// An inflater takes layers off. It reuses its decoders, which matters to an
// archive of many small files, so it has one stream open at a time.
type inflater struct {
	allowance int64 // how much more all layers together may put out
	peeking   bool  // only the first bytes are wanted

	decoders *[maxLayers]decoders
}

type decoders struct {
	input  trickle
	brotli brotli.Reader
	gzip   gzip.Reader
	zstd   *zstd.Decoder
	xz     *xz.Reader
}

// idleDecoders serve a folder of many files, each of which may be Brotli.
var idleDecoders = sync.Pool{New: func() any { return new([maxLayers]decoders) }}

func (in *inflater) release() {
	if in.decoders == nil {
		return
	}
	for i := range in.decoders {
		in.decoders[i].input.drop()
	}
	idleDecoders.Put(in.decoders)
	in.decoders = nil
}

// open returns what is under the layers. Errors come when it is read.
func (in *inflater) open(stored region, layers []layer) io.Reader {
	var r io.Reader = stored.reader()
	for depth, l := range layers {
		if in.decoders == nil {
			in.decoders = idleDecoders.Get().(*[maxLayers]decoders)
		}
		d := &in.decoders[depth]
		d.input.reset(r, in.peeking && l == brotliLayer)
		decoded, err := d.start(l)
		if err != nil {
			return failedReader{err}
		}
		r = meteredReader{decoded, &in.allowance}
	}
	return r
}

// consumed tells how far into the stored bytes the outermost layer has got.
func (in *inflater) consumed() int64 { return in.decoders[0].input.count }

func (d *decoders) start(l layer) (r io.Reader, err error) {
	switch l {
	case brotliLayer:
		return &d.brotli, d.brotli.Reset(&d.input)
	case gzipLayer:
		return &d.gzip, d.gzip.Reset(&d.input)
	case zstdLayer:
		if d.zstd == nil {
			// With one decoder there are no goroutines, so nothing needs closing.
			d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
			if err != nil {
				return nil, err
			}
		}
		return d.zstd, d.zstd.Reset(&d.input)
	case xzLayer:
		if d.xz == nil {
			d.xz, _ = xz.NewReader(nil, archive.MaxDictionary) // fails only on input
		}
		return d.xz, d.xz.Reset(&d.input)
	case bzip2Layer:
		return bzip2.NewReader(&d.input), nil
	default:
		_, err = io.CopyN(io.Discard, &d.input, vitePrefixSize)
		return &d.input, err
	}
}

// A trickle feeds a decoder a little at a time. Brotli puts out what it has
// only when it runs out of input, and drops it when it meets damage.
type trickle struct {
	source *bufio.Reader
	count  int64
	narrow bool
}

func (t *trickle) reset(source io.Reader, narrow bool) {
	if t.source == nil {
		t.source = bufio.NewReader(nil)
	}
	t.source.Reset(source)
	t.count, t.narrow = 0, narrow
}

// drop lets go of the source, which may be a container in memory.
func (t *trickle) drop() {
	if t.source != nil {
		t.source.Reset(nil)
	}
}

func (t *trickle) Read(p []byte) (int, error) {
	const sip = 256
	n, err := t.source.Read(p[:min(len(p), sip)])
	if t.narrow && t.count == 0 && n > 0 {
		p[0] = narrowWindow(p[0])
	}
	t.count += int64(n)
	return n, err
}

// ReadByte keeps gzip from buffering ahead, so that count is where it stands.
func (t *trickle) ReadByte() (byte, error) {
	b, err := t.source.ReadByte()
	if err == nil {
		t.count++
	}
	return b, err
}

// narrowWindow rewrites a Brotli stream's first byte to declare a window of at
// most 256 KiB (RFC 7932, section 9.1). Its first bytes decode alike, and a
// look at them no longer lets a dozen bytes cost 16 MiB of work.
func narrowWindow(first byte) byte {
	if first&1 != 0 && first&0x0e != 0 {
		return first&^0x0e | 0x02
	}
	return first
}

type meteredReader struct {
	source    io.Reader
	allowance *int64
}

func (m meteredReader) Read(p []byte) (int, error) {
	if *m.allowance < 0 {
		return 0, errAllowance
	}
	n, err := m.source.Read(p)
	*m.allowance -= int64(n)
	return n, err
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }
