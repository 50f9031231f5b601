package report

import (
	"io"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

// JavaScript writes a function's text; that of the main function is the whole file.
func JavaScript(w io.Writer, s *Subject, f *ast.Function, colour bool) error {
	options := s.comments
	options.Tokens = colour
	return writeJavaScript(w, s.Printer().Function(f, options), colour)
}

func writeJavaScript(w io.Writer, out *printer.Output, colour bool) error {
	if !colour {
		_, err := w.Write(out.Text)
		return err
	}
	var text []byte
	written := int32(0)
	for _, token := range out.Tokens {
		if code := colourOf(token); code != "" {
			text = appendColoured(append(text, out.Text[written:token.Start]...), code, out.Text[token.Start:token.End])
			written = token.End
		}
	}
	_, err := w.Write(append(text, out.Text[written:]...))
	return err
}

var tokenStyles = map[printer.TokenClass]listing.Style{
	printer.KeywordToken: listing.Keyword, printer.PropertyToken: listing.Property, printer.LabelToken: listing.Label,
	printer.StringToken: listing.String, printer.RegExpToken: listing.String, printer.NumberToken: listing.Number,
	printer.CommentToken: listing.Comment, printer.UserCommentToken: listing.Comment,
}

func colourOf(token printer.Token) string {
	const italic, underlined = "3", "4"
	origin := ast.FromCache
	if token.Var != nil {
		origin = token.Var.Source
	}
	switch {
	case origin == ast.MadeUp:
		return italic
	case origin == ast.FromUser:
		return underlined
	case origin != ast.FromCache, token.Node != nil && token.Node.Has(ast.Inferred|ast.Unresolved):
		return ansiColours[listing.Doubtful]
	}
	if style, ok := tokenStyles[token.Class]; ok {
		return ansiColours[style]
	}
	return ""
}

func appendColoured(out []byte, code string, text []byte) []byte {
	out = append(append(append(out, "\x1b["...), code...), 'm')
	return append(append(out, text...), "\x1b[m"...)
}
