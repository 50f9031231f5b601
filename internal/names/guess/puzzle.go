// Package guess finds the names that an author would have given to variables, from how they are used.
//
// A Gatherer reduces a tree to a Puzzle: for each variable, clues such as "is passed first to
// readFile". A Solver scores candidates for it by the weights of a Table. The candidates are the
// names that go with such clues in other programs, the program's own words, and one of each joined.
package guess

import "github.com/jscls/jscls/internal/js/ast"

// Puzzle is the variables of a program, and what is known of them.
type Puzzle struct {
	Variables []*Variable // in the order in which they are first met

	clues []clue
	*lexicon
}

// Variable is a variable of a puzzle.
type Variable struct {
	// IsLost says that its name is to be guessed. The others' names are evidence.
	IsLost bool
	// Lengths are what is known of the length of its name.
	Lengths [2]ast.LengthClue
	// Guesses are the best names, best first, once the puzzle is solved.
	Guesses []Guess

	name       term
	sort       sort
	isTopLevel bool
	// calledAs is ast.Call or ast.New once it is seen to be used so, which decides about a capital.
	calledAs      ast.Kind
	reads, writes uint8 // up to a few
	clueCount     uint8
	latestClue    int32 // in Puzzle.clues, plus one
	holds         *ast.Function
	// knownNeighbors counts the variables among its clues that had a likely name when it was guessed.
	knownNeighbors uint8
}

// Guess is a name, the chance that it is exactly the author's, and what speaks most for it.
type Guess struct {
	Name   string
	Chance float32
	Reason string
	Basis  Basis
}

// Basis is the best kind of evidence for a guess. The weaker it is, the more a wrong guess misleads.
type Basis uint8

// The bases.
const (
	// OnShape is the shape of the code alone, or other guesses.
	OnShape Basis = iota
	// OnWords says that the name goes with the program's words in other programs.
	OnWords
	// OwnWords says that the name is made of the program's words.
	OwnWords
)

// sort is the broad kind of a variable, which decides much about its name.
type sort uint8

const (
	sortLocal sort = iota
	sortParameter
	sortCallbackParameter
	sortCaught
	sortFunction
	sortClass
	sortPrivateMember
)

// IsFunction and IsClass report what the variable holds.
func (v *Variable) IsFunction() bool { return v.sort == sortFunction }
func (v *Variable) IsClass() bool    { return v.sort == sortClass }

// clue is one thing that is known of a variable.
type clue struct {
	term     *term // nil if the role and the detail say it all
	detail   Feature
	previous int32 // of the same variable, plus one
	role     Role
}

// maxClues bounds the time for a variable that is used everywhere.
const maxClues = 24

func (p *Puzzle) add(v *Variable, role Role, detail Feature, t *term) {
	if v.clueCount >= maxClues || t == &v.name {
		return
	}
	for index := v.latestClue; index > 0; index = p.clues[index-1].previous {
		if old := &p.clues[index-1]; old.role == role && old.detail == detail && old.term == t {
			return
		}
	}
	p.clues = append(p.clues, clue{term: t, detail: detail, previous: v.latestClue, role: role})
	v.latestClue, v.clueCount = int32(len(p.clues)), v.clueCount+1
}

func (p *Puzzle) eachClue(v *Variable, visit func(*clue)) {
	for index := v.latestClue; index > 0; index = p.clues[index-1].previous {
		visit(&p.clues[index-1])
	}
}

// Tell gives a variable the name that the program has for it, as evidence for the others; "" if that says nothing.
func (p *Puzzle) Tell(v *Variable, name string) {
	v.IsLost, v.name = false, term{word: p.word(name), confidence: 1, isVariable: true}
}

// Lose makes a variable one to be guessed.
func (p *Puzzle) Lose(v *Variable) { v.IsLost, v.name = true, term{} }

// Feature is the hash of a clue or of something else that has weights.
type Feature uint32

func hashText(text string) Feature {
	const offset, prime = 2166136261, 16777619 // FNV-1a
	hash := Feature(offset)
	for i := range len(text) {
		hash = (hash ^ Feature(text[i])) * prime
	}
	return hash
}

func (f Feature) with(other Feature) Feature {
	mixed := (uint64(f)<<32 | uint64(other)) * 0x9e3779b97f4a7c15
	mixed = (mixed ^ mixed>>32) * 0xd6e8feb86659fd93
	return Feature(mixed >> 32)
}

func (c *clue) feature() Feature { return Feature(c.role + 1).with(c.detail) }

func (c *clue) word() *word {
	if c.term == nil {
		return nil
	}
	return c.term.word
}

// Source says what a feature comes from: a role, with or without the word that goes with it.
type Source uint8

func (s Source) hasWord() bool { return s%2 == 1 }

// SourceCount is the number of sources.
const SourceCount = 2 * int(RoleCount)

// eachFeature gives the features by which the table suggests names for a clue.
func (c *clue) eachFeature(visit func(f Feature, from Source, confidence float32)) {
	visit(c.feature(), Source(2*c.role), 1)
	if w := c.word(); w != nil {
		visit(c.feature().with(w.hash), Source(2*c.role+1), c.term.confidence)
	}
}

// EachFeature gives the features by which the table suggests names for a variable.
func (p *Puzzle) EachFeature(v *Variable, visit func(Feature, Source)) {
	p.eachClue(v, func(c *clue) {
		c.eachFeature(func(f Feature, from Source, _ float32) { visit(f, from) })
	})
}
