package container

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
)

// A content opens a fresh reader over the same bytes each time.
type content func() (io.Reader, error)

// A probe is the result of peeling the layers off a region.
type probe struct {
	content content
	size    int64
	layers  []string
	head    []byte // the first bytes under the last layer
	damage  []string
	err     error
}

func (p probe) wrapping() string { return strings.Join(p.layers, ", ") }

var errNoCache = errors.New("not a V8 code cache")

func isCache(head []byte) bool { return len(head) >= 4 && le.Uint16(head[2:]) == 0xC0DE }

func (s *scan) unwrap(stored region) probe {
	p := probe{content: func() (io.Reader, error) { return stored.reader(), nil }, size: stored.size}
	if isCache(stored.bytes(0, 4)) {
		return p
	}
	p.layers = []string{"Brotli"}
	p.content = func() (io.Reader, error) { return brotli.NewReader(stored.reader()), nil }
	if bytes.HasPrefix(stored.bytes(0, 2), []byte("\x1f\x8b")) {
		p.layers = []string{"gzip"}
		p.content = func() (io.Reader, error) { return gzip.NewReader(stored.reader()) }
	}
	r, err := p.content()
	head := make([]byte, 4)
	if err == nil {
		_, err = io.ReadFull(r, head)
	}
	if err != nil || !isCache(head) {
		return probe{err: errNoCache}
	}
	limit := min(maxCacheSize, s.slack+maxExpansion*stored.size)
	n, err := io.Copy(io.Discard, io.LimitReader(r, limit))
	if p.size = n + 4; p.size > limit {
		p.err = fmt.Errorf("the %s data expands past the limit of %d bytes", p.wrapping(), limit)
	} else if err != nil {
		p.damage = []string{fmt.Sprintf("the %s data is damaged after %d bytes of output: %v", p.wrapping(), p.size, err)}
	}
	return p
}

type brotliSniffer struct{}

func explain(whole region, _ []byte, _ probe) error {
	if whole.size == 0 {
		return errors.New("the file is empty")
	}
	return errNoCache
}
