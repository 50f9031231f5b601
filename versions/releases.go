package versions

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed data/releases.txt
var releasesText string

// A shipment says that some releases of a product have one V8.
type shipment struct {
	product  string
	version  Version // with Build 0 where only the minor is known
	releases []string
}

type releaseTable struct {
	shipments []shipment
	branches  []Version // each major.minor.build that is known to exist
}

var releaseData = sync.OnceValue(func() (table releaseTable) {
	for words := range dataLines(releasesText) {
		version := parseVersion(words[1])
		if words[0] == "branch" {
			table.branches = append(table.branches, version)
		} else {
			table.shipments = append(table.shipments, shipment{words[0], version, words[2:]})
		}
	}
	return table
})

// Releases lists the Node and Electron releases that have this very V8, as ranges
// such as "22.4.0–22.24.0". Node's patch releases are not listed: a range names the
// first release of each minor. Where the data has only the V8 minor of an Electron
// line, the whole line is given, as "33.x".
func (id Identity) Releases() (node, electron []string) {
	hasEmbedder := id.Embedder != "" || id.Version.milestone() > lastPlainMilestone
	if !hasEmbedder || strings.HasPrefix(id.Embedder, "-node") {
		node = releasesOf("node", id.Version)
	}
	if !hasEmbedder || strings.HasPrefix(id.Embedder, "-electron") {
		electron = releasesOf("electron", id.Version)
	}
	return node, electron
}

func releasesOf(product string, v Version) []string {
	var line []string
	isNewest := true
	for _, s := range releaseData().shipments {
		switch {
		case s.product != product || s.version.milestone() != v.milestone():
		case s.version == v:
			return slices.Clone(s.releases)
		case s.version.Build == 0:
			line = s.releases
		case cmp.Or(cmp.Compare(s.version.Build, v.Build), cmp.Compare(s.version.Patch, v.Patch)) > 0:
			isNewest = false
		}
	}
	// The releases whose exact V8 is missing are the later ones of their line.
	if !isNewest {
		return nil
	}
	return slices.Clone(line)
}
