package packages

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/fingerprint"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// verified is an instance with how it compares with each release that is known.
type verified struct {
	*instance
	// comparisons has the best first. best is nil if there is none.
	comparisons []*comparison
	best        *comparison
	stated      string
}

func (r *recogniser) compareReleases(in *instance) *verified {
	v := &verified{instance: in, stated: r.statedVersion(in)}
	for _, one := range r.byName[in.name] {
		c := r.newComparison(one, in.pieces)
		c.stated = v.stated
		c.findAdditions(in.pieces)
		v.comparisons = append(v.comparisons, c)
	}
	rank := func(c *comparison) int {
		if c.release.Version == v.stated {
			return -1
		}
		return c.distance()
	}
	if slices.SortStableFunc(v.comparisons, func(a, b *comparison) int { return cmp.Compare(rank(a), rank(b)) }); len(v.comparisons) > 0 {
		v.best = v.comparisons[0]
	}
	return v
}

func (c *comparison) distance() int { return 2*c.modified + c.lacking + c.absent }

var versionText = lazy.Regexp(`^\d+\.\d+\.\d+(-[\w.]+)?$`)

// statedVersion returns the version that a true path gives; or the only one in the code, if the
// package is known to hold its own and no release holds that one as anything else.
func (r *recogniser) statedVersion(in *instance) string {
	var found []string
	for _, p := range in.pieces {
		if p.statement == nil && p.body.Module.Version != "" {
			return p.body.Module.Version
		}
		for _, one := range p.prints {
			if !slices.ContainsFunc(one.Features, r.versionTexts().Has) {
				continue
			}
			r.reader.Features(one, func(f fingerprint.Feature) {
				if versionText().MatchString(f.Text) && r.canState(in, p, f) && !slices.Contains(found, f.Text) {
					found = append(found, f.Text)
				}
			})
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func (r *recogniser) versionTexts() fingerprint.Set {
	if r.versions == nil {
		digests := []fingerprint.Digest{0}
		for text, d := range r.reader.Seen(fingerprint.Text) {
			if versionText().MatchString(text) {
				digests = append(digests, d)
			}
		}
		r.versions = fingerprint.NewSet(digests)
	}
	return r.versions
}

func (r *recogniser) canState(in *instance, p *piece, version fingerprint.Feature) (holdsOwn bool) {
	for _, one := range r.byName[in.name] {
		own := fingerprint.Of(fingerprint.Text, one.Version)
		for _, f := range one.Files {
			isItsFile := p.match != nil && f.Path == p.match.Path
			if f.Path == "package.json" && !isItsFile {
				continue
			}
			if version.Digest != own && f.features().Has(version.Digest) {
				return false
			}
			holdsOwn = holdsOwn || f.features().Has(own)
		}
	}
	return holdsOwn
}

// claimVersions claims a release that the bundle states, that the app has installed, or that differs in nothing.
func (r *recogniser) claimVersions(v *verified, found *bundle.Package) {
	if found.Stated = v.stated != ""; found.Stated {
		found.Versions = []string{v.stated}
	}
	best := v.best
	if best == nil {
		return
	}
	// An app that has installed another release than it bundles would differ in many places.
	const fewModified = 20
	isInstalled := best.release.from == FromApp && best.modified <= 1+len(best.results)/fewModified && best.lacking == 0
	found.Reference = &bundle.Reference{Version: best.release.Version, From: best.release.from}
	if found.Stated {
		found.Reference.Exact = v.stated == best.release.Version
		return
	}
	for _, c := range v.comparisons {
		if c.modified == 0 && c.distance() == best.distance() && c.lacking <= r.allowedLacking(c) || c == best && isInstalled {
			found.Versions = append(found.Versions, c.release.Version)
		}
	}
	found.Reference.Exact = isInstalled
	slices.Sort(found.Versions)
}

// allowedLacking is for what a minifier drops as dead, such as a parameter's default or a message that is never made.
func (r *recogniser) allowedLacking(c *comparison) int {
	const oneIn = 50
	if !r.isMinified {
		return 0
	}
	return len(c.results) / oneIn
}
