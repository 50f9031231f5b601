package readonly

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/jscls/jscls/internal/cache/readonly/shift"
	"github.com/jscls/jscls/internal/cache/readonly/table"
)

// app returns a resolver for the references and strings of all the app's caches
// that share this one's heap.
func (r *resolver) app() *resolver {
	if r.pooled != nil {
		return r.pooled
	}
	members := []Query{r.Query}
	if r.Siblings != nil {
		heap, _ := r.Heap()
		for _, sibling := range r.Siblings() {
			if other, _ := sibling.Heap(); other == heap {
				members = append(members, sibling)
			}
		}
	}
	r.pooled = &resolver{Query: r.Query, family: r.family}
	r.pooled.Refs = nil
	seen := map[Ref]bool{}
	for _, member := range members {
		for _, ref := range member.Refs {
			if !seen[ref] {
				seen[ref], r.pooled.Refs = true, append(r.pooled.Refs, ref)
			}
		}
	}
	r.pooled.Strings = func() (all []string) {
		for _, member := range members {
			if member.Strings != nil {
				all = append(all, member.Strings()...)
			}
		}
		return all
	}
	return r.pooled
}

// inferFrom names the open references on which all candidates agree.
func (r *resolver) inferFrom(candidates []candidate) {
	for _, ref := range r.Refs {
		if _, named := r.names.objects[ref]; !named {
			if e, ok := agreed(candidates, ref); ok {
				r.set(ref, e, true)
			}
		}
	}
}

// A table must have a name at this many references if its build has another magic
// number than the cache's, which may mean other options and so names that have moved.
const refsToTrustAnotherMagic = 24

// fromSameRelease tries the tables of the same Electron major. Its builds have
// many checksums, but the same names at the same places.
func (r *resolver) fromSameRelease() bool {
	var sameMagic, otherMagic, rivals []candidate
	hasBlink := false
	for _, t := range r.family().Tables {
		kin := slices.DeleteFunc(slices.Clone(t.Builds), func(b table.Build) bool { return !b.IsChromiumOf(r.V8) })
		hasMagic := func(b table.Build) bool { return b.Magic == r.Magic }
		hasBlink = hasBlink || len(kin) > 0 && !t.IsBare()
		switch i := slices.IndexFunc(kin, hasMagic); {
		case i >= 0:
			sameMagic = append(sameMagic, candidate{t.Layout(), []string{kin[i].Label}})
		case len(kin) > 0:
			otherMagic = append(otherMagic, candidate{t.Layout(), []string{kin[0].Label}})
		case slices.ContainsFunc(t.Builds, hasMagic):
			rivals = append(rivals, candidate{layout: t.Layout()})
		}
	}
	if len(sameMagic)+len(otherMagic) == 0 {
		return false
	}
	evidence := r
	if r.HasChecksum && !hasBlink {
		evidence = r.before(slices.Concat(sameMagic, otherMagic))
	}
	found := evidence.borneOut(sameMagic)
	// 32-bit heaps hold machine code before their names, which so move with the architecture.
	if len(found) == 0 || r.is32Bit() {
		if len(evidence.Refs) < refsToTrustAnotherMagic {
			if evidence = r.app(); len(evidence.Refs) < refsToTrustAnotherMagic {
				return r.fromOtherPatch(otherMagic)
			}
		}
		if found = evidence.borneOut(slices.Concat(sameMagic, otherMagic)); len(found) == 0 {
			return false
		}
	}
	r.inferFrom(slices.Concat(found, evidence.borneOut(rivals)))
	if r.open() > 0 && len(r.app().Refs) > len(r.Refs) && len(r.app().borneOut(found)) > 0 {
		r.inferFrom(r.app().borneOut(slices.Concat(found, rivals)))
	}
	if len(r.names.objects) > 0 {
		r.names.Source = "inferred from " + found[0].labels[0] + ", whose table fits"
	}
	return true
}

// fromOtherPatch takes fewer references for enough where another patch release, rather than other
// options, explains a table's magic number, which counts V8's external functions.
func (r *resolver) fromOtherPatch(candidates []candidate) bool {
	const mostAdded = 1
	isExplained := false
	for _, t := range r.family().Tables {
		for _, b := range t.Builds {
			if b.V8 == r.V8 {
				return false
			}
			isExplained = isExplained || b.IsChromiumOf(r.V8) && max(b.Magic, r.Magic)-min(b.Magic, r.Magic) <= mostAdded
		}
	}
	evidence := r.app()
	found := evidence.borneOut(candidates)
	isUnsure := func(c candidate) bool { return !shift.FitsOnlyInPlace(c.layout, evidence.addresses(), r.SlotSize) }
	if !isExplained || r.is32Bit() || len(found) == 0 || slices.ContainsFunc(found, isUnsure) {
		return false
	}
	r.inferFrom(found)
	r.names.Source = "inferred from " + found[0].labels[0] + ", whose table fits"
	return true
}

// before returns a resolver for the references on the pages that candidates
// cover. An embedder's names lie on later ones.
func (r *resolver) before(candidates []candidate) *resolver {
	var last uint32
	for _, c := range candidates {
		last = max(last, c.layout[len(c.layout)-1].Address.Page())
	}
	narrow := &resolver{Query: r.Query, family: r.family}
	narrow.Refs = slices.DeleteFunc(slices.Clone(r.Refs), func(ref Ref) bool { return ref.Page > last })
	return narrow
}

// borneOut returns the candidates that have a name at every reference, and none
// of the strings that the cache had to bring itself.
func (r *resolver) borneOut(candidates []candidate) []candidate {
	return slices.DeleteFunc(r.fitting(slices.Clone(candidates)), func(c candidate) bool { return c.holds(r.ownStrings()) > 0 })
}

// byShifts takes what the cache's own references settle, and then what the app's do.
func (r *resolver) byShifts() {
	r.takeShifted(r)
	if r.open() > 0 && len(r.app().Refs) > len(r.Refs) {
		r.takeShifted(r.app())
	}
	if len(r.names.objects) > 0 {
		r.names.Source = fmt.Sprintf("inferred from other builds of V8 %d.%d", r.V8.Major, r.V8.Minor)
	}
}

func (r *resolver) takeShifted(evidence *resolver) {
	var inferred map[table.Address]table.Entry
	if evidence == r {
		inferred = shift.Infer(r.family().BareLayouts(), r.addresses(), r.SlotSize)
	} else {
		inferred = evidence.inferOnce()
	}
	for _, ref := range r.Refs {
		e, ok := inferred[ref.address()]
		switch old, named := r.names.objects[ref]; {
		case !ok:
		case named && old != objectOf(e, true):
			delete(r.names.objects, ref)
		case !r.ownStrings()[e.Text]:
			r.set(ref, e, true)
		}
	}
}

type inference struct {
	family    *table.Family
	addresses []table.Address
	names     map[table.Address]table.Entry
}

// lastPooled spares each cache of an app the same search.
var lastPooled atomic.Pointer[inference]

func (r *resolver) inferOnce() map[table.Address]table.Entry {
	next := &inference{family: r.family(), addresses: r.addresses()}
	if last := lastPooled.Load(); last != nil && last.family == next.family && slices.Equal(last.addresses, next.addresses) {
		return last.names
	}
	next.names = shift.Infer(next.family.BareLayouts(), next.addresses, r.SlotSize)
	lastPooled.Store(next)
	return next.names
}
