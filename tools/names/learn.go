package main

import (
	"log"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/jscls/jscls/internal/names/guess"
)

// Pairs of a feature and a name share a weight with those of the same source whose counts are alike.
// A pair that many projects have gets a weight of its own on top.
const (
	chanceLevels, supportLevels = 12, 4
	fewestForOwnWeight          = 6
	noWeight                    = -1
)

func sharedWeight(source guess.Source, isAffix bool, chance float32, projects int) int16 {
	level := min(max(int(1.6*math.Log2(float64(chance)))+chanceLevels-1, 0), chanceLevels-1)
	index := (int(source)*chanceLevels+level)*supportLevels + min(bits.Len(uint(projects-1))-1, supportLevels-1)
	if isAffix {
		return int16(2*index + 1)
	}
	return int16(2 * index)
}

const sharedCount = 2 * guess.SourceCount * chanceLevels * supportLevels

type entry struct {
	name         int32
	shared       [folds + 1]int16
	hasOwnWeight bool
}

// weight learns by AdaGrad: its steps shrink with the slopes that it has seen.
type weight struct{ value, squares float32 }

func (w *weight) adjust(slope, rate float32) {
	w.squares += slope * slope
	w.value -= rate * slope / float32(math.Sqrt(float64(w.squares+1)))
}

// learner is a table whose weights change. A Ref is an index in entries, or the complement of one in plain.
type learner struct {
	vocabulary *guess.Vocabulary
	features   map[guess.Feature][2]int32 // a stretch of entries
	entries    []entry
	own        []weight // by entry
	shared     [sharedCount]weight

	plain   []weight // the biases, and then those of the candidates' features
	plainOf map[guess.Feature]int32
	// plainFolds has, like plain, a bit for each fold in which the weight had a slope.
	plainFolds []uint8
	fold       int
	examples   map[*guess.Variable]*answer
	importance float32 // of the current example
}

func newLearner(vocabulary *guess.Vocabulary) *learner {
	l := &learner{
		vocabulary: vocabulary, features: map[guess.Feature][2]int32{}, plainOf: map[guess.Feature]int32{},
		plain: make([]weight, len(vocabulary.Names)), plainFolds: make([]uint8, len(vocabulary.Names)),
	}
	for index := range l.shared {
		level := index / (2 * supportLevels) % chanceLevels
		l.shared[index].value = 0.15 * float32(level+1) // a likelier pair starts ahead
	}
	return l
}

func (l *learner) addEntry(f guess.Feature, e entry) {
	stretch, isKnown := l.features[f]
	if !isKnown {
		stretch[0] = int32(len(l.entries))
	}
	l.entries, l.own = append(l.entries, e), append(l.own, weight{})
	l.features[f] = [2]int32{stretch[0], int32(len(l.entries))}
}

func (l *learner) Vocabulary() *guess.Vocabulary { return l.vocabulary }

func (l *learner) Suggest(f guess.Feature, to []guess.Suggestion) []guess.Suggestion {
	stretch := l.features[f]
	for index := stretch[0]; index < stretch[1]; index++ {
		if e := &l.entries[index]; e.shared[l.fold] != noWeight {
			to = append(to, guess.Suggestion{Name: e.name, Weight: l.shared[e.shared[l.fold]].value + l.own[index].value, Ref: guess.Ref(index)})
		}
	}
	return to
}

func (l *learner) Weight(f guess.Feature) (float32, guess.Ref) {
	index, isKnown := l.plainOf[f]
	if !isKnown {
		index = int32(len(l.plain))
		l.plain, l.plainFolds, l.plainOf[f] = append(l.plain, weight{}), append(l.plainFolds, 0), index
	}
	return l.Bias(index)
}

func (l *learner) Bias(index int32) (float32, guess.Ref) {
	return l.plain[index].value, ^guess.Ref(index)
}

func (l *learner) NameOf(v *guess.Variable) string {
	l.importance = l.examples[v].importance
	return l.examples[v].name
}

func (l *learner) Adjust(ref guess.Ref, slope float32) {
	const plainRate, sharedRate, ownRate = 0.25, 0.15, 0.04
	if slope *= l.importance; ref < 0 {
		// What only a few projects have is their habit, and is not learned.
		if l.plainFolds[^ref] |= 1 << l.fold; bits.OnesCount8(l.plainFolds[^ref]) >= folds/2 {
			l.plain[^ref].adjust(slope, plainRate)
		}
		return
	}
	e := &l.entries[ref]
	if l.shared[e.shared[l.fold]].adjust(slope, sharedRate); e.hasOwnWeight {
		l.own[ref].adjust(slope, ownRate)
	}
}

// train goes through the files in a fixed, shuffled order. Each is seen compiled and minified by turns.
func (l *learner) train(projects []project, epochs int) {
	weighExamples(projects)
	var files []*file
	for _, p := range projects {
		files = append(files, p.files...)
	}
	log.Printf("training on %d files, with %d features and %d pairs", len(files), len(l.features), len(l.entries))
	solver := guess.NewSolver(l)
	solver.Teacher, l.examples = l, map[*guess.Variable]*answer{}
	random := rand.New(rand.NewPCG(1, 1))
	for epoch := range epochs {
		for _, index := range random.Perm(len(files)) {
			f := files[index]
			f.lose([]loss{compiled, minified}[(index+epoch)%2])
			clear(l.examples)
			for at, a := range f.answers {
				l.examples[a.Variable] = &f.answers[at]
			}
			l.fold = f.fold
			solver.Solve(f.puzzle)
		}
	}
}

// write leaves out the weights that make next to no difference.
func (l *learner) write() []byte {
	const negligible = 0.1
	l.fold = whole
	features := map[guess.Feature][]guess.Suggestion{}
	for f, index := range l.plainOf {
		if value := l.plain[index].value; value > negligible || value < -negligible {
			features[f] = []guess.Suggestion{{Weight: value}}
		}
	}
	for f := range l.features {
		features[f] = l.Suggest(f, nil)
	}
	biases := make([]float32, len(l.vocabulary.Names))
	for index := range biases {
		biases[index] = l.plain[index].value
	}
	return guess.WriteModel(l.vocabulary.Names, biases, features)
}

// weighExamples makes a name count for less in a project that has it far more often than the others do.
func weighExamples(projects []project) {
	counts, everywhere := make([]map[string]float64, len(projects)), map[string]float64{}
	for index, p := range projects {
		counts[index] = map[string]float64{}
		p.eachExample(func(_ *file, a answer) { counts[index][a.name]++; everywhere[a.name]++ })
	}
	for index, p := range projects {
		for _, f := range p.files {
			for at, a := range f.answers {
				here := counts[index][a.name]
				usual := 2 + 3*(everywhere[a.name]-here)/float64(len(projects))
				f.answers[at].importance = float32(math.Pow(usual/max(here, usual), 0.6))
			}
		}
	}
}
