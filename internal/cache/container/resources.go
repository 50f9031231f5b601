package container

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// readResources lets an app's executable stand for the app beside it. It does nothing if there is none.
func (s *scan) readResources() {
	executable, err := filepath.EvalSymlinks(s.path)
	if err != nil {
		return
	}
	folder := filepath.Dir(executable)
	if filepath.Base(folder) == "MacOS" {
		folder = filepath.Dir(folder)
	}
	for _, mark := range []string{
		"resources/app.asar", "resources/app/package.json", "Resources/app.asar", "Resources/app/package.json", "Resources/app.nw", "package.nw",
	} {
		if _, err := os.Stat(filepath.Join(folder, mark)); err == nil {
			resources, _ := resourcesOf(mark)
			s.beginPackage("app's executable")
			s.file.resources, s.file.holdsApp = []string{resources}, true
			s.addFolder(folder, resources)
			return
		}
	}
}

// addFolder follows no link. The files that an asar keeps beside it come after it, by their names.
func (s *scan) addFolder(root, top string) {
	s.resourceRoot, s.claimed = root, map[string]bool{}
	_ = fs.WalkDir(os.DirFS(root), top, func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(root, filepath.FromSlash(name))
		switch {
		case s.stopped:
			return fs.SkipAll
		case err != nil:
			s.problem("%s %v", quote(name), unreadable(err))
		case entry.IsDir():
			if children, err := os.ReadDir(full); err == nil && len(children) == 0 {
				s.listOther(Other{Name: name, IsFolder: true})
			}
		case entry.Type()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(full) // a link that is gone leads to its own folder
			s.listOther(Other{Name: name, Link: path.Join(path.Dir(name), filepath.ToSlash(target))})
		case entry.Type().IsRegular() && !s.claimed[full]:
			if file, err := openRegular("", full); err != nil {
				s.problem("%s %v", quote(name), err)
			} else {
				s.addDiskFile(file, member{name: named(name)})
			}
		}
		return nil
	})
}

// addDiskFile lists a file beside the container as a member of it, and closes it.
func (s *scan) addDiskFile(file *diskFile, m member) {
	defer file.close()
	whole, listed := file.whole(), len(s.file.Entries)
	s.opened, s.outerSize = s.opened+whole.size, s.outerSize+whole.size
	m.size, m.executable = whole.size, file.info.Mode()&0o100 != 0
	s.addApart(whole, m)
	if s.keepOthers || len(s.file.Entries) > listed {
		s.file.Companions = append(s.file.Companions, file.fullPath())
	}
}

// addApart lists a member whose bytes are not the container's, and so do not count as overlap.
func (s *scan) addApart(content region, m member) {
	covered := s.covered
	s.covered = 0
	s.addContent(content, content.size, m)
	s.covered = covered
}
