package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/jscls/jscls/internal/base/profiletext"
	"github.com/jscls/jscls/versions"
)

func readProfile(dir, name string) (*versions.Profile, error) {
	lines, err := profiletext.Read(os.DirFS(dir), name)
	if err != nil {
		return nil, err
	}
	return versions.ParseProfile(strings.Join(lines, "\n"))
}

func readProfiles(dir string) ([]*versions.Profile, error) {
	files, err := fs.Glob(os.DirFS(dir), "*"+profiletext.Extension)
	if err != nil {
		return nil, err
	}
	profiles := make([]*versions.Profile, len(files))
	for i, file := range files {
		if profiles[i], err = readProfile(dir, strings.TrimSuffix(file, profiletext.Extension)); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return profiles, nil
}

// store names a build's profile and writes it. A build whose tables a profile of
// its minor already has joins that profile; any other starts a variant, unless it
// replaces the one named.
func store(dir string, p *versions.Profile, replaced string) error {
	profiles, err := readProfiles(dir)
	if err != nil {
		return err
	}
	build := p.Builds[0]
	// The letter c is left out so that no variant's suffix begins like "-compressed".
	for _, variant := range []string{"", "-b", "-d", "-e", "-f", "-g", "-h", "-i", "-j", "-k"} {
		p.Name = cmp.Or(replaced, p.Version.MinorString()+choose(p.Compressed, "-compressed", "")+variant)
		i := slices.IndexFunc(profiles, func(old *versions.Profile) bool { return old.Name == p.Name })
		switch {
		case i < 0:
			return writeProfiles(dir, append(profiles, p))
		case replaced != "":
		case formatTables(profiles[i]) == formatTables(p):
			if p.Builds = profiles[i].Builds; !slices.Contains(p.Builds, build) {
				p.Builds = append(p.Builds, build)
			}
		case profiles[i].Builds[0] != build:
			continue
		}
		profiles[i] = p
		return writeProfiles(dir, profiles)
	}
	return fmt.Errorf("%s has too many variants", p.Version)
}

// writeProfiles writes all profiles, since any may be the base of a later one.
func writeProfiles(dir string, profiles []*versions.Profile) error {
	for name, text := range encode(profiles) {
		if err := os.WriteFile(filepath.Join(dir, name+profiletext.Extension), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

type stored struct {
	name   string
	tables []string
	depth  int
}

// encode gives each profile as its base the earlier one that leaves the fewest lines.
func encode(profiles []*versions.Profile) map[string]string {
	const candidates = 4
	profiles = slices.SortedFunc(slices.Values(profiles), func(a, b *versions.Profile) int {
		return cmp.Or(compareMinors(a.Version, b.Version), cmp.Compare(a.Name, b.Name))
	})
	texts := map[string]string{}
	var bases []stored // those that may have one more on top
	for _, p := range profiles {
		next := stored{name: p.Name, tables: profiletext.Lines(formatTables(p))}
		baseName, lines := profiletext.NoBase, next.tables
		for _, base := range bases[max(len(bases)-candidates, 0):] {
			// Far from its base, a profile does better to become a base itself.
			if edits := differences(base.tables, next.tables); len(edits) < min(len(lines), len(next.tables)/5) {
				baseName, lines, next.depth = base.name, edits, base.depth+1
			}
		}
		texts[p.Name] = formatHead(p) + profiletext.Base + baseName + "\n" + strings.Join(lines, "\n") + "\n"
		if next.depth < profiletext.MaxDepth {
			bases = append(bases, next)
		}
	}
	return texts
}

// differences compares one kind of line at a time, which keeps each within the
// number of changes for which the library finds a short answer.
func differences(base, tables []string) (edits []string) {
	kept := 0
	flush := func() {
		if kept > 0 {
			edits = append(edits, fmt.Sprint(profiletext.Keep, kept))
		}
		kept = 0
	}
	for _, keyword := range []string{"compressed", "sandbox", "derived", "root ", "operand ", "opcode ", "runtime ", "intrinsic ", "slot ", "kind "} {
		var old, now []string
		old, base = cutLines(base, keyword)
		now, tables = cutLines(tables, keyword)
		at := 0
		for _, d := range diffLines(old, now) {
			kept += d.Start - at
			flush()
			if d.End > d.Start {
				edits = append(edits, fmt.Sprint(profiletext.Drop, d.End-d.Start))
			}
			edits, at = append(edits, now[d.ReplStart:d.ReplEnd]...), d.End
		}
		kept += len(old) - at
	}
	flush()
	return edits
}

// diffLines goes on into the stretches at which the library gave up.
func diffLines(old, now []string) (diffs []lcs.Diff) {
	for _, d := range lcs.DiffLines(old, now) {
		if d.End == d.Start || d.ReplEnd == d.ReplStart || d.End-d.Start == len(old) {
			diffs = append(diffs, d)
			continue
		}
		for _, inner := range diffLines(old[d.Start:d.End], now[d.ReplStart:d.ReplEnd]) {
			diffs = append(diffs, lcs.Diff{Start: d.Start + inner.Start, End: d.Start + inner.End,
				ReplStart: d.ReplStart + inner.ReplStart, ReplEnd: d.ReplStart + inner.ReplEnd})
		}
	}
	return diffs
}

func cutLines(lines []string, keyword string) (with, rest []string) {
	n := 0
	for n < len(lines) && strings.HasPrefix(lines[n], keyword) {
		n++
	}
	return lines[:n], lines[n:]
}
