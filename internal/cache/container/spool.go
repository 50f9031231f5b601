package container

import (
	"bytes"
	"fmt"
	"os"
)

// A spool keeps what was decompressed, so that it can be read in any order and is decompressed once.
// Past a little, it moves to a temporary file that has no name and ends with the spool or the process.
// It is written by one goroutine, and read only after that.
type spool struct {
	budget *budget
	memory []byte
	file   *os.File
	size   int64
}

func (b *budget) newSpool() *spool {
	s := &spool{budget: b}
	b.spools = append(b.spools, s)
	return s
}

func (s *spool) Write(p []byte) (n int, err error) {
	if s.file == nil {
		if s.budget.held.Add(int64(len(p))) <= maxHeld {
			if needed := len(s.memory) + len(p); needed > cap(s.memory) {
				// append would grow by a quarter, and leave five times the size as garbage.
				s.memory = append(make([]byte, 0, min(2*needed, maxHeld)), s.memory...)
			}
			s.memory, s.size = append(s.memory, p...), s.size+int64(len(p))
			return len(p), nil
		}
		s.budget.held.Add(-int64(len(p)))
		err = s.moveToFile()
	}
	if err == nil {
		n, err = s.file.Write(p)
	}
	if s.size += int64(n); err != nil {
		return n, spoolError{err}
	}
	return n, nil
}

func (s *spool) moveToFile() error {
	file, err := createTemporary()
	if err != nil {
		return err
	}
	if _, err := file.Write(s.memory); err != nil {
		_ = file.Close()
		return err
	}
	s.budget.held.Add(-s.size)
	s.file, s.memory = file, nil
	return nil
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if s.file != nil {
		return s.file.ReadAt(p, offset)
	}
	return bytes.NewReader(s.memory).ReadAt(p, offset)
}

// since returns what was written from an offset on.
func (s *spool) since(offset int64) region { return region{s, offset, s.size - offset} }

// discard spares the disk the wait for a collection.
func (s *spool) discard() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
	}
	s.budget.held.Add(-int64(len(s.memory)))
	s.memory = nil
}

// A spoolError is no fault of the file that is being read.
type spoolError struct{ error }

func (e spoolError) Error() string {
	return fmt.Sprintf("there is no room for it in the folder for temporary files (%v)", e.error)
}
