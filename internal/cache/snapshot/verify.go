package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/adler32"
)

// Verify recomputes the checksums of a snapshot that is the whole of file, as
// Chromium's and Electron's are. A copy that was once converted as text fails.
func (b *Blob) Verify(file []byte) error {
	const stored, covered = 8, 12
	if b.Offset != 0 || len(file) < covered {
		return errors.New("the snapshot is not a file of its own")
	}
	if got, want := checksum(file[covered:]), binary.LittleEndian.Uint32(file[stored:]); got != want {
		return fmt.Errorf("the snapshot's checksum is %08x, but its header says %08x", got, want)
	}
	if got := checksum(b.section); b.HasChecksum && got != b.Checksum {
		return fmt.Errorf("the read-only snapshot's checksum is %08x, but the header says %08x", got, b.Checksum)
	}
	return nil
}

// checksum is Adler-32 as V8 calls it, starting from 0 instead of 1.
func checksum(data []byte) uint32 {
	const modulus = 65521
	sum := adler32.Checksum(data)
	low := (sum&0xffff + modulus - 1) % modulus
	high := (sum>>16 + modulus - uint32(len(data)%modulus)) % modulus
	return high<<16 | low
}
