package container

import (
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/internal/cache/archive"
)

// A packedFile is a member of an archive, and what has become of it.
type packedFile struct {
	archive.Member
	isWanted bool
	content  region
	// err says why the content is missing or incomplete.
	err error
}

func regionOfSection(r *io.SectionReader) region {
	source, offset, size := r.Outer()
	return region{source, offset, size}
}

// An allowance is how much an archive may still expand to, on all goroutines.
type allowance struct {
	left    atomic.Int64
	refusal error
}

func (a *allowance) take(size int64) bool {
	if size > maxCacheSize {
		return false
	}
	if a.left.Add(-size) < 0 {
		a.left.Add(size)
		return false
	}
	return true
}

// meter counts data of an unknown size as it comes.
func (a *allowance) meter(r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if !a.take(int64(n)) {
			a.left.Store(0)
			return 0, a.refusal
		}
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// withAllowance lets an archive expand. The ratio holds for the outermost file, so that nesting earns nothing.
func (s *scan) withAllowance(work func(*allowance)) {
	a, limit := &allowance{}, maxExpansion*min(s.outerSize, maxCacheSize)+freeExpansion-s.unpacked
	a.refusal = fmt.Errorf("it expands past the limit of %d times the file's size, plus %d MiB", maxExpansion, freeExpansion>>20)
	if limit > maxCacheSize-s.inflated {
		limit, a.refusal = maxCacheSize-s.inflated, errPastTotal
	}
	a.left.Store(limit)
	work(a)
	s.unpacked += limit - a.left.Load()
	s.inflated += limit - a.left.Load()
}

// expand is an archive.Expander.
func (s *scan) expand(stream io.Reader) (content *io.SectionReader, err error) {
	kept := s.newSpool()
	s.withAllowance(func(a *allowance) { _, err = io.Copy(kept, a.meter(stream)) })
	s.opened += kept.size
	return kept.since(0).reader(), err
}

// unpack gives each wanted member its content. It decompresses no block twice, and none beyond its last wanted member.
func (s *scan) unpack(members []packedFile) {
	s.withAllowance(func(a *allowance) {
		blocks := blocksToRead(members, a)
		var next atomic.Int64
		var workers sync.WaitGroup
		for range min(len(blocks), runtime.GOMAXPROCS(0), maxDecoders) {
			kept := s.newSpool()
			workers.Go(func() {
				buffer := make([]byte, 128<<10)
				for i := next.Add(1); i <= int64(len(blocks)); i = next.Add(1) {
					for _, m := range blocks[i-1] {
						start := kept.size
						m.err = m.copyTo(kept, a, buffer)
						m.content = kept.since(start)
						if m.err != nil && m.IsSolid {
							failAfter(m, blocks[i-1])
							break
						}
					}
				}
			})
		}
		workers.Wait()
	})
	for _, m := range members {
		s.opened += m.content.size
	}
}

// failAfter spares the rest of a solid block, each of which would be decompressed from the block's start again.
func failAfter(failed *packedFile, block []*packedFile) {
	for i := len(block) - 1; block[i] != failed; i-- {
		block[i].err = fmt.Errorf("it is compressed together with %s: %w", quote(failed.Name), failed.err)
	}
}

// blocksToRead refuses by the declared sizes, so that a bomb is not decompressed at all.
func blocksToRead(members []packedFile, a *allowance) (blocks [][]*packedFile) {
	type progress struct {
		index   int
		skipped int64 // bytes of unwanted members since the last wanted one
	}
	byBlock := map[int]*progress{}
	for i := range members {
		m := &members[i]
		if m.Stored != nil {
			m.content = regionOfSection(m.Stored)
		}
		if m.Open == nil || m.Mode.IsDir() || m.Size == 0 {
			continue
		}
		if byBlock[m.Block] == nil {
			byBlock[m.Block] = &progress{index: -1}
		}
		block, size := byBlock[m.Block], min(max(m.Size, 0), maxCacheSize+1)
		if m.isWanted && !a.take(block.skipped+size) {
			m.err = a.refusal
		}
		if !m.isWanted || m.err != nil {
			if m.IsSolid {
				block.skipped += size
			}
			continue
		}
		if block.skipped = 0; block.index < 0 {
			block.index, blocks = len(blocks), append(blocks, nil)
		}
		blocks[block.index] = append(blocks[block.index], m)
	}
	return blocks
}

func (m *packedFile) copyTo(kept *spool, a *allowance, buffer []byte) (err error) {
	defer archive.Recover(&err)
	stream, err := m.Open()
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }() // only read from
	if m.Size == archive.UnknownSize {
		m.Size, err = io.CopyBuffer(kept, a.meter(stream), buffer)
		return err
	}
	// Asking for one byte more has the checksum verified.
	n, err := io.CopyBuffer(kept, io.LimitReader(stream, m.Size+1), buffer)
	if err == nil && n != m.Size {
		err = fmt.Errorf("it does not have its declared size of %d bytes", m.Size)
	}
	return err
}
