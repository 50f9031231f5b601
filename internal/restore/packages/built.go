package packages

import (
	"path"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/fingerprint"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// This file tells what a build did to a package's code from what somebody added.

// interop is all that the helpers have with which bundlers and transpilers define exports and fields. Code that has
// nothing else can only copy the properties that it is given.
var interop = digestsOf(`exports default __esModule __proto__ defineProperty defineProperties enumerable configurable writable get set value
	toStringTag Module call prototype hasOwnProperty create freeze keys forEach getOwnPropertyDescriptor getOwnPropertyNames
	getPrototypeOf object function symbol string length in`, `Object Symbol`)

func isInterop(features fingerprint.Set) bool {
	return !slices.ContainsFunc(features, func(d fingerprint.Digest) bool { return !interop.Has(d) })
}

// added returns the strings, keys and globals of a print that none of the sets has.
func (c *comparison) added(p *fingerprint.Print, sets []fingerprint.Set) (added []fingerprint.Feature) {
	has := func(d fingerprint.Digest) bool {
		return whatMinifiersWrite.Has(d) || slices.ContainsFunc(sets, func(set fingerprint.Set) bool { return set.Has(d) })
	}
	c.reader.Features(p, func(f fingerprint.Feature) {
		if f.Digest.Class() == fingerprint.Number || has(f.Digest) {
			return
		}
		isText := f.Digest.Class() == fingerprint.Text
		if isBuilt := c.aliases[f.Text] || c.draft.IsPathKey(f.Node) || isText && (c.isJoined(f.Text, has) || c.isAsset(f.Text)); !isBuilt {
			added = append(added, f)
		}
	})
	if len(added) == 0 {
		return nil
	}
	lowered := loweredIn(p, has)
	return slices.DeleteFunc(added, func(f fingerprint.Feature) bool { return lowered[f.Node] })
}

// loweredIn returns the nodes by which older syntax says the same as the reference: `new RegExp("…", "u")` for
// a literal, and `call` for an optional call.
func loweredIn(p *fingerprint.Print, has func(fingerprint.Digest) bool) map[*ast.Node]bool {
	lowered := map[*ast.Node]bool{}
	p.Walk(func(n *ast.Node) {
		switch callee := n.Callee(); {
		case callee.IsGlobal("RegExp") && n.Arg(0).Is(ast.String) && has(fingerprint.Of(fingerprint.Pattern, n.Arg(0).Text())):
			lowered[callee], lowered[n.Arg(0)], lowered[n.Arg(1)] = true, true, true
		case callee.HasKey("call") && callee.Object().Is(ast.Identifier):
			lowered[callee.Key()] = true
		}
	})
	return lowered
}

// isAsset recognises the name by which ncc finds a file of the package that it has copied beside the bundle.
func (c *comparison) isAsset(text string) bool {
	name, isBeside := strings.CutPrefix(text, "/")
	return isBeside && slices.ContainsFunc(c.release.Files, func(f *file) bool { return path.Base(f.Path) == name })
}

// isExplained reports whether a function, which adds to the units that it is most like, is what a build makes of other code.
func (c *comparison) isExplained(one *fingerprint.Print, p *piece, added []fingerprint.Feature) bool {
	outermost := one
	for outermost.Parent.Node != nil {
		outermost = outermost.Parent
	}
	if isInterop(one.Features) && isInterop(outermost.Features) && !c.isPaired(outermost) {
		return true
	}
	// A bundler may put a function around a module's text.
	if one.IsCalledAtOnce && one.Parent.Node == nil && len(c.addedOutside(one, p)) == 0 {
		return true
	}
	if !c.isMinified {
		return false
	}
	return c.hasArgumentsOfCaller(one) || c.fitsAbsentUnit(one, c.fileOf(p), added[0].Digest)
}

// hasArgumentsOfCaller is for a function that a minifier moved to its only call, with the arguments in place of the parameters.
func (c *comparison) hasArgumentsOfCaller(one *fingerprint.Print) bool {
	var sets []fingerprint.Set
	allow := func(p *fingerprint.Print) {
		if options := c.results[p].options; len(options) > 0 {
			sets = append(sets, c.allowedAt(options[0]))
		}
	}
	for in := one; in.Parent != nil; in = in.Parent {
		if in.IsCalledAtOnce {
			allow(in.Parent)
		}
	}
	if len(sets) == 0 {
		return false
	}
	allow(one)
	return len(c.added(one, sets)) == 0
}

// fitsAbsentUnit is for a function that, with others or some constants inlined, is more like those than like itself.
func (c *comparison) fitsAbsentUnit(one *fingerprint.Print, home *reference, needed fingerprint.Digest) bool {
	if home == nil {
		return false
	}
	for index, u := range home.Units[1:] {
		at := place{home.index, int32(index + 1)}
		if u.IsConstant || c.isPresent[at] || !c.allowedAt(at).Has(needed) {
			continue
		}
		if len(c.added(one, []fingerprint.Set{c.allowedAt(at)})) == 0 {
			return true
		}
	}
	return false
}

// isPaired reports whether the reference has a function that is much like one, which is then no tool's helper.
func (c *comparison) isPaired(one *fingerprint.Print) bool {
	found := c.results[one]
	return len(found.options) > 0 && found.similarity >= 0.9
}

// isJoined reports whether a text is made of allowed strings and numbers, which a minifier may have joined.
func (c *comparison) isJoined(text string, has func(fingerprint.Digest) bool) bool {
	// Each end is tried from each start that is reached, so the time is bounded by a count.
	budget := 20_000
	isReached := make([]bool, len(text)+1)
	isReached[0] = true
	isPart := func(part string) bool {
		digest := fingerprint.Of(fingerprint.Text, part)
		isNumber := '0' <= part[0] && part[0] <= '9' && has(digest|fingerprint.Digest(fingerprint.Number))
		return isNumber || has(digest) || part == c.stated
	}
	const longest = 2000
	for start := 0; start < len(text) && len(text) <= longest && !isReached[len(text)]; start++ {
		for end := start + 1; isReached[start] && end <= len(text) && budget > 0; end++ {
			budget--
			isReached[end] = isReached[end] || isPart(text[start:end])
		}
	}
	return isReached[len(text)]
}

// findExportAliases notes the names of one or two characters that webpack gives to exports.
func (r *recogniser) findExportAliases() {
	r.aliases, r.isMinified = map[string]bool{}, r.draft.Minified != nil || r.draft.Obfuscated
	if r.draft.Tool() != "webpack" {
		return
	}
	for _, b := range r.bodies {
		for _, statement := range b.Statements {
			ast.Walk(statement, func(n *ast.Node) bool {
				for _, key := range exportedKeys(n, b.Module) {
					if name := key.Text(); len(name) <= 2 && ast.IsPlainName(name) {
						r.aliases[name] = true
					}
				}
				return n.Func() == nil
			})
		}
	}
}

// exportedKeys returns those that a node gives to a module's exports, or defines on anything.
func exportedKeys(n *ast.Node, m *bundle.Module) (keys []*ast.Node) {
	isExports := func(n *ast.Node) bool {
		return n.IsVariable(m.Exports) || n.HasKey("exports") && n.Object().IsVariable(m.Module)
	}
	switch {
	case n.Is(ast.Call) && n.Callee().HasKey("defineProperty"):
		return []*ast.Node{n.Arg(1)}
	case n.Is(ast.Assign) && isExports(n.Target().Object()):
		return []*ast.Node{n.Target().Key()}
	case n.Is(ast.Assign) && isExports(n.Target()) && n.Value().Is(ast.Object):
		for _, member := range n.Value().Members() {
			keys = append(keys, member.Key())
		}
	}
	return keys
}

// excuseInlined clears a function that is wholly another package's, which a minifier has moved to its only caller.
func (r *recogniser) excuseInlined(v *verified, all []*verified) {
	if v.best == nil || !r.isMinified || v.best.modified == 0 {
		return
	}
	for _, p := range v.pieces {
		for _, one := range p.prints[1:] {
			found := v.best.results[one]
			if len(found.added) == 0 || found.similarity >= 0.7 {
				continue
			}
			isOthers := func(other *verified) bool {
				if other.best == nil || other == v {
					return false
				}
				there := other.best.pair(one, nil)
				return there.similarity >= 0.8 && len(other.best.addedInside(one, there.options)) == 0
			}
			if slices.ContainsFunc(all, isOthers) {
				v.best.results[one] = result{}
				v.best.modified--
			}
		}
	}
}
