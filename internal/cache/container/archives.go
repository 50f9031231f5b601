package container

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/cache/archive"
)

func isArchive(head []byte) bool {
	_, ok := archive.ByHead(head)
	return ok || archive.IsDebian(head)
}

// beginPackage starts on a format that wraps an app. Opening one is costly,
// so everything that any caller may want is listed at once.
func (s *scan) beginPackage(kind string) {
	if s.file.Kind != "" {
		return // it is the payload of another format
	}
	if s.file.Kind, s.file.index = kind, true; s.nesting == 0 {
		s.keepOthers, s.file.isPackage = true, true
	}
}

// readDebian lists the files that a package installs as its own.
func (s *scan) readDebian(whole region) error {
	const kind = "Debian package"
	s.beginPackage(kind)
	data, err := archive.DebianData(whole.reader())
	if err != nil {
		s.problem("%v", err)
		return nil
	}
	if s.debianLayers++; s.debianLayers > maxNesting {
		return errTooDeep
	}
	stored := regionOfSection(data)
	if err := s.readFormat(stored, stored.bytes(0, headSize)); err != nil {
		s.problem("its data.tar cannot be read: %v", err)
	}
	s.file.Kind = kind
	return nil
}

// readEmbeddedZip finds the archive in a Squirrel installer, or at the end of an NW.js app's executable.
func (s *scan) readEmbeddedZip(whole region) {
	var last region
	markers := 0
	whole.find(archive.ZipEnd, func(offset int64) bool {
		if found := archive.ZipEndingAt(whole.reader(), offset); found != nil {
			last = regionOfSection(found)
		}
		markers++
		return markers < maxMarkers
	})
	if last.size > 0 {
		s.readArchive(archive.Zip, last)
		s.file.Kind = "executable with a zip archive"
	}
}

func (s *scan) readArchive(format archive.Format, whole region) {
	s.beginPackage(format.Name)
	listed, err := format.List(whole.reader(), s.expand)
	if err != nil {
		s.problem("%v", err)
	}
	if s.members+len(listed) > maxMembers {
		s.stop("it holds more than the limit of %d files", maxMembers)
		return
	}
	members := make([]packedFile, len(listed))
	for i, m := range listed {
		m.Name = strings.TrimSuffix(strings.TrimPrefix(m.Name, "./"), "/")
		members[i].Member = m
	}
	apps := layoutOf(members)
	for i := range members {
		members[i].isWanted = !apps.isRuntimePart(members[i].Name) || isSnapshotName(members[i].Name)
	}
	s.unpack(members)
	s.addMembers(members, apps, whole.size)
	s.attachRuntimes(members, apps, func(i int) runtimeFile { return s.lateFile(format, whole, i) })
}

// addMembers lists what was unpacked. An asar comes before the files that it keeps beside it.
func (s *scan) addMembers(members []packedFile, apps layout, storedSize int64) {
	s.file.resources = apps.resources
	s.file.holdsApp = s.file.holdsApp || len(apps.resources) > 0
	s.beside = map[string]*packedFile{}
	isFilled := map[string]bool{}
	// Hard links, and equal files in an installer, share their bytes.
	room := storedSize
	for i := range members {
		m := &members[i]
		if isFilled[path.Dir(m.Name)] = true; isBesideAsar(m.Name) && m.Mode.IsRegular() {
			s.beside[m.Name] = m
		}
		if m.Stored == nil {
			room += m.content.size
		} else {
			room = max(room, m.content.offset+m.content.size)
		}
	}
	for _, late := range []bool{false, true} {
		for i := range members {
			m := &members[i]
			isClaimed := late && m.Mode.IsRegular() && s.beside[m.Name] == nil
			if isBesideAsar(m.Name) == late && !isClaimed && !apps.isRuntimePart(m.Name) && !s.stopped {
				s.addMember(m, isFilled[m.Name], room)
			}
		}
	}
}

func isBesideAsar(name string) bool { return strings.Contains(name, ".asar.unpacked/") }

func (s *scan) addMember(m *packedFile, isFilled bool, room int64) {
	switch {
	case m.Mode.IsDir():
		if s.keepOthers && !isFilled && m.Name != "" && m.Name != "." {
			s.listOther(Other{Name: m.Name, IsFolder: true})
		}
	case m.err != nil && m.content.size == 0:
		s.problem("%s was not read: %v", quote(m.Name), m.err)
	case m.Mode&fs.ModeSymlink != 0:
		if target := string(m.content.bytes(0, maxNameSize)); s.keepOthers {
			s.listOther(Other{Name: m.Name, Link: linkTarget(m.Name, target)})
		}
	case m.Mode.IsRegular():
		s.addContent(m.content, room, m.asMember(m.Name))
	}
}

func (m *packedFile) asMember(name string) member {
	return member{name: named(name), size: max(m.Size, m.content.size), executable: m.Mode&0o100 != 0, damage: m.err}
}

// linkTarget counts an absolute target from the archive's top, as an installed package would.
func linkTarget(name, target string) string {
	if path.IsAbs(target) {
		return path.Join(".", path.Clean(target))
	}
	return path.Join(path.Dir(name), target)
}

// takeBeside gives an asar inside an archive one of the files in its .unpacked folder, once.
func (s *scan) takeBeside(name string) (*packedFile, error) {
	m := s.outer.beside[s.nameInOuter+".unpacked/"+name]
	switch {
	case m == nil:
		return nil, fs.ErrNotExist
	case m.err != nil && m.content.size == 0:
		return nil, fmt.Errorf("was not read: %w", m.err)
	}
	delete(s.outer.beside, m.Name)
	return m, nil
}

var errTooDeep = fmt.Errorf("it lies in more than the limit of %d containers, and was not looked into", maxNesting)

var errPastTotal = errors.New("it takes the file past the limit of 1 GiB after decompression")

// appFolderOf returns the smallest folder that holds all of a package's app.
func appFolderOf(f *File) string {
	var names []string
	for _, e := range f.Entries {
		names = append(names, e.Name)
	}
	for _, o := range f.Others {
		isInResources := slices.ContainsFunc(f.resources, func(folder string) bool {
			rest, ok := strings.CutPrefix(o.Name, folder+"/")
			return ok && !isPackaging(rest)
		})
		if isInResources || len(f.resources) == 0 && !isInstallerPart(o.Name) {
			names = append(names, o.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	first, last := strings.Split(slices.Min(names), "/"), strings.Split(slices.Max(names), "/")
	shared := 0
	for shared+1 < min(len(first), len(last)) && first[shared] == last[shared] && first[shared] != "" {
		if shared++; isAppName(first[:shared]) {
			break
		}
	}
	return strings.Join(first[:shared], "/")
}
