package packages

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/fingerprint"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// Findings are the packages of one program.
type Findings struct {
	Packages []*bundle.Package
	names    []realName
}

// piece is code that comes from one file: a wrapped module, or a hoisted statement.
type piece struct {
	body      *body
	statement *ast.Node // nil for a whole module
	// prints begins with the code outside any function.
	prints   []*fingerprint.Print
	features fingerprint.Set
	weight   float32
	// candidates are the files that it may be from, the best first.
	candidates []candidate

	// name is that of its package, once that is known; match is its file, if that is too.
	name  string
	match *reference
	// evidence is the weight of what it shares with that, if that was enough to tell without its neighbours.
	evidence float32
	// uses are the pieces that it names or requires, in order, and users the reverse.
	uses, users []*piece
}

// body is a function that runs once. whole is nil unless that is a wrapped module.
type body struct {
	bundle.Scope
	whole      *piece
	statements []*piece
}

// candidate says how well a piece fits a file.
type candidate struct {
	*reference
	// precision is the share of the piece's weight that the file has, and recall the reverse.
	shared, precision, recall float32
}

type recogniser struct {
	*library
	draft  *bundle.Draft
	reader *fingerprint.Reader
	bodies []*body
	whole  map[*bundle.Module]*piece

	isMinified bool
	aliases    map[string]bool            // see findExportAliases
	unions     map[string]fingerprint.Set // see sharedWithPackage
	versions   fingerprint.Set            // see versionTexts
}

// fewestFunctions is less than any package has that could be told from the app's code without a module's border.
const fewestFunctions = 8

// Recognise gives the code of a bundle to the packages that it matches.
func Recognise(d *bundle.Draft, sources []*Source) *Findings {
	if !d.IsMarked() && len(d.Functions) < fewestFunctions {
		return &Findings{}
	}
	r := &recogniser{
		draft: d, reader: fingerprint.NewReader(d.Program), whole: map[*bundle.Module]*piece{},
		unions: map[string]fingerprint.Set{},
	}
	for _, s := range d.Bodies() {
		r.addBody(s)
	}
	r.library = newLibrary(r.chooseReleases(sources), r.reader)
	r.linkModules()
	r.matchWrapped()
	for _, b := range r.bodies {
		if b.whole == nil || b.whole.name == "" {
			r.matchHoisted(b)
		}
	}
	r.followRequires()
	return r.verify()
}

func (r *recogniser) addBody(s bundle.Scope) {
	b := &body{Scope: s}
	if r.bodies = append(r.bodies, b); s.Module.Loader != nil {
		b.whole = r.newPiece(b, nil, s.Statements...)
		r.whole[s.Module] = b.whole
	} else {
		r.addStatements(b)
	}
}

func (r *recogniser) addStatements(b *body) {
	for _, statement := range b.Statements {
		b.statements = append(b.statements, r.newPiece(b, statement, statement))
	}
}

func (r *recogniser) newPiece(b *body, statement *ast.Node, code ...*ast.Node) *piece {
	p := &piece{body: b, statement: statement}
	p.setPrints(r.reader.Read(code...))
	return p
}

func (p *piece) setPrints(prints []*fingerprint.Print) {
	var all []fingerprint.Digest
	for _, one := range prints {
		all = append(all, one.Features...)
	}
	p.prints, p.features = prints, fingerprint.NewSet(all)
}

func (p *piece) code() []*ast.Node {
	if p.statement != nil {
		return []*ast.Node{p.statement}
	}
	return p.body.Statements
}

func (p *piece) hasFunctions() bool { return len(p.prints) > 1 }

func (p *piece) use(other *piece) {
	if other != nil && other != p && (len(other.users) == 0 || other.users[len(other.users)-1] != p) {
		p.uses, other.users = append(p.uses, other), append(other.users, p)
	}
}

// chooseReleases lets a release that the user or the app supplies take the place of the table's.
func (r *recogniser) chooseReleases(sources []*Source) (releases []*release) {
	known := map[[2]string]*release{}
	for _, one := range builtInReleases() {
		known[[2]string{one.Name, one.Version}] = one
	}
	words := map[uint32]bool{}
	for text := range r.reader.Seen(fingerprint.Text) {
		eachWord(text, func(hash uint32, _ byte) { words[hash] = true })
	}
	// An app's node_modules is large, and a small program without a bundler's mark will hardly hold any of it.
	const manyFunctions = 200
	mayHoldAny := r.draft.IsMarked() || len(r.draft.Functions) >= manyFunctions
	for _, from := range []string{FromFolder, FromApp} {
		for _, source := range sources {
			if source.from == from && (from == FromFolder || mayHoldAny) {
				releases = append(releases, source.releasesFor(words, known)...)
			}
		}
	}
	isTaken := map[[2]string]bool{}
	return slices.DeleteFunc(append(releases, builtInReleases()...), func(one *release) bool {
		key := [2]string{one.Name, one.Version}
		defer func() { isTaken[key] = true }()
		return isTaken[key]
	})
}

// linkModules notes which wrapped modules each piece requires.
func (r *recogniser) linkModules() {
	for _, b := range r.bodies {
		for _, p := range append([]*piece{b.whole}, b.statements...) {
			if p != nil {
				r.eachVariable(p, func(v *ast.Variable) { p.use(r.whole[r.draft.LoadedBy(v)]) })
			}
		}
	}
}

func (r *recogniser) eachVariable(p *piece, visit func(*ast.Variable)) {
	for _, code := range p.code() {
		ast.Walk(code, func(n *ast.Node) bool {
			if n.Is(ast.Identifier) {
				visit(n.Var())
			}
			return true
		})
	}
}

func (r *recogniser) compare(p *piece, ref *reference) candidate {
	shared := r.shared(p.features, ref.features())
	if ref.weight == 0 {
		ref.weight = r.total(ref.features())
	}
	c := candidate{reference: ref, shared: shared, precision: ratio(shared, p.weight), recall: ratio(shared, ref.weight)}
	if c.precision < 1 {
		c.precision = min(ratio(shared+r.shared(p.features, ref.optional()), p.weight), 1)
	}
	return c
}

func (c candidate) fit() float32 { return 2*c.precision + c.recall }

func (r *recogniser) findCandidates(p *piece) {
	p.weight, p.candidates = r.total(p.features), nil
	for _, ref := range r.search(p.features) {
		p.candidates = append(p.candidates, r.compare(p, ref))
	}
	slices.SortStableFunc(p.candidates, func(a, b candidate) int { return cmp.Compare(b.fit(), a.fit()) })
}

func (p *piece) accept(ref *reference, evidence float32) {
	p.name, p.match, p.evidence = ref.release.Name, ref, evidence
}

// truePath returns what the bundle itself says of a piece's file.
func (r *recogniser) truePath(p *piece) (folder, name, rest string) {
	m := p.body.Module
	if p.statement != nil {
		m = r.draft.Owner(p.statement)
	}
	if m == nil || m.PathSource != bundle.FromCache {
		return "", "", ""
	}
	return bundle.SplitPackagePath(m.Path)
}

// acceptPath takes a piece for the file that its true path names. Whether it is that file is checked later.
func (r *recogniser) acceptPath(p *piece) bool {
	_, name, rest := r.truePath(p)
	if name == "" {
		return false
	}
	p.name, p.evidence = name, certain
	var best candidate
	for _, one := range r.byName[name] {
		if ref := r.paths[one][rest]; ref != nil {
			if c := r.compare(p, ref); best.reference == nil || c.fit() > best.fit() {
				best = c
			}
		}
	}
	p.match = best.reference
	return true
}

func splitSpecifier(specifier string) (folder, name, rest string) {
	folder, name, rest = bundle.SplitPackagePath("node_modules/" + specifier + "/")
	if rest != "" {
		rest = rest[:len(rest)-1]
	}
	return folder, name, rest
}
