package report

import (
	"io"

	"github.com/jscls/jscls/internal/jsast"
	"github.com/jscls/jscls/internal/listing"
)

// JavaScript writes a function's text; that of the main function is the whole file.
func JavaScript(w io.Writer, s *Subject, f *jsast.Function, colour bool) error {
	options := s.comments
	options.Tokens = colour
	out := s.Printer().Function(f, options)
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

var tokenStyles = map[jsast.TokenClass]listing.Style{
	jsast.KeywordToken: listing.Keyword, jsast.PropertyToken: listing.Property, jsast.LabelToken: listing.Label,
	jsast.StringToken: listing.String, jsast.RegExpToken: listing.String, jsast.NumberToken: listing.Number,
	jsast.CommentToken: listing.Comment, jsast.UserCommentToken: listing.Comment,
}

func colourOf(token jsast.Token) string {
	const italic, underlined = "3", "4"
	origin := jsast.FromCache
	if token.Var != nil {
		origin = token.Var.Origin
	}
	switch {
	case origin == jsast.MadeUp:
		return italic
	case origin == jsast.FromUser:
		return underlined
	case origin != jsast.FromCache, token.Node != nil && token.Node.Has(jsast.Inferred|jsast.Unresolved):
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
