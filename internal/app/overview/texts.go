package overview

import (
	"context"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

var (
	urlPattern      = lazy.Regexp(`(?i)\b[a-z][a-z0-9+.-]+://[^\s"'<>\x60\\]+`)
	passwordPattern = lazy.Regexp(`(://[^\s/:@"'\x60]*:)[^\s/"'\x60]+@`)
	policyPattern   = lazy.Regexp(`(?i)(^|[;"]\s*)(default|script)-src\s+\S`)
)

// Masked hides the passwords of the URLs in a text.
func Masked(text string) string {
	return passwordPattern().ReplaceAllStringFunc(text, func(found string) string {
		user, password, _ := strings.Cut(found[len("://"):], ":")
		if password == flow.Gap+"@" {
			return found
		}
		return "://" + user + ":***@"
	})
}

// Mask hides the passwords in a fact's URLs.
func (f *Fact) Mask() {
	f.Value, f.Detail, f.note = Masked(f.Value), Masked(f.Detail), Masked(f.note)
	for i := range f.Options {
		f.Options[i].Value = Masked(f.Options[i].Value)
	}
}

func isTelling(text string) bool {
	return strings.Contains(text, "://") || strings.Contains(text, "-src")
}

// noteTexts lists the addresses and security policies in any text, whatever is done with it.
func (s *survey) noteTexts() {
	// A piece of a text that is too long to put together is still looked at by itself.
	done := map[*ast.Node]bool{}
	for use := range s.Uses() {
		if use.Mode != flow.Joins {
			continue
		}
		for _, v := range s.Texts(use.Value) {
			if v.Kind != flow.Text || !isTelling(v.Text) {
				continue
			}
			from := len(s.facts)
			s.noteText(v, s.placed(Fact{}, use.Site))
			pieces := slices.Concat(use.Node.Elements(), flow.Terms(use.Node))
			for _, piece := range pieces {
				done[piece] = done[piece] || piece.Is(ast.String) && strings.Contains(v.Text, piece.Text())
			}
			isSpeltHere := slices.ContainsFunc(pieces, func(n *ast.Node) bool { return n.Is(ast.String) && strings.Contains(n.Text(), "://") })
			isPassedOn := func(f Fact) bool { return f.Kind == URL && !isSpeltHere && s.onlyPassesOn(use, f.Value) }
			s.facts = s.facts[:from+len(slices.DeleteFunc(s.facts[from:], isPassedOn))]
		}
	}
	s.eachHidden(func(v *flow.Value, at flow.Site) {
		s.noteText(v, s.placed(Fact{Detail: "hidden as character codes"}, at))
	})
	for _, code := range s.Code {
		modules.Walk(code.Program.Program, func(n *ast.Node, in *ast.Function) bool {
			if n.Is(ast.String) && isTelling(n.Text()) && !done[n] {
				fact := Fact{At: code.PlaceOf(n, in), node: n}
				if n.Has(ast.Decoded) {
					fact.Detail = "decoded"
				}
				s.noteText(&flow.Value{Text: n.Text(), Inferred: n.Has(ast.Inferred)}, fact)
			}
			return true
		})
	}
}

// onlyPassesOn reports whether a sum or a template has an address whole from one of its computed parts, as a log
// message does. It is listed where it is written.
func (s *survey) onlyPassesOn(join flow.Use, address string) bool {
	return slices.ContainsFunc(s.Values(join.Value)[0].Parts(), func(part flow.Cell) bool {
		return slices.ContainsFunc(s.Texts(part), func(v *flow.Value) bool { return strings.Contains(v.Text, address) })
	})
}

func (s *survey) noteText(v *flow.Value, fact Fact) {
	if fact.Inferred = v.Inferred; policyPattern().MatchString(v.Text) {
		fact.Kind, fact.Value, fact.Computed = CSP, v.Text, v.Partial
		s.add(fact)
	}
	for _, address := range urlPattern().FindAllString(v.Text, -1) {
		if address != v.Text {
			address = strings.TrimRight(address, ".,;:)]")
		}
		fact.Kind, fact.Value, fact.Computed = URL, address, v.Partial && strings.Contains(address, flow.Gap)
		s.add(fact)
	}
}

// eachHidden visits the texts that are spelt as character codes. One that a helper spells belongs to the call that
// has the codes.
func (s *survey) eachHidden(visit func(*flow.Value, flow.Site)) {
	for c := range s.Calls() {
		if !slices.ContainsFunc(s.Values(c.Callee), func(v *flow.Value) bool {
			return v.IsGlobal(".String.fromCharCode") || v.IsGlobal(".String.fromCodePoint")
		}) {
			continue
		}
		at := c.Site
		if supplier := s.Supplier(append(slices.Clip(c.Args), c.Rest)[0], false); supplier != nil {
			at = supplier.Site
		}
		for _, v := range s.Texts(c.Result) {
			if v.Hidden {
				visit(v, at)
			}
		}
	}
}

// HiddenText is a string that the program computes from constants.
type HiddenText struct {
	Text   string
	Places []modules.Place
}

// Hidden lists the texts that restoring decoded, and those that are spelt as String.fromCharCode(119, 111, 114, 100) or
// behind a helper that does that. It fails only if ctx ends.
func Hidden(ctx context.Context, code *modules.Code) (texts []HiddenText, err error) {
	index, spellsCodes := map[string]int{}, false
	note := func(text string, at modules.Place) {
		if _, seen := index[text]; !seen {
			index[text], texts = len(texts), append(texts, HiddenText{Text: text})
		}
		if places := &texts[index[text]].Places; len(*places) == 0 || (*places)[len(*places)-1] != at {
			*places = append(*places, at)
		}
	}
	modules.Walk(code.Program.Program, func(n *ast.Node, in *ast.Function) bool {
		if spellsCodes = spellsCodes || n.IsString("fromCharCode") || n.IsString("fromCodePoint"); n.Has(ast.Decoded) && n.Is(ast.String) {
			note(n.Text(), code.PlaceOf(n, in))
		}
		return true
	})
	if !spellsCodes {
		return texts, nil
	}
	s := &survey{}
	if s.Analysis, err = modules.Analyse(ctx, code); err == nil {
		s.eachHidden(func(v *flow.Value, at flow.Site) { note(v.Text, s.Place(at)) })
	}
	return texts, err
}

func (s *survey) isEnvironment(c flow.Cell) bool {
	return slices.ContainsFunc(s.Values(c), func(v *flow.Value) bool { return v.IsGlobal(".process.env") })
}

// noteEnvironment lists the variables that are read or set, and the places where all of them are handed on.
func (s *survey) noteEnvironment() {
	whole := Fact{Kind: Env, Value: "process.env", Computed: true, Detail: "as a whole"}
	for use := range s.Uses() {
		if (use.Mode == flow.Holds || use.Mode == flow.Iterates) && s.isEnvironment(use.Value) {
			s.add(s.placed(whole, use.Site))
		}
		if use.Mode > flow.Deletes || !s.isEnvironment(use.Object) {
			continue
		}
		key := operand{use.Key, use.Site, use.Node.Key()}
		fact := Fact{Kind: Env, Detail: map[flow.Mode]string{flow.Writes: "set", flow.Deletes: "deleted"}[use.Mode]}
		s.add(s.texts(fact, key)...)
		if name, _ := s.Texts(use.Key).OneText(); name == "NODE_TLS_REJECT_UNAUTHORIZED" && use.Mode == flow.Writes {
			s.add(s.placed(Fact{Kind: "certificate", Value: name, Detail: "set to " + s.spellAll(s.Texts(use.Value))}, use.Site))
		}
	}
	for c := range s.Calls() {
		if c.Parent == nil && len(c.Targets) == 0 && slices.ContainsFunc(c.Args, s.isEnvironment) {
			s.add(s.placed(whole, c.Site))
		}
	}
}
