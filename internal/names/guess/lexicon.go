package guess

import "strings"

// lexicon has each word once. Solving writes in the words, so solvers that work at once have one each.
type lexicon struct {
	words  map[string]*word
	joined map[[2]*word]*word
}

func newLexicon() *lexicon {
	return &lexicon{words: map[string]*word{}, joined: map[[2]*word]*word{}}
}

// word is a name, a key or a short string of one program.
type word struct {
	term
	home *lexicon
	text string
	hash Feature
	// listed is its number in the table's vocabulary, unlisted, or notLookedUp.
	listed int32
	forms  *[wordingCount]*word
	// worded has a bit for each of forms that is worked out.
	worded      uint16
	isName      bool // a variable can have it
	isMentioned bool // as a key or a string
	asCandidate mark
	asStem      mark
}

const (
	unlisted    = -1
	notLookedUp = -2
)

// term is the word that stands for something, and how sure that is. A variable's changes as it is guessed.
type term struct {
	word       *word
	confidence float32
	isVariable bool
	// solver is the number of the one that is guessing the variable; 0 if none is.
	solver uint8
}

// certainty has a few steps for a guess, one for a variable's known name, and one for a key or string.
func (t *term) certainty() Feature {
	if !t.isVariable {
		return 4
	}
	return Feature(t.confidence * 3)
}

// longestWord leaves out strings that are sentences or data.
const longestWord = 48

func (l *lexicon) word(text string) *word {
	if text == "" || len(text) > longestWord {
		return nil
	}
	w := l.words[text]
	if w == nil {
		w = &word{home: l, text: text, hash: hashText(text), listed: notLookedUp, isName: CanName(text)}
		w.term, l.words[text] = term{word: w, confidence: 1}, w
	}
	return w
}

// own gives this lexicon's word for one of any.
func (l *lexicon) own(w *word) *word {
	if w == nil || w.home == l {
		return w
	}
	return l.word(w.text)
}

func (l *lexicon) form(w *word, how wording) *word {
	if w.forms == nil {
		w.forms = new([wordingCount]*word)
	}
	if w.worded&(1<<how) == 0 {
		w.worded, w.forms[how] = w.worded|1<<how, l.word(how.apply(w.text))
	}
	return w.forms[how]
}

// forSecondSolver returns a lexicon that knows which words the program mentions.
func (l *lexicon) forSecondSolver() *lexicon {
	second := newLexicon()
	for text, w := range l.words {
		if w.isMentioned {
			second.word(text).isMentioned = true
		}
	}
	return second
}

// join gives nil if the two make no name, or would say one word twice.
func (l *lexicon) join(stem, affix *word) *word {
	name, isKnown := l.joined[[2]*word{stem, affix}]
	if isKnown {
		return name
	}
	before, after, _ := strings.Cut(affix.text, "*")
	middle := stem.text
	if before != "" {
		middle = Capitalized(middle)
	}
	if !strings.Contains(strings.ToLower(middle), strings.ToLower(before+after)) && CanName(before+middle+after) {
		name = l.word(before + middle + after)
	}
	l.joined[[2]*word{stem, affix}] = name
	return name
}
