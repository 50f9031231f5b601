package server

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/listing"
)

const pageScheme = "jscls"

// cacheRef names a cache: a file, or an entry of one.
type cacheRef struct {
	path  string
	entry int // from 1; 0 for the file itself
}

// pageRef names a page, and remembers the URI by which the client knows the file.
type pageRef struct {
	cacheRef
	explore.Page
	file uri.URI
}

// pageName matches the last segment of a page's URI, which holds all its state,
// since clients re-encode queries. What comes before is only for the tab's title.
var pageName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^.]*(?:\.entry-([1-9]\d{0,8}))?\.(stream|code|plain)(?:-([1-9]\d{0,8}))?\.jscls$`)
})

func (s *server) parsePage(u uri.URI) (pageRef, error) {
	if ref, ok := s.listings.pageOf(u); ok {
		return ref, nil
	}
	if u.IsFile() {
		return pageRef{cacheRef: cacheRef{path: u.FsPath()}, file: u}, nil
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
	view, _ := listing.ParseView(match[2])
	entry, _ := strconv.Atoi(match[1])
	number, _ := strconv.Atoi(cmp.Or(match[3], "1"))
	return pageRef{cacheRef{file.FsPath(), entry}, explore.Page{View: view, Number: number - 1}, file}, nil
}

// fileName returns a page's name. The title may come from a container, so only its
// letters and digits are kept.
func (ref pageRef) fileName(title string) string {
	const longestTitle = 40
	title = path.Base(strings.ReplaceAll(cmp.Or(title, ref.file.Path()), `\`, "/"))
	letters := []rune(strings.TrimSuffix(title, path.Ext(title)))
	name := strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) || char == '-' {
			return char
		}
		return '_'
	}, string(letters[:min(len(letters), longestTitle)]))
	if ref.entry > 0 {
		name += fmt.Sprintf(".entry-%d", ref.entry)
	}
	name += "." + ref.View.String()
	if ref.Number > 0 {
		name += fmt.Sprintf("-%d", ref.Number+1)
	}
	return name + ".jscls"
}

// linker turns locations in one cache into LSP's.
type linker struct {
	*server
	*snapshot
	ref  pageRef
	uris map[explore.Page]uri.URI
}

// open returns the cache behind a URI, loading it if need be.
func (s *server) open(ctx context.Context, u uri.URI) (*linker, error) {
	ref, err := s.parsePage(u)
	if err != nil {
		return nil, err
	}
	return s.openPage(ctx, ref)
}

func (s *server) openPage(ctx context.Context, ref pageRef) (*linker, error) {
	snapshot, err := s.store.get(ctx, ref)
	return &linker{s, snapshot, ref, map[explore.Page]uri.URI{}}, err
}

func (l *linker) pageURI(page explore.Page) uri.URI {
	if _, known := l.uris[page]; !known {
		ref := l.ref
		ref.Page = page
		l.uris[page] = l.uriOf(ref, l.snapshot)
	}
	return l.uris[page]
}

func (s *server) uriOf(ref pageRef, content *snapshot) uri.URI {
	settings := s.settings.Load()
	switch {
	case settings.ListingFiles:
		return s.listingFile(ref, content)
	case ref.entry == 0 && ref.Page == explore.Page{} && !settings.VirtualFirstPage:
		return ref.file
	}
	return ref.virtualURI(content.title(ref.entry))
}

func (ref pageRef) virtualURI(title string) uri.URI {
	// From fails only for a bad scheme, or an authority before a relative path.
	u, _ := uri.From(uri.Components{Scheme: pageScheme, Authority: ref.file.Authority(), Path: ref.file.Path() + "/" + ref.fileName(title)})
	return u
}

func (l *linker) location(at explore.Location) *protocol.Location {
	if at.Path != "" {
		return &protocol.Location{URI: uri.File(at.Path), Range: toRange(at.Range)}
	}
	return &protocol.Location{URI: l.pageURI(at.Page), Range: toRange(at.Range)}
}

func toRange(r explore.Range) protocol.Range {
	return protocol.Range{Start: toPosition(r.Row, r.Start), End: toPosition(r.Row, r.End)}
}

func toPosition(row, column int) protocol.Position {
	return protocol.Position{Line: uint32(row), Character: uint32(column)}
}

func fromPosition(p protocol.Position) explore.Position {
	return explore.Position{Row: int(p.Line), Column: int(p.Character)}
}
