package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"syscall"
	"time"

	"go.lsp.dev/protocol"
)

const (
	defaultPageSize  = 50_000
	smallestPageSize = 100
)

// settings are described in docs/lsp.md.
type settings struct {
	PageSize         int    `json:"pageSize"`
	Runtime          string `json:"runtime"`
	VirtualFirstPage bool   `json:"virtualFirstPage"`
	ListingFiles     bool   `json:"listingFiles"`
}

type refreshAbility struct {
	RefreshSupport bool `json:"refreshSupport"`
}

// clientAbilities is the little that the server reads of the client's capabilities,
// so that a client that gets the rest wrong is still served.
type clientAbilities struct {
	Workspace struct {
		SemanticTokens refreshAbility `json:"semanticTokens"`
		InlayHint      refreshAbility `json:"inlayHint"`
	} `json:"workspace"`
	Window struct {
		WorkDoneProgress bool `json:"workDoneProgress"`
	} `json:"window"`
}

type initializeParams struct {
	ProcessID    int             `json:"processId"`
	Capabilities clientAbilities `json:"capabilities"`
	Options      protocol.LSPAny `json:"initializationOptions"`
}

func (s *server) initialize(_ context.Context, params *initializeParams) (any, error) {
	if err := s.applySettings(params.Options); err != nil {
		return nil, err
	}
	s.client.Store(&params.Capabilities)
	s.phase.Store(running)
	if params.ProcessID > 0 {
		go s.exitWith(params.ProcessID)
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
			DocumentLinkProvider:   &protocol.DocumentLinkOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
			SemanticTokensProvider: &protocol.SemanticTokensOptions{
				Legend: protocol.SemanticTokensLegend{TokenTypes: tokenTypes[:], TokenModifiers: []string{}}, Range: yes, Full: yes,
			},
			Workspace: &protocol.WorkspaceOptions{
				TextDocumentContent: &protocol.TextDocumentContentOptions{Schemes: []string{pageScheme}},
			},
		},
	}, nil
}

// exitWith ends the server when the client's process does, in case something else
// holds its input open. A process that cannot be seen at first, as from inside a
// container, is not watched.
func (s *server) exitWith(processID int) {
	process, err := os.FindProcess(processID)
	isGone := func() bool { return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) }
	if err != nil || isGone() {
		return
	}
	const interval = 2 * time.Second
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(interval):
			if isGone() {
				s.exit(errExit)
			}
		}
	}
}

// applySettings changes the settings that raw names, and keeps the others.
func (s *server) applySettings(raw protocol.LSPAny) error {
	changed := *s.settings.Load()
	// An empty Lua table arrives as a list.
	if raw.Kind() == '{' {
		if err := protocol.Unmarshal(raw, &changed); err != nil {
			return invalidParams("settings: %v", err)
		}
	}
	changed.PageSize = max(cmp.Or(changed.PageSize, defaultPageSize), smallestPageSize)
	s.settings.Store(&changed)
	return nil
}

func (s *server) didChangeConfiguration(_ context.Context, params *protocol.DidChangeConfigurationParams) (any, error) {
	var sections struct {
		Ours protocol.LSPAny `json:"jscls"`
	}
	before := *s.settings.Load()
	if params.Settings.Kind() != '{' {
		return nil, nil
	}
	if err := cmp.Or(protocol.Unmarshal(params.Settings, &sections), s.applySettings(sections.Ours)); err != nil {
		return nil, err
	}
	if *s.settings.Load() != before {
		for _, path := range s.watcher.paths() {
			s.fileChanged(path)
		}
	}
	return nil, nil
}
