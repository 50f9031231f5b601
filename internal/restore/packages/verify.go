package packages

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// instance is one copy of a package in the bundle.
type instance struct {
	name, folder string
	pieces       []*piece
	paths        map[string]bool
}

func (r *recogniser) verify() *Findings {
	findings := &Findings{}
	r.findExportAliases()
	var all []*verified
	for _, in := range r.instances() {
		all = append(all, r.compareReleases(in))
	}
	for _, v := range all {
		r.excuseInlined(v, all)
		findings.Packages = append(findings.Packages, r.report(v, findings))
	}
	return findings
}

// instances tells copies apart by their true paths, or else by a file that is there twice.
func (r *recogniser) instances() (all []*instance) {
	byName := map[string][]*instance{}
	isPlaced := map[*piece]bool{}
	for _, b := range r.bodies {
		for _, p := range b.known() {
			if isPlaced[p] {
				continue
			}
			group := r.connected(p, isPlaced)
			index := slices.IndexFunc(byName[p.name], func(in *instance) bool { return in.canTake(group) })
			if index < 0 {
				byName[p.name], all = append(byName[p.name], group), append(all, group)
				continue
			}
			in := byName[p.name][index]
			in.pieces, in.folder = append(in.pieces, group.pieces...), cmp.Or(in.folder, group.folder)
			maps.Copy(in.paths, group.paths)
		}
	}
	return all
}

// connected returns a piece with the modules of its package that it requires or is required by.
func (r *recogniser) connected(first *piece, isPlaced map[*piece]bool) *instance {
	in := &instance{name: first.name, pieces: []*piece{first}, paths: map[string]bool{}}
	in.folder, _, _ = r.truePath(first)
	isPlaced[first] = true
	for next := 0; next < len(in.pieces) && in.folder == "" && first.statement == nil; next++ {
		p := in.pieces[next]
		if p.match != nil && (p.weight >= enoughForPiece || p.hasFunctions() && slices.Contains(p.match.release.Entries, p.match.Path)) {
			in.paths[p.match.Path] = true
		}
		for _, other := range slices.Concat(p.uses, p.users) {
			if other.name == p.name && other.statement == nil && !isPlaced[other] {
				isPlaced[other], in.pieces = true, append(in.pieces, other)
			}
		}
	}
	return in
}

func (in *instance) canTake(group *instance) bool {
	if in.folder != "" && group.folder != "" {
		return in.folder == group.folder
	}
	twice := 0
	for name := range group.paths {
		if in.paths[name] {
			twice++
		}
	}
	return twice == 0 || 2*twice < min(len(group.paths), len(in.paths))
}

// report gives an instance's code to modules, and says what is known of it.
func (r *recogniser) report(v *verified, findings *Findings) *bundle.Package {
	found := &bundle.Package{Name: v.name}
	r.claimVersions(v, found)
	type key struct {
		body *body
		path string
	}
	hoisted := map[key]*bundle.Module{}
	for _, p := range v.pieces {
		m, inferred := p.body.Module, ""
		if p.match != nil {
			inferred = path.Join(cmp.Or(v.folder, "node_modules/"+v.name), p.match.Path)
		}
		if p.statement != nil {
			if m = r.draft.Owner(p.statement); m == nil {
				m = cmp.Or(hoisted[key{p.body, inferred}], &bundle.Module{})
				r.draft.Give(p.statement, m)
			}
			hoisted[key{p.body, cmp.Or(m.Path, inferred)}] = m
		}
		if m.Package = found; m.PathSource != bundle.FromCache {
			if m.Path, m.PathSource = inferred, bundle.FromReference; inferred == "" {
				m.PathSource = bundle.MadeUp
			}
		}
		if v.best != nil {
			found.Modified = append(found.Modified, modifiedIn(p, m, v.best)...)
			findings.addNames(p, v.best)
		}
	}
	return found
}

// modifiedIn has one entry for each function that adds anything, and one for each hoisted statement that does.
func modifiedIn(p *piece, m *bundle.Module, c *comparison) (all []*bundle.Modified) {
	for _, one := range p.prints {
		byFunction := map[int]*bundle.Modified{}
		for _, added := range c.results[one].added {
			function, origin := p.body.In.Index, originOf(added.Node, p)
			if one.Node != nil {
				function = one.Node.Func().Index
			}
			// The code of a class is in its constructor, its initializers and the function around it.
			isOfClass := one.Node != nil && !one.Node.SpellsFunction()
			if isOfClass && added.Node.Origin.Function >= 0 {
				function = int(added.Node.Origin.Function)
			}
			if byFunction[function] == nil {
				byFunction[function] = &bundle.Modified{Function: function, Origin: origin, Module: m}
				all = append(all, byFunction[function])
			}
			if modified := byFunction[function]; !slices.Contains(modified.Added, added.Text) {
				modified.Added = append(modified.Added, added.Text)
			}
		}
	}
	return all
}

// originOf gives a node that no instruction stands for, such as a key, the first origin of its statement.
func originOf(n *ast.Node, p *piece) (origin ast.Origin) {
	if origin = n.Origin; !origin.IsKnown() {
		for _, code := range p.code() {
			if !ast.Contains(code, func(other *ast.Node) bool { return other == n }) {
				continue
			}
			ast.Contains(code, func(other *ast.Node) bool {
				if other.Origin.IsKnown() && (other.Origin.Function == n.Origin.Function || n.Origin.Function < 0) {
					origin = other.Origin
				}
				return origin.IsKnown()
			})
		}
	}
	return origin
}
