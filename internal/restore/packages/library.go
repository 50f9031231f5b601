package packages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/fingerprint"
)

// library is the references for one program, indexed by the features that the program has.
type library struct {
	// mayHave is by the low bits of the features' digests. It spares a small program most lookups for the table's.
	mayHave  [1 << 16]bool
	releases []*release
	byName   map[string][]*release
	features map[fingerprint.Digest]*feature
	// paths has each release's files.
	paths map[*release]map[string]*reference
}

// reference is one file of one release.
type reference struct {
	*file
	release *release
	index   int32 // in the release
	// weight is that of its features, once it is needed. score is for the search at work.
	weight, score float32
}

// feature is one of the program's.
type feature struct {
	weight float32
	files  []*reference
	// families counts the unrelated packages that have it.
	families   int
	lastFamily string
}

// plumbing is what bundlers and transpilers add to any module, or take away.
var plumbing = digestsOf(`exports default __esModule defineProperty enumerable get value toStringTag Module call`,
	`Object Symbol global globalThis`)

func digestsOf(words, globals string) fingerprint.Set {
	var digests []fingerprint.Digest
	for word := range strings.FieldsSeq(words) {
		digests = append(digests, fingerprint.Of(fingerprint.Text, word))
	}
	for name := range strings.FieldsSeq(globals) {
		digests = append(digests, fingerprint.Of(fingerprint.Global, name))
	}
	return fingerprint.NewSet(digests)
}

// family is one for lodash, lodash-es and lodash.isequal, which have the same code.
func family(name string) string {
	name, _, _ = strings.Cut(strings.TrimSuffix(name, "-es"), ".")
	return name
}

func newLibrary(releases []*release, reader *fingerprint.Reader) *library {
	slices.SortStableFunc(releases, func(a, b *release) int { return cmp.Compare(family(a.Name), family(b.Name)) })
	l := &library{
		releases: releases, byName: map[string][]*release{}, features: map[fingerprint.Digest]*feature{},
		paths: map[*release]map[string]*reference{},
	}
	for class := fingerprint.Text; class <= fingerprint.Pattern; class++ {
		for text, d := range reader.Seen(class) {
			l.features[d], l.mayHave[uint16(d)] = &feature{weight: weightAlone(class, text)}, true
		}
	}
	for _, r := range releases {
		l.add(r)
	}
	for d, f := range l.features {
		if f.weight *= rarity(f.families); plumbing.Has(d) {
			f.weight = 0
		}
	}
	return l
}

func (l *library) add(r *release) {
	l.byName[r.Name], l.paths[r] = append(l.byName[r.Name], r), make(map[string]*reference, len(r.Files))
	own, references := family(r.Name), make([]reference, len(r.Files))
	for index, f := range r.Files {
		ref := &references[index]
		*ref = reference{file: f, release: r, index: int32(index)}
		l.paths[r][f.Path] = ref
		for _, u := range f.Units {
			for _, d := range u.Features {
				if !l.mayHave[uint16(d)] {
					continue
				}
				if found := l.features[d]; found != nil {
					found.note(ref, own, u.IsHelper)
				}
			}
		}
	}
}

// common is the number of families from which a feature finds no files, and counts for little.
const common = 12

func (f *feature) note(ref *reference, family string, isInHelper bool) {
	if isInHelper {
		f.families = max(f.families, common)
	} else if f.lastFamily != family {
		f.families, f.lastFamily = f.families+1, family
	}
	if f.families >= common {
		f.files = nil
	} else if len(f.files) == 0 || f.files[len(f.files)-1] != ref {
		f.files = append(f.files, ref)
	}
}

// weightAlone is how much a feature would say if only one package had it.
func weightAlone(class fingerprint.Class, text string) float32 {
	const short, long = 3, 24
	switch {
	case len(text) < short:
		return 0.1
	case class == fingerprint.Number:
		return 0.3
	case len(text) >= long:
		return 2
	}
	return 1
}

func rarity(families int) float32 {
	return [...]float32{1, 1, 0.8, 0.55, 0.4, 0.3, 0.25, 0.2, 0.17, 0.15, 0.13, 0.11, 0.07}[min(families, common)]
}

// weight is that of a feature of the program, or a guess for one that only a reference has.
func (l *library) weight(d fingerprint.Digest) float32 {
	if f := l.features[d]; f != nil {
		return f.weight
	}
	if plumbing.Has(d) {
		return 0
	}
	return 0.8
}

func (l *library) total(set fingerprint.Set) (sum float32) {
	for _, d := range set {
		sum += l.weight(d)
	}
	return sum
}

// shared is the weight of the features of a small set that a large one has.
func (l *library) shared(small, large fingerprint.Set) (sum float32) {
	for _, d := range small {
		if large.Has(d) {
			sum += l.weight(d)
		}
	}
	return sum
}

// ratio takes nothing out of nothing for all.
func ratio(part, whole float32) float32 {
	if whole == 0 {
		return 1
	}
	return part / whole
}

// search returns the files that have the most of some features, the best first.
func (l *library) search(features fingerprint.Set) (found []*reference) {
	for _, d := range features {
		if f := l.features[d]; f.weight > 0 {
			for _, ref := range f.files {
				if ref.score == 0 {
					found = append(found, ref)
				}
				ref.score += f.weight
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *reference) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(len(a.Units), len(b.Units)))
	})
	const most, share = 16, 0.6
	count := 0
	for count < min(len(found), most) && found[count].score >= share*found[0].score {
		count++
	}
	for _, ref := range found {
		ref.score = 0
	}
	return found[:count]
}

// similarity is the share of two sets' features that both have.
func similarity(a, b fingerprint.Set) float32 {
	both, i, j := 0, 0, 0
	for i < len(a) && j < len(b) {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			both, i, j = both+1, i+1, j+1
		}
	}
	return ratio(float32(both), float32(len(a)+len(b)-both))
}

// agreement says how like some functions of a file those of some code are, from 0 to 1.
func (l *library) agreement(prints []*fingerprint.Print, ref *reference) float32 {
	// A sample bounds the time for a file of thousands of functions.
	const most = 48
	var sum, whole float32
	for index := 0; index < len(prints); index += 1 + len(prints)/most {
		p := prints[index]
		weight, best := l.total(p.Features), float32(0)
		if p.Node == nil {
			best = ratio(l.shared(p.Features, ref.Units[0].Features), weight)
		}
		for at := 1; at < len(ref.Units) && best < 1; at++ {
			features := ref.Units[at].Features
			if ratio(float32(min(len(features), len(p.Features))), float32(max(len(features), len(p.Features)))) > best {
				best = max(best, similarity(p.Features, features))
			}
		}
		sum, whole = sum+weight*best, whole+weight
	}
	return ratio(sum, whole)
}

// required returns the files, in any release, that one of a file's specifiers may mean.
func (l *library) required(from *reference, specifier string) (found []*reference) {
	if name, isOwn := strings.CutPrefix(specifier, "./"); isOwn {
		if ref := l.paths[from.release][name]; ref != nil {
			found = append(found, ref)
		}
		return found
	}
	_, name, rest := splitSpecifier(specifier)
	for _, r := range l.byName[name] {
		names := r.Entries
		if rest != "" {
			names = []string{resolve(rest, func(name string) bool { return l.paths[r][name] != nil })}
		}
		for _, name := range names {
			if ref := l.paths[r][name]; ref != nil {
				found = append(found, ref)
			}
		}
	}
	return found
}
