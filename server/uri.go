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

const pageScheme = "jscls"

// pageRef names a page, and remembers the URI by which the client knows the file.
type pageRef struct {
	workspace.Ref
	explore.Page
	file uri.URI
	// lost is the part of a URI's name that stands for an entry which cannot be found now.
	lost string
	comparing
}

func firstPageOf(ref workspace.Ref) pageRef { return pageRef{Ref: ref, file: uri.File(ref.Path)} }

// pageName matches the last segment of a page's URI, which holds all its state, since
// clients re-encode queries. Its parts are the title, the entry, the view and the number.
var pageName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^.]*)(?:\.(entry-[1-9]\d{0,8}|id-[0-9a-f]{12}))?\.([a-z]+)(?:-([1-9]\d{0,8}))?\.jscls$`)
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
	file, err := uri.From(uri.Components{Scheme: "file", Authority: u.Authority(), Path: strings.TrimSuffix(filePath, "/")})
	if err != nil {
		return pageRef{}, invalidParams("%v", err)
	}
	title, entry := match[1], match[2]
	view, isView := listing.ParseView(match[3])
	number, _ := strconv.Atoi(cmp.Or(match[4], "1"))
	ref := pageRef{Ref: workspace.Ref{Path: file.FsPath()}, Page: explore.Page{View: view, Number: number - 1}, file: file}
	if comparisonPages[match[3]] != nil {
		if ref.comparing, err = s.parseComparing(match[3], u.Query()); err != nil {
			return pageRef{}, err
		}
	} else if !isView {
		return pageRef{}, invalidParams("%q names no view", u)
	}
	if entry != "" {
		if holder, err := s.caches.Container(ref.Path); err == nil {
			ref.Entry = findEntry(holder.Entries, title, entry)
		}
		if ref.Entry == "" {
			ref.lost = title + "." + entry
		}
	}
	return ref, nil
}

// findEntry returns the name of the entry that a URI means, or "". An entry's number
// changes when its container is repacked, so the title counts for more.
func findEntry(entries []container.Entry, title, selector string) string {
	digits, isNumbered := strings.CutPrefix(selector, "entry-")
	matches := func(e container.Entry) bool { return entryID(e.Name) == selector }
	numbered := ""
	if isNumbered {
		matches = func(e container.Entry) bool { return titleOf(e.Name) == title }
		if number, _ := strconv.Atoi(digits); number <= len(entries) {
			numbered = entries[number-1].Name
		}
	}
	first := slices.IndexFunc(entries, matches)
	switch {
	case first < 0 || numbered != "" && titleOf(numbered) == title:
		return numbered
	case slices.ContainsFunc(entries[first+1:], matches):
		return ""
	}
	return entries[first].Name
}

// entryID stands for an entry's name, which may be too long or too odd for a URI or a file.
func entryID(name string) string {
	digest := sha256.Sum256([]byte(name))
	return "id-" + hex.EncodeToString(digest[:6])
}

// titleOf keeps only letters and digits, since the name may come from a container.
func titleOf(name string) string {
	const longestTitle = 40
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	letters := []rune(strings.TrimSuffix(name, path.Ext(name)))
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) || char == '-' {
			return char
		}
		return '_'
	}, string(letters[:min(len(letters), longestTitle)]))
}

func (ref pageRef) title() string { return titleOf(cmp.Or(ref.Entry, ref.file.Path())) }

// stem is the part of a page's name that says which cache it shows.
func (ref pageRef) stem() string {
	if ref.Entry != "" {
		return ref.title() + "." + entryID(ref.Entry)
	}
	return cmp.Or(ref.lost, ref.title())
}

func (ref pageRef) fileName() string {
	name := ref.stem() + "." + cmp.Or(ref.part, ref.View.String())
	if ref.Number > 0 {
		name += fmt.Sprintf("-%d", ref.Number+1)
	}
	return name + ".jscls"
}

func (ref pageRef) virtualURI() uri.URI {
	// From fails only for a bad scheme, or an authority before a relative path.
	u, _ := uri.From(uri.Components{
		Scheme: pageScheme, Authority: ref.file.Authority(), Path: ref.file.Path() + "/" + ref.fileName(), Query: ref.query(),
	})
	return u
}

func (ref pageRef) at(page explore.Page) pageRef {
	ref.Page, ref.comparing = page, comparing{}
	return ref
}

func (ref pageRef) inside(entry string) pageRef {
	return pageRef{Ref: workspace.Ref{Path: ref.Path, Entry: entry}, file: ref.file}
}
