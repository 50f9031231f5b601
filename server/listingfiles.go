package server

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/workspace"
)

// listingFiles are pages written to disk, for editors without virtual documents.
// They lie in a folder that only the user can enter.
type listingFiles struct {
	mu      sync.Mutex
	root    string
	removed bool
	folders map[workspace.Ref]string
	written map[string]listingFile // by path
}

type listingFile struct {
	ref     pageRef
	edition workspace.Edition
}

func (f *listingFiles) pageOf(u uri.URI) (pageRef, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.written) == 0 || !u.IsFile() {
		return pageRef{}, false
	}
	file, ok := f.written[u.FsPath()]
	return file.ref, ok
}

// place returns where a page belongs, and whether that edition of it is there.
func (f *listingFiles) place(file listingFile) (u uri.URI, isWritten bool, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	folder, err := f.folderOf(file.ref.Ref)
	if err != nil {
		return "", false, err
	}
	u = uri.File(filepath.Join(folder, path.Base(file.ref.pathInFile())))
	written, isWritten := f.written[u.FsPath()]
	return u, isWritten && written.edition == file.edition, nil
}

func (f *listingFiles) write(path string, file listingFile, text []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = os.Remove(path) // a read-only file cannot be written again, only replaced
	if err := os.WriteFile(path, text, 0o400); err != nil {
		return err
	}
	f.written[path] = file
	return nil
}

func (f *listingFiles) folderOf(ref workspace.Ref) (folder string, err error) {
	if f.removed {
		return "", os.ErrClosed
	}
	if f.root == "" {
		if f.root, err = os.MkdirTemp("", "jscls-"); err != nil {
			return "", err
		}
		f.folders, f.written = map[workspace.Ref]string{}, map[string]listingFile{}
	}
	if f.folders[ref] == "" {
		// Editors report a file by its real path, and the temporary folder is often a link.
		root, err := filepath.EvalSymlinks(f.root)
		if err != nil {
			return "", err
		}
		if root, err = filepath.Abs(root); err != nil {
			return "", err
		}
		f.folders[ref] = filepath.Join(root, strconv.Itoa(len(f.folders)+1))
	}
	return f.folders[ref], os.MkdirAll(f.folders[ref], 0o700)
}

func (f *listingFiles) removeAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.removed = true; f.root != "" {
		_ = os.RemoveAll(f.root) // nothing can be done about it on the way out
	}
}

// listingFile makes sure that a page is on disk, and returns its URI. It falls back
// on the page's virtual URI if the file cannot be written, or the request has ended.
func (l *linker) listingFile(page explore.Page) uri.URI {
	file := listingFile{l.refAt(page), l.Edition()}
	u, isWritten, err := l.listings.place(file)
	if err = cmp.Or(err, l.request.Err()); err == nil && !isWritten {
		var text []byte
		text, err = l.pageText(l.request, page, "", func(text, line []byte) []byte { return append(append(text, line...), '\n') })
		if err = cmp.Or(err, l.request.Err()); err == nil {
			err = l.listings.write(u.FsPath(), file, text)
		}
	}
	if err == nil {
		return u
	}
	if l.request.Err() == nil {
		l.Logger.Warn("a listing was not written", zap.Error(err))
	}
	return file.ref.virtualURI()
}

// didOpenParams leaves out the text, which for a cache is its bytes read as garbage.
type didOpenParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

func (s *server) didOpen(_ context.Context, params *didOpenParams) (any, error) {
	u := params.TextDocument.URI
	if ref, isListing := s.listings.pageOf(u); isListing {
		s.background("didOpen", func() { s.showListing(ref, false) })
		return nil, nil
	}
	if !s.settings.Load().ListingFiles || !u.IsFile() {
		return nil, nil
	}
	// The editor has a buffer of what it opens, and writing one of a cache would destroy that. So a cache
	// is opened by the name of a file that does not exist: its own, with a page's extension added.
	cache, isStandIn := strings.CutSuffix(u.FsPath(), pageExtension)
	if _, err := os.Stat(cache); isStandIn && err != nil {
		return nil, nil // a listing of an earlier run, or of another editor
	}
	if !isStandIn {
		name := filepath.Base(cache)
		s.warn("close the buffer of " + name + ", as writing it would destroy the cache; open " + name + pageExtension + " instead")
	}
	s.background("didOpen", func() { s.showListing(firstPageOf(workspace.Ref{Path: cache}), true) })
	return nil, nil
}

// showListing brings a page's file up to date, and may have the editor open it.
func (s *server) showListing(ref pageRef, focus bool) {
	u, _, err := s.listings.place(listingFile{ref: ref})
	if err != nil {
		s.Logger.Warn("a listing was not written", zap.Error(err))
		u = ref.virtualURI()
	}
	l, err := s.show(s.ctx, u, ref)
	if err != nil {
		return
	}
	if shown := l.pageURI(l.ref.Page); focus {
		s.showDocument(shown, explore.Range{})
	}
	l.afterReading(u)
}
