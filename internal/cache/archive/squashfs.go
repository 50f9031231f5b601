package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
)

// The tables of SquashFS 4 are read here, and only its compression by libraries. Of the two
// Go readers, one links code under the GPL, and the other allocates whatever an image declares.

type superblock struct {
	Magic, Inodes, Time, BlockSize, Fragments           uint32
	Compression, BlockLog, Flags, IDs, Major, Minor     uint16
	Root, Size, IDTable, AttributeTable                 int64
	InodeTable, FolderTable, FragmentTable, ExportTable int64
}

const (
	folderInode = 1 + iota
	fileInode
	linkInode
	extendedInodes = 7 // added to each of those

	noFragment = math.MaxUint32
)

func isSquashFS(head []byte) bool {
	const versionAt = 28
	return len(head) >= versionAt+2 && string(head[:4]) == "hsqs" && le.Uint16(head[versionAt:]) == 4
}

// appImageContent returns the image that follows the section headers of an ELF file, or nil.
func appImageContent(r *io.SectionReader) *io.SectionReader {
	const headerSize, is64Bit = 64, 2
	header := read(r, 0, headerSize)
	if len(header) < headerSize || string(header[:4]) != "\x7fELF" {
		return nil
	}
	table, sizes := int64(le.Uint32(header[0x20:])), header[0x2e:]
	if header[4] == is64Bit {
		table, sizes = int64(le.Uint64(header[0x28:])), header[0x3a:]
	}
	// Some makers pad the program, or put its last section after the table.
	const mostPadding = 1 << 20
	end := table + int64(le.Uint16(sizes))*int64(le.Uint16(sizes[2:]))
	after := read(r, end, mostPadding)
	if at := bytes.Index(after, []byte("hsqs")); at >= 0 && isSquashFS(after[at:]) {
		return from(r, end+int64(at))
	}
	return nil
}

type squashImage struct {
	superblock
	r        *io.SectionReader
	tables   blockReader
	metadata map[int64]metadataBlock
	spent    int64 // bytes of tables and names
	visited  map[int64]bool
	members  []Member
	// fragments has a reader for each shared block, so that its files decompress it once.
	fragments map[uint32]*fragment
}

func listSquashFS(r *io.SectionReader, _ Expander) ([]Member, error) {
	const smallestBlock, largestBlock = 4 << 10, 1 << 20
	s := &squashImage{r: r, metadata: map[int64]metadataBlock{}, visited: map[int64]bool{}, fragments: map[uint32]*fragment{}}
	if err := binary.Read(from(r, 0), le, &s.superblock); err != nil || s.BlockSize < smallestBlock || s.BlockSize > largestBlock {
		return nil, errors.New("its header is cut short or damaged")
	}
	if s.Size > r.Size() {
		return nil, fmt.Errorf("it ends after %d of its %d bytes, and its table of contents is at its end", r.Size(), s.Size)
	}
	s.tables = blockReader{s.r, s.Compression}
	err := s.inode("", s.Root, 0)
	return s.members, err
}

// inode lists what a reference leads to: a block of the table of inodes, and an offset in that.
func (s *squashImage) inode(name string, reference int64, depth int) error {
	if s.spent += int64(len(name)); len(s.members) == maxMembers {
		return errTooManyMembers
	}
	c := s.cursor(s.InodeTable+reference>>16, int(reference&0xffff))
	kind, m := c.uint16(), Member{Name: name, Mode: fs.FileMode(c.uint16()) & fs.ModePerm}
	c.bytes(12) // owner, group, time and number
	switch kind {
	case folderInode, folderInode + extendedInodes:
		if s.visited[reference] || depth > maxDepth {
			return fmt.Errorf("the folder %q lies in itself, or deeper than the limit of %d", name, maxDepth)
		}
		s.visited[reference], m.Mode = true, fs.ModeDir
		s.members = append(s.members, m)
		return s.folder(name, c, kind != folderInode, depth)
	case fileInode, fileInode + extendedInodes:
		if s.file(&m, c, kind != fileInode); c.err == nil {
			s.members = append(s.members, m)
		}
	case linkInode, linkInode + extendedInodes:
		c.uint32()
		s.members = append(s.members, linkTo(name, string(c.bytes(int(min(c.uint32(), maxLinkSize))))))
	}
	return c.err
}

func (s *squashImage) folder(name string, inode *metadataCursor, isExtended bool, depth int) error {
	const ownEntries, runHeaderSize, entryHeaderSize = 3, 12, 8
	var block, size int64
	if isExtended {
		inode.uint32()
		size, block = int64(inode.uint32()), int64(inode.uint32())
		inode.bytes(6)
	} else {
		block = int64(inode.uint32())
		inode.uint32()
		size = int64(inode.uint16())
	}
	c := s.cursor(s.FolderTable+block, int(inode.uint16()))
	if inode.err != nil {
		return inode.err
	}
	if name != "" {
		name += "/"
	}
	for size -= ownEntries; size > 0 && c.err == nil; size -= runHeaderSize {
		count, inodeBlock, _ := int64(c.uint32())+1, int64(c.uint32()), c.uint32()
		for ; count > 0; count-- {
			offset, _, length := int64(c.uint16()), c.uint32(), int(c.uint16())+1
			child := name + string(c.bytes(length))
			if size -= int64(entryHeaderSize + length); c.err != nil {
				return c.err
			}
			if err := s.inode(child, inodeBlock<<16|offset, depth+1); err != nil {
				return err
			}
		}
	}
	return c.err
}

func (s *squashImage) file(m *Member, c *metadataCursor, isExtended bool) {
	content := squashFile{blocks: s.tables, blockSize: int64(s.BlockSize)}
	var index uint32
	if isExtended {
		content.next, m.Size = c.int64(), c.int64()&math.MaxInt64
		c.bytes(12) // holes and links
		index, content.tailOffset, _ = c.uint32(), int64(c.uint32()), c.uint32()
	} else {
		content.next, index, content.tailOffset, m.Size = int64(c.uint32()), c.uint32(), int64(c.uint32()), int64(c.uint32())
	}
	count := m.Size / content.blockSize
	if m.Block = -len(s.members); index != noFragment {
		m.Block, content.tail = int(index), s.fragment(index, c)
	} else if m.Size%content.blockSize > 0 {
		count++
	}
	content.lengths, content.left = c.bytes(int(min(4*count, maxIndexSize+1))), m.Size
	m.Open = func() (io.ReadCloser, error) {
		reading := content
		return io.NopCloser(&reading), nil
	}
}

// fragment looks up a block of the ends of several files. A failure becomes that of the inode.
func (s *squashImage) fragment(index uint32, inode *metadataCursor) *fragment {
	const entrySize, perBlock, mostBytes = 16, metadataSize / 16, 1 << 30
	if int64(len(s.fragments))*int64(s.BlockSize) > mostBytes {
		inode.err = errors.New("its shared blocks take more than the limit of 1 GiB")
	} else if s.fragments[index] == nil {
		place := append(read(s.r, s.FragmentTable+8*int64(index/perBlock), 8), bytes.Repeat([]byte{0xff}, 8)...)
		c := s.cursor(int64(le.Uint64(place)), int(index%perBlock)*entrySize)
		if s.fragments[index] = (&fragment{offset: c.int64(), length: c.uint32()}); c.err != nil {
			inode.err = c.err
		}
	}
	return s.fragments[index]
}
