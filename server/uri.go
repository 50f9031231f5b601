package server

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

const (
	pageScheme    = "jscls"
	pageExtension = ".jscls"
)

// pageRef names a page, and remembers the URI by which the client knows the file.
type pageRef struct {
	workspace.Ref
	explore.Page
	file uri.URI
	// lost is the part of a URI's name that stands for an entry which cannot be found now.
	lost   string
	module moduleRef
	comparing
}

// moduleRef names a page of a bundle by its module, since a rebuild gives it another number.
type moduleRef struct {
	id, title string // "" for any other page
	part      int
}

func moduleRefOf(section listing.Section) moduleRef {
	if section.Module == nil {
		return moduleRef{}
	}
	// An index is better known by its folder.
	name := section.Module.Path
	if base := path.Base(name); strings.HasPrefix(base, "index.") && base != name {
		name = path.Dir(name)
	}
	name = path.Base(name)
	return moduleRef{idOf(section.Module.Path), harmless(strings.TrimSuffix(name, path.Ext(name)), "-"), section.Part}
}

func firstPageOf(ref workspace.Ref) pageRef { return pageRef{Ref: ref, file: uri.File(ref.Path)} }

// pageName matches the last segment of a page's URI, which holds all its state, since clients re-encode queries.
// Its parts are the title, the entry, how many segments before it only spell the entry's name, the module, the view
// and the number.
var pageName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^.]*)(?:\.(id-[0-9a-f]{12})(?:-([12]))?)?(?:\.module-([0-9a-f]{12}))?\.([a-z]+)(?:-([1-9]\d{0,8}))?\.jscls$`)
})

func (s *server) parsePage(u uri.URI) (pageRef, error) {
	if ref, ok := s.listings.pageOf(u); ok {
		return ref, nil
	}
	if u.IsFile() {
		return pageRef{Ref: workspace.Ref{Path: u.FsPath()}, file: u}, nil
	}
	// A tab stays with the entry that it first showed, even while that is gone.
	if tab, ok := s.tabs.get(u); ok && tab.lost == "" {
		return tab.pageRef, nil
	}
	filePath, name := path.Split(u.Path())
	match := pageName().FindStringSubmatch(name)
	if u.Scheme() != pageScheme || match == nil {
		return pageRef{}, invalidParams("%q is neither a file nor a page of a cache", u)
	}
	title, id, viewName := match[1], match[2], match[5]
	spelt, _ := strconv.Atoi(match[3])
	segments := strings.Split(strings.TrimSuffix(filePath, "/"), "/")
	segments, shownName := segments[:max(len(segments)-spelt, 0)], segments[max(len(segments)-spelt, 0):]
	file, err := uri.From(uri.Components{Scheme: "file", Authority: u.Authority(), Path: strings.Join(segments, "/")})
	if err != nil {
		return pageRef{}, invalidParams("%v", err)
	}
	view, isView := listing.ParseView(viewName)
	number, _ := strconv.Atoi(cmp.Or(match[6], "1"))
	ref := pageRef{Ref: workspace.Ref{Path: file.FsPath()}, Page: explore.Page{View: view, Number: number - 1}, file: file}
	if match[4] != "" && view == listing.RestoredView {
		ref.module = moduleRef{match[4], title, number - 1}
	}
	if comparisonPages[viewName] != nil {
		if ref.comparing, err = s.parseComparing(viewName, u.Query()); err != nil {
			return pageRef{}, err
		}
	} else if !isView {
		return pageRef{}, invalidParams("%q names no view", u)
	}
	if id == "" {
		return ref, nil
	}
	if ref.Entry = s.entryWithID(ref, id); ref.Entry == "" {
		ref.lost = stemOf(shownName, title, id)
	}
	return ref, nil
}

// entryWithID is "" if a container has none. A plain file has only a page of JavaScript.
func (s *server) entryWithID(ref pageRef, id string) string {
	if holder, err := s.caches.Container(ref.Path); err == nil {
		if i := slices.IndexFunc(holder.Entries, func(e container.Entry) bool { return entryID(e.Name) == id }); i >= 0 {
			return holder.Entries[i].Name
		}
	}
	if ref.View == listing.JavaScriptView {
		for name := range s.caches.PlainEntries(ref.Path) {
			if entryID(name) == id {
				return name
			}
		}
	}
	return ""
}

// idOf stands for a name, which may be too long or too odd for a URI or a file.
func idOf(name string) string {
	digest := sha256.Sum256([]byte(name))
	return hex.EncodeToString(digest[:6])
}

func entryID(name string) string { return "id-" + idOf(name) }

// harmless keeps only letters, digits and some marks, since a name may come from a container.
func harmless(name, marks string) string {
	const longest = 40
	letters := []rune(name)
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune(marks, char) {
			return char
		}
		return '_'
	}, string(letters[:min(len(letters), longest)]))
}

func (ref pageRef) title() string {
	name := path.Base(strings.ReplaceAll(cmp.Or(ref.Entry, ref.file.Path()), `\`, "/"))
	return harmless(strings.TrimSuffix(name, path.Ext(name)), "-")
}

// stem is the part of a page's path, after the file's, that says which cache it shows. For an entry
// it begins with the last two parts of its name, of which editors can make a tab's label.
func (ref pageRef) stem() string {
	if ref.Entry == "" {
		return cmp.Or(ref.lost, ref.module.title, ref.title())
	}
	var shownName []string
	for part := range strings.FieldsFuncSeq(ref.Entry, func(char rune) bool { return char == '/' || char == '\\' }) {
		if strings.Trim(part, ".") != "" {
			shownName = append(shownName, harmless(part, "-.@"))
		}
	}
	return stemOf(shownName[max(len(shownName)-2, 0):], cmp.Or(ref.module.title, ref.title()), entryID(ref.Entry))
}

func stemOf(shownName []string, title, id string) string {
	if len(shownName) == 0 {
		return title + "." + id
	}
	return fmt.Sprintf("%s/%s.%s-%d", strings.Join(shownName, "/"), title, id, len(shownName))
}

// pathInFile is what follows the file's path in a page's URI.
func (ref pageRef) pathInFile() string {
	name, number := ref.stem(), ref.Number
	if ref.module.id != "" {
		name, number = name+".module-"+ref.module.id, ref.module.part
	}
	if name += "." + cmp.Or(ref.part, ref.View.String()); number > 0 {
		name += fmt.Sprintf("-%d", number+1)
	}
	return name + pageExtension
}

func (ref pageRef) virtualURI() uri.URI {
	// From fails only for a bad scheme, or an authority before a relative path.
	u, _ := uri.From(uri.Components{
		Scheme: pageScheme, Authority: ref.file.Authority(), Path: ref.file.Path() + "/" + ref.pathInFile(), Query: ref.query(),
	})
	return u
}

func (ref pageRef) inside(entry string) pageRef {
	return pageRef{Ref: workspace.Ref{Path: ref.Path, Entry: entry}, file: ref.file}
}
