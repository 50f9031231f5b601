package decode

import (
	"encoding/binary"
	"hash/adler32"
)

// ChecksumMatches reports whether the header's checksum is that of the payload.
// A header with no checksum, or with zero for one, is not checked.
func (c *Cache) ChecksumMatches() (matches, checked bool) {
	h := &c.Header
	first, second := h.value("checksum"), h.value("checksum_2")
	end := h.Size + h.PayloadLength
	if first == 0 && second == 0 || end > len(c.Data) {
		return false, false
	}
	// Versions differ on whether the reservations count, and builds on the algorithm.
	starts := []int{h.Size}
	if reservation, ok := h.Field("reservation"); ok {
		starts = append(starts, reservation.Offset)
	}
	_, hasTwoWords := h.Field("checksum_2")
	for _, start := range starts {
		content := c.Data[start:end]
		if hasTwoWords {
			a, b := wordSums(content, c.Build.PointerSize)
			matches = matches || a == first && b == second
		} else {
			matches = matches || adlerFromZero(content) == first || fletcher32(content) == first
		}
	}
	return matches, true
}

func (c *Cache) verifyChecksum() (problems problemList) {
	if matches, checked := c.ChecksumMatches(); checked && !matches {
		field, _ := c.Header.Field("checksum")
		problems.add(field.Offset, Warning, "the checksum does not match the payload: the file was changed after V8 wrote it")
	}
	return problems
}

// adlerFromZero is Adler-32 begun at 0, as V8 has it, rather than at 1.
func adlerFromZero(content []byte) uint32 {
	const modulus = 65521
	sum := adler32.Checksum(content)
	a := (sum&0xffff + modulus - 1) % modulus
	b := (sum>>16 + modulus - uint32(len(content)%modulus)) % modulus
	return b<<16 | a
}

func fletcher32(content []byte) uint32 {
	var a, b uint32
	for _, value := range content {
		a = (a + uint32(value)) % 65535
		b = (b + a) % 65535
	}
	return b<<16 | a
}

// wordSums is the running sum over pointer-sized words of V8 7.9 and older.
func wordSums(content []byte, wordSize int) (uint32, uint32) {
	a, b := uint64(1), uint64(0)
	for ; len(content) >= wordSize; content = content[wordSize:] {
		if wordSize == 8 {
			a += binary.LittleEndian.Uint64(content)
		} else {
			a += uint64(binary.LittleEndian.Uint32(content))
		}
		b += a
	}
	if wordSize == 8 {
		a, b = a^a>>32, b^b>>32
	}
	return uint32(a), uint32(b)
}
