package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/js/parse"
)

// ErrNoCache is what Choose wraps if the paths hold none.
var ErrNoCache = errors.New("found no V8 code cache")

// A Selection is what lies under a command's paths.
type Selection struct {
	Paths []string
	All   []Found
	// Caches are those of All that were asked for, and Unusable those with an error.
	Caches, Unusable []Found
}

// Select finds all caches under some paths.
func Select(ctx context.Context, paths []string) (*Selection, error) {
	all, err := Find(ctx, paths)
	if err != nil {
		return nil, err
	}
	s := &Selection{Paths: paths, All: all}
	for _, f := range all {
		if f.Err != nil {
			s.Unusable = append(s.Unusable, f)
		} else {
			s.Caches = append(s.Caches, f)
		}
	}
	return s, nil
}

// Choose keeps the caches of one name, or all for the empty name. It fails if none is left.
func (s *Selection) Choose(entry string) error {
	switch {
	case len(s.Caches) == 0:
		return fmt.Errorf("%w in %s", ErrNoCache, strings.Join(s.Paths, ", "))
	case entry == "":
	case s.IsOneFile():
		chosen, err := s.Caches[0].File().Entry(entry)
		if err != nil {
			return err
		}
		s.Caches = slices.DeleteFunc(s.Caches, func(f Found) bool { return f.Entry != chosen.Name && f.Entry != "" })
	default:
		s.Caches = slices.DeleteFunc(s.Caches, func(f Found) bool { return f.Entry != entry && f.Name != entry })
		if len(s.Caches) == 0 {
			return fmt.Errorf("no entry is named %q; jscls ls lists them", entry)
		}
	}
	return nil
}

// IsOneFile reports whether the caches, if any, are all in the one path itself.
func (s *Selection) IsOneFile() bool {
	return len(s.Paths) == 1 && (len(s.Caches) == 0 || s.Caches[0].Path == s.Paths[0])
}

// IsLone reports whether the one path stands for one cache.
func (s *Selection) IsLone() bool { return s.IsOneFile() && len(s.Caches) == 1 }

// IsGap reports whether what was not read only lies elsewhere, as an asar's unpacked files do, and is not damaged.
func (s *Selection) IsGap(u modules.Unread) bool {
	return slices.ContainsFunc(s.All, func(f Found) bool { return f.file != nil && slices.Contains(f.file.Gaps, u.Reason) })
}

// AdmitScripts takes the paths that are containers of scripts off the unusable ones and, with onDisk, those that are
// scripts. It returns the containers' problems, and whether any path is or holds a script and no cache.
func (s *Selection) AdmitScripts(ctx context.Context, onDisk bool) (problems []string, hasScripts bool) {
	s.Unusable = slices.DeleteFunc(s.Unusable, func(f Found) bool {
		if f.Path != f.Root {
			return false
		}
		isAdmitted := onDisk && parse.IsScriptName(f.Path) && errors.Is(f.Err, container.ErrNoCache)
		if file, err := container.OpenAll(f.Path); err == nil && file.HasScripts() {
			isAdmitted = true
			for _, problem := range file.Problems {
				problems = append(problems, f.Path+": "+problem)
			}
		}
		hasScripts = hasScripts || isAdmitted
		return isAdmitted
	})
	if onDisk && !hasScripts && len(s.Caches) == 0 {
		files, _ := Files(ctx, s.Paths) // writing them tells what cannot be read
		hasScripts = slices.ContainsFunc(files, func(f AppFile) bool { return parse.IsScriptName(f.Name) })
	}
	return problems, hasScripts
}
