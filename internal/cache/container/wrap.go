package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	headSize     = 512 // enough of a file to tell what it is
	keptHeadSize = 64
	peekWindow   = 256 << 10 // what finding the head under a layer may cost
)

// isCache looks at the top half of the magic; the rest differs by build.
func isCache(head []byte) bool { return len(head) >= 4 && le.Uint16(head[2:]) == 0xC0DE }

// A probe tells what is under the layers of a region.
type probe struct {
	found   finding
	layers  []layer
	size    int64 // of a cache
	damage  error // in a layer; size counts what precedes it
	refusal error // the cache is past a limit
	unread  int64 // bytes after the cache that size leaves out

	prefixLength uint32
	isContainer  bool
	head         []byte // of a cache
	content      *spool // of a compressed container
	inner        *File  // what a member that is a container holds
}

// flaws lists what is wrong with a cache that can be read.
func (p *probe) flaws() (flaws []error) {
	if p.damage != nil {
		flaws = append(flaws, p.damage)
	}
	if p.unread > 0 {
		flaws = append(flaws, fmt.Errorf("%d bytes follow the cache's end at offset %d, and were not read", p.unread, p.size))
	}
	return flaws
}

func (p *probe) isCertain() bool { return p.isContainer || p.found.isCertain() }

func (p *probe) wrapping() string {
	names := make([]string, len(p.layers))
	for i, l := range p.layers {
		names[i] = string(l)
	}
	return strings.Join(names, ", ")
}

func (p *probe) describe() string {
	switch {
	case len(p.layers) == 0:
		return string(p.found)
	case p.damage != nil:
		return fmt.Sprintf("%s data that cannot be decoded (%v)", p.wrapping(), p.damage)
	default:
		return fmt.Sprintf("%s data that holds %s", p.wrapping(), p.found)
	}
}

func (p *probe) entry(name string, stored region) Entry {
	return Entry{Name: name, Size: p.size, Head: p.head, PrefixLength: p.prefixLength,
		Unread: p.unread, Wrapping: p.wrapping(), stored: stored, layers: p.layers}
}

// unwrap finds out whether stored is a cache or a compressed container, and how large.
func (s *scan) unwrap(stored region, head []byte) *probe {
	p := s.peel(stored, nil, head)
	switch {
	case p.found != aCache && !p.isContainer:
	case len(p.layers) > 0:
		s.measure(stored, p)
	default:
		p.size = stored.size
	}
	if p.found == aCache && p.refusal == nil {
		whole := p.size
		p.size = sizeToRead(p.head, whole)
		if p.unread = whole - p.size; p.size > maxCacheSize {
			p.refusal = fmt.Errorf("the cache has %d bytes, more than the limit of 1 GiB", p.size)
		}
	}
	if layerOf(head) == viteLayer && len(head) >= vitePrefixSize {
		p.prefixLength = le.Uint32(head[8:])
	}
	p.head = bytes.Clone(p.head[:min(len(p.head), keptHeadSize)])
	return p
}

// peel takes off further layers, given the head of what is under those so far.
func (s *scan) peel(stored region, layers []layer, head []byte) *probe {
	if isCache(head) {
		return &probe{found: aCache, layers: layers, head: head}
	}
	next := layerOf(head)
	here := &probe{found: identify(head), layers: layers, isContainer: isContainer(head)}
	if len(layers) == maxLayers {
		if next != brotliLayer {
			here.found = tooManyLayers
			here.refusal = fmt.Errorf("it has %s", tooManyLayers)
		}
		return here
	}
	if s.inflated >= maxCacheSize {
		return here
	}
	layers = append(slices.Clip(layers), next)
	inner, err := s.peek(stored, layers)
	if len(inner) < 4 && next == brotliLayer {
		return here
	}
	if len(inner) < 4 && err != io.EOF {
		return &probe{found: unknownData, layers: layers, damage: err}
	}
	p := s.peel(stored, layers, inner)
	// Much that is not Brotli decodes as Brotli for a while.
	if next == brotliLayer && p.found != aCache && p.refusal == nil && (here.isCertain() || !p.isCertain()) {
		return here
	}
	return p
}

// peek returns the head of what is under the layers, and what cut it short.
func (s *scan) peek(stored region, layers []layer) (head []byte, err error) {
	s.inflater.allowance, s.inflater.peeking = peekWindow, true
	r := s.inflater.open(stored, layers)
	buffer := make([]byte, 2*headSize)
	var n int
	for len(head) < headSize && err == nil {
		n, err = r.Read(buffer[len(head):headSize])
		head = buffer[:len(head)+n]
	}
	// What the decoder made beyond the head was work too, and counts.
	for at := s.inflater.consumed(); err == nil && at == s.inflater.consumed(); {
		_, err = r.Read(buffer[headSize:])
	}
	s.charge(peekWindow-s.inflater.allowance, s.inflater.allowance < 0)
	return head, err
}

// charge counts decompression. A decoder that did not reach its end may have
// made a window's worth more than it put out.
func (s *scan) charge(output int64, cutOff bool) {
	if s.inflated += output; cutOff {
		s.inflated += maxWindow
	}
}

// measure decompresses a cache into nothing, so that a bomb is refused without being held.
// A container is kept, since its parts are read in any order.
func (s *scan) measure(stored region, p *probe) {
	earned := maxExpansion * min(stored.size, maxCacheSize)
	allowance := min(earned+s.slack, maxCacheSize-s.inflated)
	s.inflater.allowance, s.inflater.peeking = allowance, false
	var err error
	kept := io.Discard
	if p.isContainer {
		p.content = s.newSpool()
		kept = p.content
	}
	if allowance > 0 {
		p.size, err = io.Copy(kept, s.inflater.open(stored, p.layers))
	}
	refused := allowance <= 0 || s.inflater.allowance < 0 || errors.Is(err, errAllowance)
	spent := allowance - s.inflater.allowance
	s.slack = max(0, s.slack-max(0, spent-earned))
	s.charge(spent, err != nil)
	if refused && p.content != nil {
		p.content.discard()
	}
	switch _, lacksRoom := errors.AsType[spoolError](err); {
	case lacksRoom:
		p.refusal = err
	case refused && s.inflated >= maxCacheSize:
		p.refusal = fmt.Errorf("the %s data takes the file past the limit of 1 GiB after decompression", p.wrapping())
	case refused:
		p.refusal = fmt.Errorf("the %d bytes of %s data expand past the limit of %d times their size, plus %d MiB a file",
			stored.size, p.wrapping(), maxExpansion, freeExpansion>>20)
	case err != nil && p.size < 4:
		p.refusal = fmt.Errorf("the %s data is damaged at its start (%v)", p.wrapping(), err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		p.damage = fmt.Errorf("the %s data is cut short at offset %d; the first %d bytes were read",
			p.wrapping(), stored.offset+s.inflater.consumed(), p.size)
	case err != nil:
		p.damage = fmt.Errorf("the %s data is damaged before offset %d (%v); %d bytes were read, and those after the damage may be wrong",
			p.wrapping(), stored.offset+s.inflater.consumed(), err, p.size)
	}
}
