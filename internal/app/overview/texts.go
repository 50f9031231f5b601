package overview

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/flow"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
)

var urlPattern = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]+://[^\s"'<>\x60\\]+`)

// noteURL lists the addresses in a text, and marks the pieces that it is put together from as done.
func (s *Survey) noteURL(n *ast.Node, in *ast.Function, done map[*ast.Node]bool) {
	var pieces []*ast.Node
	switch {
	case n.Kind == ast.String && strings.Contains(n.Text(), "://"), s.mayHide(n):
	case n.Kind == ast.Template:
		pieces = n.Elements()
	case n.Kind == ast.Binary && n.Op == ast.Add:
		pieces = flow.Terms(n)
		for inner := n.Left(); inner != pieces[0]; inner = inner.Left() {
			done[inner] = true
		}
	default:
		return
	}
	var whole string
	for _, v := range s.flow.Values(n, nil) {
		if v.Kind != flow.Text || !strings.Contains(v.Text, "://") {
			continue
		}
		whole += v.Text
		for _, address := range urlPattern.FindAllString(v.Text, -1) {
			if address != v.Text {
				address = strings.TrimRight(address, ".,;:)]")
			}
			fact := Fact{Kind: URL, Value: address, Computed: v.Partial && strings.Contains(address, flow.Gap), Inferred: v.Inferred, Handler: -1, Place: place.Of(n, in)}
			if v.Hidden {
				fact.Detail = "hidden as character codes"
			}
			s.add(fact)
		}
	}
	for _, piece := range pieces {
		// A piece of a text that is too long to put together is still looked at by itself.
		if piece.Kind == ast.String && whole != "" && strings.Contains(whole, piece.Text()) {
			done[piece] = true
		}
	}
}

// mayHide reports whether a call could spell a text in character codes.
func (s *Survey) mayHide(n *ast.Node) bool {
	if n.Kind != ast.Call || len(n.Parts()) == 1 {
		return false
	}
	callees, _ := s.flow.Callee(n, nil)
	if slices.ContainsFunc(callees, func(v flow.Value) bool {
		return v.IsGlobal(".String.fromCharCode") || v.IsGlobal(".String.fromCodePoint")
	}) {
		// Inside a helper, the text belongs to the call that has the codes.
		return !slices.ContainsFunc(n.Args(), s.flow.IsParameter)
	}
	first := n.Args()[0]
	if first.Kind == ast.Array {
		first = first.First()
	}
	return first.Is(ast.Number) && callees.Has(flow.Function)
}

// HiddenText is a string that the program spells as character codes.
type HiddenText struct {
	Text   string
	Places []place.Place
}

// Hidden lists the texts that are hidden as String.fromCharCode(119, 111, 114, 100) or behind a helper that does that.
func (s *Survey) Hidden() (texts []HiddenText) {
	index := map[string]int{}
	flow.Walk(s.program, func(n, _ *ast.Node, in *ast.Function) bool {
		if !s.mayHide(n) {
			return true
		}
		for _, v := range s.flow.Values(n, nil) {
			if !v.Hidden {
				continue
			}
			if _, seen := index[v.Text]; !seen {
				index[v.Text], texts = len(texts), append(texts, HiddenText{Text: v.Text})
			}
			texts[index[v.Text]].Places = append(texts[index[v.Text]].Places, place.Of(n, in))
		}
		return true
	})
	return texts
}

func isEnvironment(values flow.Values) bool {
	return slices.ContainsFunc(values, func(v flow.Value) bool { return v.IsGlobal(".process.env") })
}

// noteEnvironment lists the variables that are read or set, and the places where all of them are handed on.
func (s *Survey) noteEnvironment(n, above *ast.Node, in *ast.Function) {
	fact := Fact{Kind: Env, Handler: -1}
	note := func(key *ast.Node) {
		for _, use := range s.uses(key, n, in) {
			s.add(s.texts(fact, key, use)...)
		}
	}
	whole := func(at *ast.Node) {
		s.add(Fact{Kind: Env, Value: "process.env", Computed: true, Detail: "as a whole", Handler: -1, Place: place.Of(at, in)})
	}
	switch n.Kind {
	case ast.Member:
		if isEnvironment(s.flow.Values(n.Object(), nil)) {
			if above.Is(ast.Assign) && above.Target() == n && above.Op == ast.NoOp {
				fact.Detail = "set"
			} else if above.Is(ast.Unary) && above.Op == ast.Delete {
				fact.Detail = "deleted"
			}
			note(n.Key())
		}
	case ast.Binary:
		if n.Op == ast.In && isEnvironment(s.flow.Values(n.Right(), nil)) {
			note(n.Left())
		}
	case ast.Declare, ast.Assign, ast.Default:
		if n.Target().Kind == ast.ObjectPattern && n.Value() != nil {
			s.eachEnvironmentKey(n.Target(), s.flow.Values(n.Value(), nil), note, whole)
		}
	case ast.Call, ast.New, ast.Spread, ast.Property, ast.ForIn:
		for i, kid := range n.Parts() {
			isValue := i > 0 || n.Kind == ast.Spread
			if isValue && !above.Is(ast.ObjectPattern) && (kid.Is(ast.Member) || kid.Is(ast.Identifier)) && isEnvironment(s.flow.Values(kid, nil)) {
				whole(kid)
			}
		}
	}
}

func (s *Survey) eachEnvironmentKey(pattern *ast.Node, values flow.Values, note, whole func(*ast.Node)) {
	for _, kid := range pattern.Members() {
		switch {
		case isEnvironment(values) && kid.Kind == ast.Spread:
			whole(kid)
		case isEnvironment(values):
			note(kid.Key())
		case kid.Kind == ast.Property && kid.Value().Kind == ast.ObjectPattern:
			s.eachEnvironmentKey(kid.Value(), s.flow.Member(values, kid.Key().Text()), note, whole)
		}
	}
}
