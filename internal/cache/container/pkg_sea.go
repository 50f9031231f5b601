package container

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// With --sea, pkg makes a single executable with two assets: all files end to end, and a table of them.
const (
	pkgAssetPrefix = "__pkg_"
	pkgArchiveKey  = pkgAssetPrefix + "archive__"
	pkgManifestKey = pkgAssetPrefix + "manifest__"
)

// readPkgAssets reports whether the assets are pkg's.
func (s *scan) readPkgAssets(blob region, assets []member) bool {
	find := func(key string) (region, bool) {
		i := slices.IndexFunc(assets, func(m member) bool { return m.name() == key })
		if i < 0 {
			return region{}, false
		}
		return blob.slice(assets[i].offset, assets[i].size), true
	}
	table, hasTable := find(pkgManifestKey)
	files, hasFiles := find(pkgArchiveKey)
	if !hasTable || !hasFiles {
		return false
	}
	var manifest struct {
		Offsets     map[string][2]int64
		Symlinks    map[string]string
		Compression int
	}
	if err := json.Unmarshal(table.bytes(0, maxIndexSize), &manifest); err != nil {
		s.problem("pkg's table of files at offset %d cannot be read: %v", table.offset, err)
		return true
	}
	layers := pkgCompressions[strconv.Itoa(manifest.Compression)]
	for _, name := range slices.Sorted(maps.Keys(manifest.Offsets)) {
		place := manifest.Offsets[name]
		s.add(files, member{name: named(name), offset: place[0], size: place[1], layers: layers})
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Symlinks)) {
		if s.keepOthers {
			s.listOther(Other{Name: name, Link: manifest.Symlinks[name]})
		}
	}
	return true
}
