package diff

import (
	"cmp"
	"path"
	"slices"

	"github.com/jscls/jscls/internal/base/lazy"
)

// Pair is the two versions of a cache, as indices. One of them is -1 if the cache was added or removed.
type Pair struct{ Old, New int }

// contentHash is the part of a file's name that bundlers change with its content.
var contentHash = lazy.Regexp(`[-.][\w-]{8,}(\.\w+)$`)

// Pairs matches the caches of two apps by their paths within them, which have slashes. Two lone
// caches are a pair whatever their names.
func Pairs(old, new []string) (pairs []Pair) {
	if len(old) == 1 && len(new) == 1 {
		return []Pair{{0, 0}}
	}
	oldOf, isPaired := slices.Repeat([]int{-1}, len(new)), make([]bool, len(old))
	withoutHash := func(name string) string { return contentHash().ReplaceAllString(name, "$1") }
	withFolder := func(name string) string { return path.Join(path.Base(path.Dir(name)), path.Base(name)) }
	for _, key := range []func(string) string{path.Clean, withoutHash, withFolder, path.Base} {
		olds, news := map[string][]int{}, map[string][]int{}
		for i, name := range old {
			if !isPaired[i] {
				olds[key(name)] = append(olds[key(name)], i)
			}
		}
		for j, name := range new {
			if oldOf[j] < 0 {
				news[key(name)] = append(news[key(name)], j)
			}
		}
		for k, is := range olds {
			if js := news[k]; len(is) == 1 && len(js) == 1 {
				oldOf[js[0]], isPaired[is[0]] = is[0], true
			}
		}
	}
	for j, i := range oldOf {
		pairs = append(pairs, Pair{i, j})
	}
	for i := range old {
		if !isPaired[i] {
			pairs = append(pairs, Pair{i, -1})
		}
	}
	name := func(p Pair) string {
		if p.New < 0 {
			return old[p.Old]
		}
		return new[p.New]
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(name(a), name(b)) })
	return pairs
}
