package guess

import "github.com/jscls/jscls/internal/base/parallel"

// Table has the weights. A Ref names a weight for a table that learns.
type Table interface {
	// Suggest appends the names that go with a feature.
	Suggest(f Feature, to []Suggestion) []Suggestion
	// Weight is that of a feature of a candidate.
	Weight(f Feature) (float32, Ref)
	// Bias is a name's own weight.
	Bias(name int32) (float32, Ref)
	// Vocabulary has the names that the table suggests. One with a star at either end is to be joined to
	// a word of the program, as in `*Path` and `is*`.
	Vocabulary() *Vocabulary
}

// Ref is the number of a weight.
type Ref int32

// Suggestion is a name of the vocabulary, and how much a feature speaks for it.
type Suggestion struct {
	Name   int32
	Weight float32
	Ref    Ref
}

// Vocabulary numbers names.
type Vocabulary struct {
	Names   []string
	numbers map[string]int32
	isAffix []bool
}

// NewVocabulary numbers names in their order.
func NewVocabulary(names []string) *Vocabulary {
	v := &Vocabulary{Names: names, numbers: make(map[string]int32, len(names)), isAffix: make([]bool, len(names))}
	for number, name := range names {
		v.numbers[name], v.isAffix[number] = int32(number), name[0] == '*' || name[len(name)-1] == '*'
	}
	return v
}

// Number gives a name's number; it is negative for a name that has none.
func (v *Vocabulary) Number(name string) int32 {
	if number, isListed := v.numbers[name]; isListed {
		return number
	}
	return unlisted
}

// Solver guesses the lost names of puzzles, one at a time.
type Solver struct {
	// Teacher, if set, knows the right names and is told how each weight should change.
	Teacher Teacher

	table      Table
	vocabulary *Vocabulary
	puzzle     *Puzzle
	*lexicon
	number  uint8   // among those that work on the puzzle
	solved  uint32  // how many puzzles, with this one
	peers   votes   // of the variables that have names
	guesses []Guess // spare room
	ranking
}

// NewSolver returns one that uses a table.
func NewSolver(table Table) *Solver {
	s := &Solver{table: table, vocabulary: table.Vocabulary()}
	s.ofListed = make([]mark, len(s.vocabulary.Names))
	return s
}

// A guess that is likely counts as a word of the program, and one that is sure is not looked at again.
const likely, sure = 0.25, 0.5

// fewestToShare is the number of lost names from which a second solver pays. The guesses do not depend on
// how many cores there are.
const fewestToShare = 5000

// Solve fills in the Guesses of the lost variables. It goes in the order of the text, so that a guess
// is evidence for later ones, and then once more through those that depend on later ones.
func (s *Solver) Solve(p *Puzzle) {
	var lost []*Variable
	peers := votes{}
	for _, v := range p.Variables {
		if v.IsLost {
			lost = append(lost, v)
		} else if v.hasName() {
			peers.add(p, v)
		}
	}
	s.begin(p, p.lexicon, peers, 1)
	inTurn := func(step func(*Solver, []*Variable)) { step(s, lost) }
	if len(lost) >= fewestToShare && s.Teacher == nil {
		second, half := NewSolver(s.table), len(lost)/2
		second.begin(p, p.forSecondSolver(), peers, 2)
		inTurn = func(step func(*Solver, []*Variable)) {
			parallel.Both(func() { step(s, lost[:half]) }, func() { step(second, lost[half:]) })
		}
	}
	inTurn((*Solver).claim)
	inTurn((*Solver).guessFirst)
	for _, v := range lost {
		v.name.solver = 0
	}
	inTurn((*Solver).guessAgain)
}

func (v *Variable) hasName() bool { return !v.IsLost && v.name.word != nil && v.name.word.isName }

func (s *Solver) begin(p *Puzzle, words *lexicon, peers votes, number uint8) {
	s.puzzle, s.lexicon, s.peers, s.number, s.solved = p, words, peers, number, s.solved+1
	for _, v := range p.Variables {
		if v.hasName() {
			s.markOfWord(s.own(v.name.word)).namedIn = s.solved
		}
	}
}

func (s *Solver) claim(variables []*Variable) {
	for _, v := range variables {
		v.name.solver = s.number
	}
}

func (s *Solver) guessFirst(variables []*Variable) {
	for _, v := range variables {
		v.knownNeighbors = s.readClues(v)
		if s.guess(v); len(v.Guesses) > 0 {
			v.name.word, v.name.confidence, v.name.isVariable = s.word(v.Guesses[0].Name), min(v.Guesses[0].Chance, 0.99), true
		}
	}
}

func (s *Solver) guessAgain(variables []*Variable) {
	for _, v := range variables {
		if v.name.confidence < sure && s.readClues(v) > v.knownNeighbors {
			s.guess(v)
		}
	}
}

func (s *Solver) guess(v *Variable) {
	if s.rank(v); s.Teacher != nil {
		s.learn(s.Teacher.NameOf(v))
	}
	v.Guesses = s.best()
}

// readClues copies a variable's clues with their words as they are now, without those that another solver
// is at work on. It counts the variables among them that have a likely name.
func (s *Solver) readClues(v *Variable) (knownNeighbors uint8) {
	s.clues = s.clues[:0]
	s.puzzle.eachClue(v, func(c *clue) {
		seen := clue{detail: c.detail, role: c.role}
		if t := c.term; t != nil && (t.solver == 0 || t.solver == s.number) {
			seen.term = &s.terms[len(s.clues)]
			*seen.term = term{word: s.own(t.word), confidence: t.confidence, isVariable: t.isVariable}
			if t.isVariable && t.confidence >= likely {
				knownNeighbors++
			}
		}
		s.clues = append(s.clues, seen)
	})
	return knownNeighbors
}
