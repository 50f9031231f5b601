package server

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

type refreshAbility struct {
	RefreshSupport bool `json:"refreshSupport"`
}

type symbolKinds struct {
	ValueSet []protocol.SymbolKind `json:"valueSet"`
}

// clientAbilities is the little that the server reads of the client's capabilities,
// so that a client that gets the rest wrong is still served.
type clientAbilities struct {
	Workspace struct {
		SemanticTokens refreshAbility `json:"semanticTokens"`
		InlayHint      refreshAbility `json:"inlayHint"`
	} `json:"workspace"`
	TextDocument struct {
		Hover *struct {
			ContentFormat []protocol.MarkupKind `json:"contentFormat"`
		} `json:"hover"`
		DocumentSymbol *struct {
			SymbolKind     symbolKinds `json:"symbolKind"`
			IsHierarchical bool        `json:"hierarchicalDocumentSymbolSupport"`
		} `json:"documentSymbol"`
		Rename struct {
			PrepareSupport bool `json:"prepareSupport"`
		} `json:"rename"`
	} `json:"textDocument"`
	Window struct {
		WorkDoneProgress bool `json:"workDoneProgress"`
	} `json:"window"`
}

// A script that declares nothing about a request gets its richest form.

func (c *clientAbilities) readsMarkdown() bool {
	hover := c.TextDocument.Hover
	return hover == nil || slices.Contains(hover.ContentFormat, protocol.MarkupKindMarkdown)
}

func (c *clientAbilities) readsSymbolTrees() bool {
	return c.TextDocument.DocumentSymbol == nil || c.TextDocument.DocumentSymbol.IsHierarchical
}

// renameProvider gives options only to a client that the protocol allows them for.
func (c *clientAbilities) renameProvider() protocol.RenameProvider {
	if c.TextDocument.Rename.PrepareSupport {
		return &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return protocol.Boolean(true)
}

func (c *clientAbilities) outlineKinds() (kinds symbolKinds) {
	if declared := c.TextDocument.DocumentSymbol; declared != nil {
		kinds = declared.SymbolKind
	}
	return kinds
}

// fit replaces a kind that is newer than the protocol's first eighteen, unless the client knows it.
func (k symbolKinds) fit(kind protocol.SymbolKind) protocol.SymbolKind {
	if kind > protocol.SymbolKindArray && !slices.Contains(k.ValueSet, kind) {
		return protocol.SymbolKindNamespace
	}
	return kind
}

// plainText takes the marks out of the Markdown that hovers use: fences, code spans and
// bold. Lists and tables read well as they are. Text from a cache is always inside code.
func plainText(markdown string) string {
	var lines []string
	isCode := false
	for line := range strings.SplitSeq(markdown, "\n") {
		switch {
		case strings.HasPrefix(line, "```"):
			isCode = !isCode
		case isCode:
			lines = append(lines, line)
		case !strings.HasPrefix(line, "|-"):
			parts := strings.Split(line, "`")
			for i := 0; i < len(parts); i += 2 {
				parts[i] = strings.ReplaceAll(parts[i], "**", "")
			}
			lines = append(lines, strings.Join(parts, ""))
		}
	}
	return strings.Join(lines, "\n")
}
