package server

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"weak"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
)

// listingFiles are pages written to disk, for editors without virtual documents.
// They lie in a folder that only the user can enter.
type listingFiles struct {
	mu      sync.Mutex
	root    string
	removed bool
	folders map[cacheRef]string
	written map[string]listingFile // by path
}

type listingFile struct {
	ref  pageRef
	from weak.Pointer[snapshot] // weak, so that a listing does not keep its cache loaded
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

// write makes sure that a page is on disk, and returns its URI.
func (f *listingFiles) write(ctx context.Context, ref pageRef, content *snapshot) (uri.URI, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	folder, err := f.folderOf(ref.cacheRef)
	if err != nil {
		return "", err
	}
	u := uri.File(filepath.Join(folder, ref.fileName(content.title(ref.entry))))
	path, current := u.FsPath(), listingFile{ref, weak.Make(content)}
	if f.written[path].from == current.from {
		return u, nil
	}
	text, err := content.sheet(ref.Page).Text(ctx)
	if err != nil {
		return "", err
	}
	_ = os.Remove(path) // a read-only file cannot be written again, only replaced
	if err := os.WriteFile(path, text, 0o400); err != nil {
		return "", err
	}
	f.written[path] = current
	return u, nil
}

func (f *listingFiles) folderOf(ref cacheRef) (folder string, err error) {
	if f.removed {
		return "", os.ErrClosed
	}
	if f.root == "" {
		if f.root, err = os.MkdirTemp("", "jscls-"); err != nil {
			return "", err
		}
		f.folders, f.written = map[cacheRef]string{}, map[string]listingFile{}
	}
	if f.folders[ref] == "" {
		// Editors report a file by its real path, and the temporary folder is often a link.
		root, err := filepath.EvalSymlinks(f.root)
		if err != nil {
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

// listingFile falls back on the page's virtual URI if the file cannot be written.
func (s *server) listingFile(ref pageRef, content *snapshot) uri.URI {
	u, err := s.listings.write(s.ctx, ref, content)
	if err != nil {
		s.Logger.Warn("a listing was not written", zap.Error(err))
		return ref.virtualURI(content.title(ref.entry))
	}
	s.watcher.add(u, ref)
	return u
}

// didOpenParams leaves out the text, which for a cache is its bytes read as garbage.
type didOpenParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

func (s *server) didOpen(_ context.Context, params *didOpenParams) (any, error) {
	u := params.TextDocument.URI
	// A listing of an earlier run, or of another editor, is no cache either.
	if !s.settings.Load().ListingFiles || filepath.Ext(u.FsPath()) == ".jscls" {
		return nil, nil
	}
	ref, err := s.parsePage(u)
	if err == nil {
		s.background("didOpen", func() { s.showListing(ref, true) })
	}
	return nil, err
}

// showListing brings a page's file up to date, and may have the editor open it.
func (s *server) showListing(ref pageRef, focus bool) {
	l, err := s.openPage(s.ctx, ref)
	if err != nil {
		return
	}
	u := l.pageURI(ref.Page)
	if focus {
		s.call("window/showDocument", &protocol.ShowDocumentParams{URI: u, TakeFocus: new(true)})
	}
	s.afterReading(u, l)
}
