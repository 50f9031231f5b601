package lift

import "github.com/jscls/jscls/internal/js/ast"

// Mark says in a function's text that it may not do what its bytecode does, and why.
func (p *Program) Mark(function int, reason string) {
	f := p.Functions[function]
	if f == nil {
		return
	}
	if f.Warning != "" {
		reason = f.Warning + "; " + reason
	}
	f.Warning = reason
	// The function around a CommonJS wrapper has no text.
	if f == p.Main.Parent {
		p.Mark(p.Main.Index, reason)
	}
}

// Marked lists the functions that have a warning: from Mark, or because the cache lacks what their text needs.
func (p *Program) Marked() (marked []*ast.Function) {
	for _, f := range p.Functions {
		if f != nil && f.Warning != "" {
			marked = append(marked, f)
		}
	}
	return marked
}
