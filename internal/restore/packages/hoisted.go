package packages

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/fingerprint"
)

// matchHoisted finds packages among statements that have no borders. Those that by themselves are much like
// a part of a file come first. The others go by their neighbours, and by the rule that a package never uses the app.
func (r *recogniser) matchHoisted(b *body) {
	if b.whole != nil {
		r.addStatements(b)
	}
	var anchors []*piece
	isAnyKnown := false
	for _, p := range b.statements {
		if p.weight = r.total(p.features); r.acceptPath(p) {
			isAnyKnown = true
		} else if r.isAnchor(p) {
			anchors = append(anchors, p)
		}
	}
	r.vote(anchors, func(c candidate) float32 { return c.precision })
	dropWeakPackages(anchors)
	dropLoneData(anchors)
	// Data that a bundler has hoisted, such as JSON, may be used by wrapped modules alone.
	if !isAnyKnown && b.whole != nil && !slices.ContainsFunc(anchors, func(p *piece) bool { return p.name != "" }) {
		return
	}
	r.linkStatements(b)
	const mostSweeps = 8
	for sweep, hasChanged := 0, true; hasChanged && sweep < mostSweeps; sweep++ {
		hasChanged = r.spread(b)
	}
}

func (r *recogniser) isAnchor(p *piece) bool {
	if p.weight < enoughForPiece {
		return false
	}
	r.findCandidates(p)
	p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool {
		least := float32(0.9)
		if c.shared >= 2*enoughForPackage {
			least = 0.7
		}
		return c.shared < enoughForPiece || c.precision < least
	})
	// A list of keys, such as an API's options, can be the same in an app and a package by chance.
	if len(p.candidates) == 0 || !p.hasFunctions() && p.candidates[0].shared < 2*enoughForPackage && p.candidates[0].recall < 0.8 {
		return false
	}
	return slices.ContainsFunc(p.candidates[:min(len(p.candidates), 3)], func(c candidate) bool {
		return r.agreement(p.prints, c.reference) >= 0.65
	})
}

// dropLoneData gives up a package of which only a part of some data is seen. An app's own table of MIME types
// is a part of mime-db's.
func dropLoneData(anchors []*piece) {
	isSure, seen := map[string]bool{}, map[*reference]float32{}
	for _, p := range anchors {
		if p.name != "" {
			seen[p.match] += p.evidence
			isSure[p.name] = isSure[p.name] || p.hasFunctions() || seen[p.match] >= 0.8*p.match.weight
		}
	}
	for _, p := range anchors {
		if !isSure[p.name] {
			p.name, p.match, p.evidence = "", nil, 0
		}
	}
}

// linkStatements notes which statements use which, and which wrapped modules do.
func (r *recogniser) linkStatements(b *body) {
	declarer := map[*ast.Variable]*piece{}
	for _, p := range b.statements {
		if p.statement.Is(ast.Declare) {
			ast.EachTarget(p.statement.Target(), func(target *ast.Node) { declarer[target.Var()] = p })
		} else if v := p.statement.Var(); v != nil {
			declarer[v] = p
		}
	}
	for _, p := range b.statements {
		r.eachVariable(p, func(v *ast.Variable) {
			p.use(declarer[v])
			p.use(r.whole[r.draft.LoadedBy(v)])
		})
	}
	for _, other := range r.bodies {
		if p := other.whole; p != nil && b.whole == nil {
			r.eachVariable(p, func(v *ast.Variable) { p.use(declarer[v]) })
		}
	}
}

// spread goes backwards, since code comes after what it uses. It reports whether it found anything.
func (r *recogniser) spread(b *body) (hasChanged bool) {
	before, isAdjacent := make([]*piece, len(b.statements)), make([]bool, len(b.statements))
	var nearest *piece
	isUnbroken := false
	for index, p := range b.statements {
		before[index], isAdjacent[index] = nearest, isUnbroken
		if p.isLandmark() {
			nearest, isUnbroken = p, true
		} else if p.name == "" {
			isUnbroken = false
		}
	}
	nearest = nil
	for index, p := range slices.Backward(b.statements) {
		if p.name == "" && !isBareVariable(p.statement) && r.draft.Owner(p.statement) == nil {
			hasChanged = r.place(p, before[index], nearest, isAdjacent[index]) || hasChanged
		}
		if p.isLandmark() {
			nearest = p
		}
	}
	return hasChanged
}

// trifle is the weight below which a statement could be anybody's.
const trifle = 0.5

// isLandmark reports whether a statement shows where its package stands. An import does not, since it is
// written where it is first needed, which may be in the app.
func (p *piece) isLandmark() bool { return p.name != "" && (p.hasFunctions() || p.weight >= trifle) }

func isBareVariable(statement *ast.Node) bool {
	return statement.IsOp(ast.Declare, ast.Var) && statement.Value() == nil
}

// place decides on a statement by the known ones before and after it, either of which may be nil.
func (r *recogniser) place(p, before, after *piece, isAdjacent bool) bool {
	known := slices.DeleteFunc(slices.Clone(p.users), func(user *piece) bool { return user.name == "" })
	isUsed, isUsedByOthers := len(known) > 0, len(known) < len(p.users)
	isBetween := before != nil && after != nil && before.name == after.name
	isInFile := isBetween && before.match != nil && before.match == after.match
	usesApp := slices.ContainsFunc(p.uses, func(used *piece) bool {
		return used.name == "" && used.statement != nil && used.hasFunctions() && used.weight >= enoughForPiece
	})
	var neighbours []*piece
	for _, neighbour := range []*piece{after, before} {
		isRelated := func(user *piece) bool { return user.name == neighbour.name }
		if neighbour != nil && (isBetween || slices.ContainsFunc(known, isRelated) || neighbour == before && isAdjacent) {
			neighbours = append(neighbours, neighbour)
		}
	}
	best, name := r.nearestFile(p, append(neighbours, known...))
	isSharedHelper := isUsedByOthers && len(p.features) > 0 && isInterop(p.features)
	if name == "" || isSharedHelper || r.importsOther(p, name) {
		return false
	}
	inPackage := ratio(r.sharedWithPackage(p.features, name), p.weight)
	isCovered := inPackage >= 0.95 && (!p.hasFunctions() || best.reference != nil && r.agreement(p.prints, best.reference) >= 0.7)
	switch {
	case isUsed && p.weight < trifle: // perhaps a helper or an import that the app shares
		isCovered = !isUsedByOthers || isBetween || isCovered && len(neighbours) > 0 && !r.isImport(p)
	case isUsed:
		isCovered = isCovered || inPackage >= 0.6 && len(neighbours) > 0 && (isBetween || !isUsedByOthers) || isInFile || isBetween && !isUsedByOthers
	case usesApp:
		return false
	case isBetween && inPackage >= 0.95 && worksOnlyOn(p, name):
		isCovered = true
	case isBetween:
		isCovered = isCovered && (isInFile || r.extends(p, name) || best.shared >= 1) || isInFile && inPackage >= 0.6 && !isUsedByOthers
	default:
		isCovered = isCovered && isAdjacent && name == before.name && (r.extends(p, name) || best.shared >= enoughForPiece && p.hasFunctions())
	}
	if isCovered {
		p.name, p.match = name, best.reference
	}
	return isCovered
}

// isImport reports whether a statement only gets a module.
func (r *recogniser) isImport(p *piece) bool {
	return !p.hasFunctions() && ast.Contains(p.statement, func(n *ast.Node) bool {
		return n.Is(ast.Call) && (n.Arg(0).Is(ast.String) || r.draft.LoadedBy(n.Callee().Var()) != nil)
	})
}

// importsOther reports whether a statement requires what the bundle lacks, and no file of a package does.
func (r *recogniser) importsOther(p *piece, name string) (isOther bool) {
	if p.hasFunctions() {
		return false
	}
	r.reader.Features(p.prints[0], func(f fingerprint.Feature) {
		isOther = isOther || f.IsLink && f.Digest.Class() == fingerprint.Text && !r.unionOf(name).Has(f.Digest)
	})
	return isOther
}

// worksOnlyOn reports whether a statement declares nothing, and uses some of a package's declarations and no others.
func worksOnlyOn(p *piece, name string) bool {
	isOther := func(used *piece) bool { return used.name != name || used.statement == nil }
	return p.statement.Is(ast.Expression) && len(p.uses) > 0 && !slices.ContainsFunc(p.uses, isOther)
}

// extends reports whether a statement adds to, or takes apart, what a package has declared.
func (r *recogniser) extends(p *piece, name string) bool {
	isAssignment := p.statement.Is(ast.Expression) && p.statement.Value().Is(ast.Assign)
	isPattern := p.statement.Is(ast.Declare) && p.statement.Target().Kind.IsPattern() && len(p.users) == 0
	return (isAssignment || isPattern) && len(p.uses) > 0 && p.uses[0].name == name && p.uses[0].statement != nil
}

// nearestFile returns the best fit among the files of some pieces, and among their packages' other files if that is better.
func (r *recogniser) nearestFile(p *piece, related []*piece) (best candidate, name string) {
	const most = 6
	related = related[:min(len(related), most)]
	consider := func(ref *reference) {
		const clearly = 0.05
		if c := r.compare(p, ref); best.reference == nil || c.precision > best.precision+clearly {
			best, name = c, ref.release.Name
		}
	}
	for _, other := range related {
		if name = cmp.Or(name, other.name); other.match != nil {
			consider(other.match)
		}
	}
	if best.precision >= 0.99 {
		return best, name
	}
	found := r.search(p.features)
	for _, other := range related {
		if other.match == nil {
			continue
		}
		for _, specifier := range other.match.Requires {
			for _, ref := range r.required(other.match, specifier) {
				if slices.Contains(found, ref) || ref.release == other.match.release {
					consider(ref)
				}
			}
		}
		for _, ref := range found {
			if ref.release.Name == other.name && ref.IsModule == other.match.IsModule {
				consider(ref)
			}
		}
	}
	return best, name
}
