package roundtrip

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Piece is a random program or a part of one. It uses the globals of prelude.js.
type Piece struct {
	text string // of a leaf
	kids []*Piece
	// sort is 'E' for an expression, 'S' for statements, and 0 for what cannot be replaced.
	sort byte
}

func (p *Piece) String() string {
	var text strings.Builder
	p.each(func(part *Piece) { text.WriteString(part.text) })
	return text.String()
}

func (p *Piece) each(visit func(*Piece)) {
	visit(p)
	for _, kid := range p.kids {
		kid.each(visit)
	}
}

// Shrink makes the program as small as it can while it still fails.
func (p *Piece) Shrink(fails func(source string) bool) {
	for size := -1; size != len(p.String()); {
		size = len(p.String())
		p.each(func(part *Piece) {
			for _, smaller := range part.replacements() {
				old := *part
				if *part = smaller; len(part.String()) < len(old.String()) && fails(p.String()) {
					return
				}
				*part = old
			}
		})
	}
}

// replacements are the least piece of the same sort, and the nearest ones inside.
func (p *Piece) replacements() (pieces []Piece) {
	if p.sort == 0 {
		return nil
	}
	pieces = append(pieces, Piece{text: map[byte]string{'E': "0"}[p.sort]})
	var search func(*Piece)
	search = func(outer *Piece) {
		for _, kid := range outer.kids {
			if kid.sort == p.sort {
				pieces = append(pieces, *kid)
				continue
			}
			if kid.sort == 'E' {
				pieces = append(pieces, Piece{sort: 'S', kids: []*Piece{{text: "log("}, kid, {text: ");\n"}}})
			}
			search(kid)
		}
	}
	search(p)
	return pieces
}

// place is what may be written somewhere.
type place struct {
	depth                      int
	readable, writable, labels []string
	// shadowable are the names that a declaration may use again.
	shadowable []string
	// allows has a letter for each condition of a template that holds.
	allows string
}

type generator struct {
	random *rand.Rand
	names  int
	budget int
	// Each program does without a part of the grammar, so that the rest comes together more often.
	share   float64
	isKept  map[string]bool
	shadows bool
}

// RandomProgram gives the same script for the same seed. With hasUsing it may have `using`. It draws
// again until one compiles, since a name that is used twice can be an early error.
func RandomProgram(seed int, hasUsing bool, compiles func(source string) bool) *Piece {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	const mostDraws = 20
	for draws := 1; ; draws++ {
		g := generator{
			random: random, budget: 20 + seed%8*15, isKept: map[string]bool{},
			share: [...]float64{1, 0.5, 0.2, 0.1, 0.05}[seed%5], shadows: random.IntN(2) == 0,
		}
		at, directive := place{allows: "w"}, ""
		if seed%3 == 0 {
			at.allows, directive = "", "\"use strict\";\n"
		}
		if hasUsing {
			at.allows += "u"
		}
		program := g.expand(directive+g.oneOf(programTemplates), &at)
		if draws == mostDraws || compiles(program.String()) {
			return program
		}
	}
}

func (g *generator) keeps(template string) bool {
	if _, isDrawn := g.isKept[template]; !isDrawn {
		g.isKept[template] = g.random.Float64() < g.share
	}
	return g.isKept[template]
}

func (g *generator) name(mark byte, at *place) string {
	if mark < firstUniqueMark && g.shadows && len(at.shadowable) > 0 && g.random.IntN(4) == 0 {
		return g.oneOf(at.shadowable)
	}
	g.names++
	name := fmt.Sprint("v", g.names)
	if mark < firstUniqueMark {
		at.shadowable = append(slices.Clip(at.shadowable), name)
	}
	return name
}

const firstUniqueMark = '7'

func (g *generator) oneOf(choices []string) string { return choices[g.random.IntN(len(choices))] }

// choose picks a template, each of which may start with the conditions for it and a `|`.
func (g *generator) choose(templates []string, at *place) string {
	const patience = 200
	for tries := 0; ; tries++ {
		template := g.oneOf(templates)
		if len(templates) > len(leafStatements) && tries < patience && !g.keeps(template) {
			continue
		}
		conditions, rest, found := strings.Cut(template, "| ")
		if !found || strings.Trim(conditions, "abcdefghijklmnopqrstuvwxyz") != "" {
			return template
		}
		if strings.Trim(conditions, at.allows) == "" {
			return rest
		}
	}
}

func (g *generator) part(sort byte, templates, leaves []string, at *place) *Piece {
	const maxDepth = 7
	if g.budget--; g.budget < 0 || g.random.IntN(maxDepth) < at.depth-1 || sort == 'E' && g.random.IntN(3) == 0 {
		templates = leaves
	}
	at.depth++
	piece := g.expand(g.choose(templates, at), at)
	piece.sort = sort
	at.depth--
	return piece
}

// expand fills in a template; grammar.go explains the marks.
func (g *generator) expand(template string, at *place) *Piece {
	piece, names := &Piece{}, map[byte]string{}
	nameOf := func(mark byte) string {
		if names[mark] == "" {
			names[mark] = g.name(mark, at)
		}
		return names[mark]
	}
	var outer []place
	for template != "" {
		text, rest, hasMark := strings.Cut(template, "@")
		piece.kids = append(piece.kids, &Piece{text: strings.ReplaceAll(text, "¶", "\n")})
		if !hasMark {
			break
		}
		mark, kid := rest[0], &Piece{}
		template = rest[1:]
		switch mark {
		case 'E':
			kid = g.part('E', expressionTemplates, leafExpressions, at)
		case 'S':
			kid.sort = 'S'
			for range 1 + g.random.IntN(3) {
				statement := g.part('S', statementTemplates, leafStatements, at)
				statement.kids = append(statement.kids, &Piece{text: "\n"})
				kid.kids = append(kid.kids, statement)
			}
		case 'V':
			kid.text = g.oneOf(append(slices.Clip(at.readable), "spy.a"))
		case 'W':
			kid.text = g.oneOf(append(slices.Clip(at.writable), "spy.a"))
		case 'L':
			kid.text = g.oneOf(at.labels)
		case 'R':
			kid.text = strings.Join(at.readable, ", ")
		case '(':
			outer = append(outer, *at)
			changes, after, _ := strings.Cut(template, ":")
			at.enter(changes)
			template = after
		case ')':
			*at, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case '+', '=', '!':
			at.declare(mark, nameOf(template[0]))
			template = template[1:]
		default:
			if words := wordLists[mark]; words != nil {
				kid = g.expand(templateMacros.Replace(g.oneOf(words)), at)
				break
			}
			kid.text = nameOf(mark)
		}
		piece.kids = append(piece.kids, kid)
	}
	return piece
}

// enter takes conditions that now hold, and after a `-` those that no longer do.
func (at *place) enter(changes string) {
	added, removed, _ := strings.Cut(changes, "-")
	at.allows = added + strings.Map(func(condition rune) rune {
		if strings.ContainsRune(removed, condition) {
			return -1
		}
		return condition
	}, at.allows)
	if strings.Contains(removed, "n") {
		at.labels = nil
	}
}

func (at *place) declare(mark byte, name string) {
	if mark == '!' {
		at.labels, at.allows = append(slices.Clip(at.labels), name), at.allows+"n"
		return
	}
	at.readable = append(slices.Clip(at.readable), name)
	if mark == '+' {
		at.writable = append(slices.Clip(at.writable), name)
	}
}
