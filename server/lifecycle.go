package server

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/jscls/jscls/internal/workspace"
)

const (
	defaultPageSize  = 50_000
	smallestPageSize = 100
)

// settings are described in docs/lsp.md.
type settings struct {
	PageSize         int      `json:"pageSize"`
	Runtime          string   `json:"runtime"`
	NotesFolder      string   `json:"notesFolder"`
	Packages         []string `json:"packages"`
	VirtualFirstPage bool     `json:"virtualFirstPage"`
	ListingFiles     bool     `json:"listingFiles"`
}

func (s *settings) ofCaches() workspace.Settings {
	return workspace.Settings{
		Options: workspace.Options{Runtime: s.Runtime, NotesFolder: s.NotesFolder}, PageSize: s.PageSize,
		Packages: strings.Join(s.Packages, string(filepath.ListSeparator)),
	}
}

type initializeParams struct {
	ProcessID    int             `json:"processId"`
	Capabilities protocol.LSPAny `json:"capabilities"`
	Options      protocol.LSPAny `json:"initializationOptions"`
	Root         protocol.LSPAny `json:"rootUri"`
	Folders      protocol.LSPAny `json:"workspaceFolders"`
}

// folders are those that can be read, since all else works without them.
func (p *initializeParams) folders() (folders []protocol.WorkspaceFolder) {
	var root protocol.WorkspaceFolder
	if _ = protocol.Unmarshal(p.Folders, &folders); len(folders) == 0 && protocol.Unmarshal(p.Root, &root.URI) == nil {
		folders = append(folders, root)
	}
	return folders
}

func (s *server) initialize(_ context.Context, params *initializeParams) (any, error) {
	if err := s.applySettings(params.Options); err != nil {
		return nil, err
	}
	var abilities clientAbilities
	_ = protocol.Unmarshal(params.Capabilities, &abilities) // what could be read still counts
	s.client.Store(&abilities)
	s.changeFolders(params.folders(), nil)
	s.phase.Store(running)
	if params.ProcessID > 0 {
		s.exitWith(params.ProcessID)
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "jscls", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			// With didOpen, an editor would send each page back.
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(s.settings.Load().ListingFiles), Change: new(protocol.TextDocumentSyncKindNone),
			},
			HoverProvider: yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes,
			DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes, FoldingRangeProvider: yes, InlayHintProvider: yes,
			CallHierarchyProvider: yes, RenameProvider: abilities.renameProvider(),
			CodeActionProvider:     protocol.Boolean(s.settings.Load().ListingFiles),
			DocumentLinkProvider:   &protocol.DocumentLinkOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
			SemanticTokensProvider: &protocol.SemanticTokensOptions{
				Legend: protocol.SemanticTokensLegend{TokenTypes: tokenTypes[:], TokenModifiers: tokenModifiers}, Range: yes, Full: yes,
			},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders:    &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
				TextDocumentContent: &protocol.TextDocumentContentOptions{Schemes: []string{pageScheme}},
			},
		},
	}, nil
}

// exitWith ends the server when the client's process does, in case something else
// holds its input open. A process that cannot be seen at first, as from inside a
// container, is not watched.
func (s *server) exitWith(processID int) {
	isGone, release := watchProcess(processID)
	if isGone() {
		release()
		return
	}
	const interval = 2 * time.Second
	go func() {
		defer release()
		for !isGone() {
			select {
			case <-s.ctx.Done():
				return
			case <-time.After(interval):
			}
		}
		s.exit(errExit)
	}()
}

// applySettings changes the settings that raw names, and keeps the others.
func (s *server) applySettings(raw protocol.LSPAny) error {
	old := s.settings.Load()
	changed := *old
	changed.Packages = slices.Clone(old.Packages)
	// An empty Lua table arrives as a list.
	if raw.Kind() == '{' {
		if err := protocol.Unmarshal(raw, &changed); err != nil {
			return invalidParams("settings: %v", err)
		}
	}
	changed.PageSize = max(cmp.Or(changed.PageSize, defaultPageSize), smallestPageSize)
	for _, folder := range changed.Packages {
		if err := workspace.CheckPackagesFolder(folder); err != nil && !slices.Contains(old.Packages, folder) {
			s.warn(err.Error())
		}
	}
	s.settings.Store(&changed)
	s.caches.Configure(changed.ofCaches())
	return nil
}

func (s *server) didChangeConfiguration(_ context.Context, params *protocol.DidChangeConfigurationParams) (any, error) {
	var sections struct {
		Ours protocol.LSPAny `json:"jscls"`
	}
	if params.Settings.Kind() != '{' {
		return nil, nil
	}
	if err := protocol.Unmarshal(params.Settings, &sections); err != nil {
		return nil, err
	}
	return nil, s.applySettings(sections.Ours)
}
