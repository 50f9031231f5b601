package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/names/guess"
)

// The counts that suggest a name for an example must not come from its own project, or the model
// would trust them too much. So they are made once without each fold of the projects, and once whole.
const (
	folds = 8
	whole = folds
)

const (
	// A name must be in several projects, and go with a feature in more than one.
	fewestForName, fewestForPair = 3, 2
	mostNames, mostAffixes       = 14, 5
	leastChance                  = 0.006
)

// namesFor is what an example counts for: its name, and its first and last word as affixes.
func namesFor(name string) []string {
	if !guess.CanName(name) || strings.ContainsAny(name[len(name)-1:], "0123456789") && len(name) > 2 {
		return nil
	}
	words := guess.SplitWords(name)
	if len(words) < 2 || strings.ContainsAny(name, "_$") {
		return []string{name}
	}
	return []string{name, words[0] + "*", "*" + words[len(words)-1]}
}

func vocabularyOf(projects []project) *guess.Vocabulary {
	counts := map[string]int{}
	for _, p := range projects {
		used := map[string]bool{}
		p.eachExample(func(_ *file, a answer) {
			for _, name := range namesFor(a.name) {
				used[name] = true
			}
		})
		for name := range used {
			counts[name]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < fewestForName })
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return guess.NewVocabulary(names[:min(len(names), guess.MostNames)])
}

func (p project) eachExample(visit func(*file, answer)) {
	for _, f := range p.files {
		for _, a := range f.answers {
			if !a.isFixed {
				visit(f, a)
			}
		}
	}
}

// sighting is what one project says about a feature and a name, or about the feature as a whole.
type sighting struct {
	feature guess.Feature
	name    int32 // anyName for the feature as a whole
	mass    float32
	source  guess.Source
	fold    uint8
}

const anyName = -1

// sightingsIn lets a project's say grow only with the root of its examples, since they repeat one habit.
func sightingsIn(p project, fold int, vocabulary *guess.Vocabulary, all []sighting) []sighting {
	counts := map[sighting]int{}
	for _, f := range p.files {
		f.fold = fold
		f.lose(untouched)
	}
	p.eachExample(func(f *file, a answer) {
		numbers := []int32{anyName}
		for _, name := range namesFor(a.name) {
			if number := vocabulary.Number(name); number >= 0 {
				numbers = append(numbers, number)
			}
		}
		f.puzzle.EachFeature(a.Variable, func(feature guess.Feature, source guess.Source) {
			for _, number := range numbers {
				counts[sighting{feature: feature, name: number, source: source}]++
			}
		})
	})
	for s, count := range counts {
		total := counts[sighting{feature: s.feature, name: anyName, source: s.source}]
		s.mass, s.fold = float32(float64(count)/math.Pow(float64(total), 0.6)), uint8(fold)
		all = append(all, s)
	}
	return all
}

// tally has a sum without each fold, and the whole sum.
type tally struct {
	mass     [folds + 1]float32
	projects [folds + 1]int
}

func tallyOf(sightings []sighting) (t tally) {
	for _, s := range sightings {
		for without := range t.mass {
			if without != int(s.fold) {
				t.mass[without] += s.mass
				t.projects[without]++
			}
		}
	}
	return t
}

func count(projects []project) *learner {
	l := newLearner(vocabularyOf(projects))
	var all []sighting
	for index, p := range projects {
		all = sightingsIn(p, index%folds, l.vocabulary, all)
	}
	slices.SortFunc(all, func(a, b sighting) int {
		if a.feature != b.feature {
			return cmp.Compare(a.feature, b.feature)
		}
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.fold, b.fold), cmp.Compare(a.mass, b.mass), cmp.Compare(a.source, b.source))
	})
	for feature := range runs(all, func(a, b sighting) bool { return a.feature == b.feature }) {
		l.addFeature(feature)
	}
	return l
}

func runs(all []sighting, isSame func(a, b sighting) bool) func(func([]sighting) bool) {
	return func(yield func([]sighting) bool) {
		for start, end := 0, 0; start < len(all); start = end {
			for end < len(all) && isSame(all[start], all[end]) {
				end++
			}
			if !yield(all[start:end]) {
				return
			}
		}
	}
}

func (l *learner) addFeature(sightings []sighting) {
	type pair struct {
		name int32
		tally
	}
	var total tally
	var pairs []pair
	for run := range runs(sightings, func(a, b sighting) bool { return a.name == b.name }) {
		if run[0].name == anyName {
			total = tallyOf(run)
		} else if len(run) >= fewestForPair {
			pairs = append(pairs, pair{run[0].name, tallyOf(run)})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.mass[whole], a.mass[whole]) })
	room := map[bool]int{false: mostNames, true: mostAffixes}
	for _, p := range pairs {
		isAffix := strings.Contains(l.vocabulary.Names[p.name], "*")
		if room[isAffix]--; room[isAffix] < 0 || p.mass[whole] < leastChance*total.mass[whole] {
			continue
		}
		e := entry{name: p.name, hasOwnWeight: p.projects[whole] >= fewestForOwnWeight}
		for without := range e.shared {
			e.shared[without] = noWeight
			if p.projects[without] >= fewestForPair {
				e.shared[without] = sharedWeight(sightings[0].source, isAffix, p.mass[without]/(total.mass[without]+1), p.projects[without])
			}
		}
		l.addEntry(sightings[0].feature, e)
	}
}
