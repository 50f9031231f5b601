package guess

import (
	"math"
	"slices"
)

// ranking is the candidates for one variable.
type ranking struct {
	clues       []clue
	terms       [maxClues + 1]term
	candidates  []candidate
	ofListed    []mark // by the number in the vocabulary
	round       uint32
	suggestions []Suggestion
	tape        []step // only while learning
	class       Feature
	calledAs    Feature
	isTopLevel  bool
	holdsCode   Feature // 1 for a function or a class
}

// mark leads to a candidate, if it is of the current round.
type mark struct {
	round uint32
	index int32
	// namedIn is Solver.solved while a variable of the puzzle is known to have the name.
	namedIn uint32
}

type candidate struct {
	word   *word // nil for a name that only the vocabulary has
	listed int32
	// score is a sum of weights, and chance what that comes to among all the names.
	score, chance float32
	strongest     float32
	reason        string
	role          Role // of a stem
	use           use
	basis         Basis
}

// use is what a candidate stands for.
type use uint8

const (
	asName use = iota
	asAffix
	asStem
	asNoneOfThem
)

// step is one addition to a candidate's score: a weight times a value, or another candidate's score.
type step struct {
	to, from int32
	ref      Ref
	value    float32
}

// The kinds of feature that a candidate has.
const (
	copyFeature Feature = 1000 + iota
	stemFeature
	peerFeature
	keyAffixFeature
	pairFeature
	unlistedFeature
	noneFeature
	takenFeature
	inUseFeature
	firstWordFeature
	lastWordFeature
	mentionedFeature
)

func (s *Solver) rank(v *Variable) {
	s.candidates, s.tape, s.round, s.class = s.candidates[:0], s.tape[:0], s.round+1, v.class()
	s.candidates = append(s.candidates, candidate{use: asNoneOfThem})
	s.calledAs, s.isTopLevel = Feature(v.calledAs), v.isTopLevel
	if s.holdsCode = 0; v.IsFunction() || v.IsClass() {
		s.holdsCode = 1
	}
	var sameRole [RoleCount]uint8
	for _, c := range s.clues {
		sameRole[c.role]++
	}
	for index := range s.clues {
		c := &s.clues[index]
		// Ten properties say more than one, but not ten times as much.
		share := shares[sameRole[c.role]]
		s.addWeight(0, noneFeature.with(Feature(c.role)).with(s.class), share, "")
		s.addSuggestions(c, share)
		if c.word() != nil {
			s.addOwnWords(c, share)
		}
	}
	s.joinStemsAndAffixes(v)
	s.weighAgainstProgram()
	s.weighLengths(v)
	s.weighChances()
}

var shares = func() (table [2 * maxClues]float32) {
	for count := range table {
		table[count] = float32(1 / math.Sqrt(float64(max(count, 1))))
	}
	return table
}()

func (s *Solver) addScore(to int32, weight float32, ref Ref, value float32, reason string) {
	// The conversion keeps arm64 from fusing this with the sum, which would round differently.
	c, gain := &s.candidates[to], float32(weight*value) //nolint:unconvert
	if c.score += gain; gain > c.strongest && reason != "" {
		c.strongest, c.reason = gain, reason
	}
	if s.Teacher != nil {
		s.tape = append(s.tape, step{to: to, from: -1, ref: ref, value: value})
	}
}

func (s *Solver) addWeight(to int32, f Feature, value float32, reason string) {
	weight, ref := s.table.Weight(f)
	s.addScore(to, weight, ref, value, reason)
}

func (s *Solver) newCandidate(at *mark, c candidate) int32 {
	at.round, at.index = s.round, int32(len(s.candidates))
	s.candidates = append(s.candidates, c)
	return at.index
}

func (s *Solver) listedCandidate(name int32) int32 {
	at := &s.ofListed[name]
	if at.round != s.round {
		c := candidate{listed: name}
		if s.vocabulary.isAffix[name] {
			c.use = asAffix
		}
		weight, ref := s.table.Bias(name)
		s.addScore(s.newCandidate(at, c), weight, ref, 1, "")
	}
	return at.index
}

func (s *Solver) wordCandidate(w *word) int32 {
	at := s.markOfWord(w)
	if w.listed >= 0 {
		return s.listedCandidate(w.listed)
	}
	if at.round != s.round {
		c := candidate{word: w, listed: unlisted}
		if !w.isName {
			c.use = asAffix
		}
		shape := Feature(min(len(w.text)/4, 6)).with(Feature(w.text[0] >> 5)) // its length, and whether it has a capital
		to := s.newCandidate(at, c)
		if w.isMentioned {
			s.addWeight(to, mentionedFeature.with(s.class), 1, "")
		}
		s.addWeight(to, unlistedFeature.with(shape).with(s.class<<8|s.calledAs), 1, "")
		first, last := hashEnds(w.text)
		s.addWeight(to, firstWordFeature.with(first).with(s.holdsCode), 1, "")
		s.addWeight(to, lastWordFeature.with(last).with(s.holdsCode), 1, "")
	}
	return at.index
}

func (s *Solver) addSuggestions(c *clue, share float32) {
	reason := roles[c.role].reason
	c.eachFeature(func(f Feature, from Source, confidence float32) {
		s.suggestions = s.table.Suggest(f, s.suggestions[:0])
		for _, suggestion := range s.suggestions {
			to := s.listedCandidate(suggestion.Name)
			if s.addScore(to, suggestion.Weight, suggestion.Ref, share*confidence, reason); from.hasWord() {
				s.base(to, OnWords, c)
			}
		}
	})
}

func (s *Solver) base(index int32, basis Basis, on *clue) {
	if c := &s.candidates[index]; on.term.confidence >= likely {
		c.basis = max(c.basis, basis)
	}
}

// addOwnWords adds the names, and the parts of names, that can be made of a clue's word.
func (s *Solver) addOwnWords(c *clue, share float32) {
	info, w := &roles[c.role], c.word()
	certainty := c.term.certainty()
	s.eachForm(w, info.copies, func(form *word, how wording) {
		if !form.isName || how == shouted && !s.isTopLevel {
			return
		}
		to, rule := s.wordCandidate(form), copyFeature.with(Feature(c.role)<<8|Feature(how))
		s.base(to, OwnWords, c)
		s.addWeight(to, rule.with(s.class<<3|certainty), share, info.reason)
		s.addWeight(to, rule.with(s.detailOf(c, how)).with(1), share, info.reason)
	})
	s.eachForm(w, info.stems, func(form *word, how wording) {
		if len(form.text) < 2 || form.text[0] <= '9' {
			return
		}
		if form.asStem.round != s.round {
			s.newCandidate(&form.asStem, candidate{word: form, use: asStem, role: c.role})
		}
		s.base(form.asStem.index, OwnWords, c)
		rule := stemFeature.with(Feature(c.role)<<8 | Feature(how))
		s.addWeight(form.asStem.index, rule.with(s.class<<3|certainty), share, "")
		s.addWeight(form.asStem.index, rule.with(s.detailOf(c, how)).with(1), share, "")
	})
	if c.role == isKey { // `user.id` may be userId
		if affix := s.form(w, asSuffix); affix != nil && len(affix.text) > 1 {
			s.addWeight(s.wordCandidate(affix), keyAffixFeature, 1, "")
		}
	}
	if vote := s.peers.of(c); vote.margin > 0 {
		s.addWeight(s.wordCandidate(s.own(vote.name)), peerFeature.with(Feature(c.role)).with(Feature(min(vote.margin, 4))), share, byPeers)
	}
}

// detailOf is what decides how well a wording fits: the verb of `getUser`, the method that was
// called on `users`, or else the word itself.
func (s *Solver) detailOf(c *clue, how wording) Feature {
	switch verb := s.form(c.word(), firstWord); {
	case verb != nil && (how == result || how == singularOfResult || c.role == isResult):
		return verb.hash
	case c.role == isModule:
		return c.detail.with(s.calledAs)
	case c.role == isKey || c.role == storedUnderKey || c.role == storedInMember || c.role == followsText:
		return c.word().hash
	}
	return c.detail
}

// eachForm visits the different words that wordings make of one.
func (s *Solver) eachForm(w *word, wordings []wording, visit func(*word, wording)) {
	var room [wordingCount]*word
	seen := room[:0]
	for _, how := range wordings {
		if form := s.form(w, how); form != nil && !slices.Contains(seen, form) {
			seen = append(seen, form)
			visit(form, how)
		}
	}
}

// weighAgainstProgram favours the names that the program has for other variables, which show its
// author's habits, but not those of the variables that this one meets.
func (s *Solver) weighAgainstProgram() {
	weight, ref := s.table.Weight(inUseFeature.with(s.class))
	for index := range s.candidates {
		if c := &s.candidates[index]; c.use == asName && s.markOf(c).namedIn == s.solved {
			s.addScore(int32(index), weight, ref, 1, "")
		}
	}
	for _, c := range s.clues {
		if w := c.word(); w != nil && c.term.isVariable {
			if at := s.markOfWord(w); at.round == s.round {
				s.addWeight(at.index, takenFeature.with(Feature(c.role)<<3|c.term.certainty()), 1, "")
			}
		}
	}
}

func (s *Solver) markOf(c *candidate) *mark {
	if c.word != nil {
		return &c.word.asCandidate
	}
	return &s.ofListed[c.listed]
}

func (s *Solver) markOfWord(w *word) *mark {
	if w.listed == notLookedUp {
		w.listed = s.vocabulary.Number(w.text)
	}
	if w.listed >= 0 {
		return &s.ofListed[w.listed]
	}
	return &w.asCandidate
}

// top puts the indexes of the best candidates of a use into room, best first.
func (s *Solver) top(kind use, room []int32) []int32 {
	best := room[:0]
	for index := range s.candidates {
		c := &s.candidates[index]
		if c.use != kind || len(best) == len(room) && c.score <= s.candidates[best[len(best)-1]].score {
			continue
		}
		if len(best) < len(room) {
			best = append(best, 0)
		}
		at := len(best) - 1
		for ; at > 0 && s.candidates[best[at-1]].score < c.score; at-- {
			best[at] = best[at-1]
		}
		best[at] = int32(index)
	}
	return best
}

func (s *Solver) textOf(index int32) string {
	if c := &s.candidates[index]; c.word != nil {
		return c.word.text
	}
	return s.vocabulary.Names[s.candidates[index].listed]
}

func (c *candidate) competes() bool { return c.use == asName || c.use == asNoneOfThem }

func (s *Solver) weighChances() {
	highest, sum := float32(math.Inf(-1)), float32(0)
	for index := range s.candidates {
		if c := &s.candidates[index]; c.competes() {
			highest = max(highest, c.score)
		}
	}
	const negligible = -9
	for index := range s.candidates {
		if c := &s.candidates[index]; c.competes() && c.score-highest > negligible {
			c.chance = float32(math.Exp(float64(c.score - highest)))
			sum += c.chance
		}
	}
	for index := range s.candidates {
		s.candidates[index].chance /= sum
	}
}

// mostGuesses is enough to get past the names that are taken.
const mostGuesses = 5

func (s *Solver) best() []Guess {
	if len(s.guesses) < mostGuesses {
		s.guesses = make([]Guess, 64*mostGuesses)
	}
	var room [mostGuesses]int32
	guesses := s.guesses[:0:mostGuesses]
	s.guesses = s.guesses[mostGuesses:]
	for _, index := range s.top(asName, room[:]) {
		c := &s.candidates[index]
		guess := Guess{Name: s.textOf(index), Chance: c.chance, Reason: c.reason, Basis: c.basis}
		if guess.Reason == "" {
			guess.Reason = byHabit
		}
		guesses = append(guesses, guess)
	}
	return guesses
}
