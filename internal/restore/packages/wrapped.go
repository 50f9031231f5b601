package packages

import (
	"slices"

	"github.com/jscls/jscls/internal/js/fingerprint"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// Weights of evidence. A key or short string that only one package has weighs 1.
const (
	enoughForPiece   = 2.5
	enoughForPackage = 6
	certain          = 1000
)

// matchWrapped takes each module that by itself is much like a file.
func (r *recogniser) matchWrapped() {
	var pieces []*piece
	for _, b := range r.bodies {
		p := b.whole
		if p == nil {
			continue
		}
		p.weight = r.total(p.features)
		if r.acceptPath(p) {
			continue
		}
		r.findCandidates(p)
		p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool {
			isShaken := c.precision >= 0.95 && c.shared >= 2*enoughForPackage && p.hasFunctions()
			return c.shared < enoughForPiece || c.precision < 0.6 || c.recall < 0.45 && !isShaken
		})
		if len(p.candidates) > 0 && r.agreement(p.prints, p.candidates[0].reference) >= 0.45 && !r.endsInOtherCode(p) {
			pieces = append(pieces, p)
		}
	}
	r.vote(pieces, func(c candidate) float32 { return c.fit() })
	dropWeakPackages(pieces)
}

// endsInOtherCode recognises a module that webpack has concatenated with a package that it imports.
func (r *recogniser) endsInOtherCode(p *piece) bool {
	best := p.candidates[0]
	if r.draft.Tool() != "webpack" || !best.IsModule && best.precision >= 0.9 {
		return false
	}
	for _, one := range slices.Backward(p.prints[1:]) {
		if weight := r.total(one.Features); one.Parent.Node == nil && weight >= 1 {
			return r.shared(one.Features, best.features()) < 0.75*weight
		}
	}
	return false
}

// vote chooses, among the candidates that are about as good for a piece, the release and the
// file that serve the most pieces. The same code is in many files: releases, formats and copies.
func (r *recogniser) vote(pieces []*piece, fit func(candidate) float32) {
	const nearly = 0.97
	ofRelease, ofFile := map[*release]float32{}, map[*reference]float32{}
	for _, p := range pieces {
		best := float32(0)
		for _, c := range p.candidates {
			best = max(best, fit(c))
		}
		p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool { return fit(c) < nearly*best })
		for index, c := range p.candidates {
			ofFile[c.reference] += c.recall
			if !slices.ContainsFunc(p.candidates[:index], func(other candidate) bool { return other.release == c.release }) {
				ofRelease[c.release] += c.shared
			}
		}
	}
	for _, p := range pieces {
		// Hoisted code is mostly from ES modules, and wrapped code from CommonJS.
		rank := func(c candidate) float32 {
			format := float32(1)
			if c.IsModule == (p.statement != nil) {
				format = 1.5
			}
			return format * ofRelease[c.release] * (1 + min(ofFile[c.reference], 1)/10) * (1 + c.recall/20)
		}
		best := p.candidates[0]
		for _, c := range p.candidates {
			if rank(c) > rank(best) {
				best = c
			}
		}
		p.accept(best.reference, best.shared)
	}
}

func dropWeakPackages(pieces []*piece) {
	evidence := map[string]float32{}
	for _, p := range pieces {
		evidence[p.name] += p.evidence
	}
	for _, p := range pieces {
		if evidence[p.name] < enoughForPackage {
			p.name, p.match, p.evidence = "", nil, 0
		}
	}
}

// followRequires finds the modules that are too small to tell by themselves, from what
// requires them and what they require.
func (r *recogniser) followRequires() {
	var queue []*piece
	for _, b := range r.bodies {
		if p := b.whole; p != nil && p.name == "" {
			r.keepRemainder(b)
		}
		queue = append(queue, b.known()...)
	}
	for _, isLast := range []bool{false, true} {
		for next := 0; next < len(queue); next++ {
			queue = append(queue, r.matchRequired(queue[next], r.isPlausible)...)
			for _, user := range queue[next].users {
				if user.name == "" && user.statement == nil && r.matchRequirer(user, queue[next]) {
					queue = append(queue, user)
				}
			}
			if isLast {
				queue = append(queue, r.matchNewFiles(queue[next])...)
				queue = append(queue, r.matchRequired(queue[next], hasAllAndMore)...)
			}
		}
	}
}

// known returns the pieces of a body that are a package's.
func (b *body) known() []*piece {
	return slices.DeleteFunc(append([]*piece{b.whole}, b.statements...), func(p *piece) bool { return p == nil || p.name == "" })
}

// keepRemainder makes a module's piece stand for the statements that no package took.
func (r *recogniser) keepRemainder(b *body) {
	rest := b.Statements[:0:0]
	for _, p := range b.statements {
		if p.name == "" {
			rest = append(rest, p.statement)
		}
	}
	if len(rest) < len(b.Statements) {
		b.whole.setPrints(r.reader.Read(rest...))
		b.whole.weight = r.total(b.whole.features)
	}
}

func (r *recogniser) isOpen(p *piece) bool {
	return p.name == "" && p.statement == nil && p.body.Module.PathSource != bundle.FromCache
}

// matchRequired pairs what a module requires with what its file does. Both are in the same order.
func (r *recogniser) matchRequired(parent *piece, isEnough func(*piece, candidate) bool) (found []*piece) {
	if parent.match == nil || !slices.ContainsFunc(parent.uses, r.isOpen) {
		return nil
	}
	options := make([][]*reference, len(parent.match.Requires))
	for index, specifier := range parent.match.Requires {
		options[index] = r.required(parent.match, specifier)
		if slices.ContainsFunc(parent.uses, func(p *piece) bool { return p.isAnyOf(options[index]) }) {
			options[index] = nil
		}
	}
	for _, p := range parent.uses {
		if !r.isOpen(p) {
			continue
		}
		var best candidate
		bestIndex := 0
		for index, refs := range options {
			for _, ref := range refs {
				const clearly = 0.02
				if c := r.compare(p, ref); isEnough(p, c) && (best.reference == nil || c.fit() > best.fit()+clearly) {
					best, bestIndex = c, index
				}
			}
		}
		if best.reference != nil {
			p.accept(best.reference, 0)
			options[bestIndex], found = nil, append(found, p)
		}
	}
	return found
}

func (p *piece) isAnyOf(refs []*reference) bool {
	return p.match != nil && slices.ContainsFunc(refs, func(ref *reference) bool {
		return ref.release.Name == p.name && ref.Path == p.match.Path
	})
}

// isPlausible is enough where the file is expected.
func (r *recogniser) isPlausible(p *piece, c candidate) bool {
	isSameSize := p.hasFunctions() == (len(c.Units) > 1 && !c.Units[1].IsConstant)
	isBare := p.weight < trifle && c.weight < trifle && isSameSize && len(p.uses) <= len(c.Requires)
	return isBare || c.shared > 0 && c.precision >= 0.5 && c.recall >= 0.3
}

// hasAllAndMore is the last resort, for a small file that something was added to. The addition is then listed as that.
func hasAllAndMore(p *piece, c candidate) bool {
	const mostAdded = 3 // functions
	return c.recall >= 0.8 && len(p.prints) <= len(c.Units)+mostAdded && len(p.uses) <= len(c.Requires)
}

// matchRequirer recognises a file that does little but require one that is known, as a package's entry may.
// It has to fit fully, since the app's modules require packages too.
func (r *recogniser) matchRequirer(p, child *piece) bool {
	if child.match == nil || !r.isOpen(p) || slices.ContainsFunc(p.uses, func(other *piece) bool { return other.statement != nil }) {
		return false
	}
	var best candidate
	for _, f := range child.match.release.Files {
		if !slices.Contains(f.Requires, "./"+child.match.Path) || len(p.uses) > len(f.Requires) {
			continue
		}
		c := r.compare(p, r.paths[child.match.release][f.Path])
		fitsFully := c.precision >= 0.99 && c.recall >= 0.9 || c.precision >= 0.85 && c.shared >= enoughForPiece && c.recall >= 0.6
		if isIndexOf(p, f) && c.precision >= 0.5 && (best.reference == nil || c.fit() > best.fit()) {
			best = c
		} else if fitsFully && (c.shared > 0 || !p.hasFunctions()) && r.agreement(p.prints, c.reference) >= 0.8 && c.fit() > best.fit() {
			best = c
		}
	}
	if best.reference != nil {
		p.accept(best.reference, 0)
	}
	return best.reference != nil
}

// isIndexOf recognises a file that gathers many others, even if a bundler has dropped or renamed its exports.
func isIndexOf(p *piece, f *file) bool {
	const fewest = 8
	if p.hasFunctions() || len(p.uses) < fewest {
		return false
	}
	listed := 0
	for _, used := range p.uses {
		if used.match != nil && slices.Contains(f.Requires, "./"+used.match.Path) {
			listed++
		}
	}
	return 4*listed >= 3*len(p.uses) && 2*listed >= len(f.Requires)
}

// matchNewFiles gives a package a module that only it requires and that is much like it, as a file of another release is.
func (r *recogniser) matchNewFiles(parent *piece) (found []*piece) {
	for _, p := range parent.uses {
		isForeign := func(user *piece) bool {
			return user.name != parent.name && user.name != "" || user.name == "" && user.statement != nil
		}
		if !r.isOpen(p) || slices.ContainsFunc(p.users, isForeign) {
			continue
		}
		if r.findCandidates(p); len(p.candidates) > 0 && p.candidates[0].precision >= 0.6 && p.candidates[0].recall >= 0.45 &&
			p.candidates[0].shared >= enoughForPiece {
			p.accept(p.candidates[0].reference, 0)
		} else if shared := r.sharedWithPackage(p.features, parent.name); shared >= 0.6*p.weight && shared >= enoughForPiece {
			p.name = parent.name
		} else {
			continue
		}
		found = append(found, p)
	}
	return found
}

// sharedWithPackage is the weight of the features that any file of any release of a package has.
func (r *recogniser) sharedWithPackage(features fingerprint.Set, name string) float32 {
	return r.shared(features, r.unionOf(name))
}

// unionOf returns the features of the program that any file of any release of a package has, or may get.
func (r *recogniser) unionOf(name string) fingerprint.Set {
	if r.unions[name] == nil {
		var all []fingerprint.Digest
		for _, one := range r.byName[name] {
			for _, f := range one.Files {
				for _, d := range slices.Concat(f.features(), f.optional()) {
					if r.features[d] != nil {
						all = append(all, d)
					}
				}
			}
		}
		r.unions[name] = fingerprint.NewSet(all)
	}
	return r.unions[name]
}
