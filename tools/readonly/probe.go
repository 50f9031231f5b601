package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strconv"

	"github.com/jscls/jscls/internal/cache/readonly/table"
	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

const pageSize = 256 << 10

var (
	longAddress  = regexp.MustCompile(`(?m)^DebugPrint: 0x([0-9a-f]+)`)
	shortAddress = regexp.MustCompile(`(?m)^0x([0-9a-f]+) <`)
)

// probe runs a Node and returns where V8 itself says that the strings lie in
// their pages: all of them, or only those on the first read-only page.
func probe(node string, texts []string, anyPage bool) (map[string]uint32, error) {
	script := []byte("%DebugPrint(undefined);\n")
	for _, text := range texts {
		literal, err := json.Marshal(text)
		if err != nil {
			return nil, err
		}
		script = fmt.Appendf(script, "%%DebugPrint(%s);\n", literal)
	}
	run := exec.Command(node, "--allow-natives-syntax", "-")
	run.Stdin = bytes.NewReader(script)
	out, err := run.Output()
	if err != nil {
		return nil, err
	}
	matches := longAddress.FindAllSubmatch(out, -1)
	if matches == nil {
		matches = shortAddress.FindAllSubmatch(out, -1)
	}
	if len(matches) != 1+len(texts) {
		return nil, fmt.Errorf("V8 printed %d addresses for %d values", len(matches), 1+len(texts))
	}
	offsets := map[string]uint32{}
	var page uint64
	for i, m := range matches {
		pointer, err := strconv.ParseUint(string(m[1]), 16, 64)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			page = pointer / pageSize
		} else if anyPage || pointer/pageSize == page {
			offsets[texts[i-1]] = uint32(pointer%pageSize - 1)
		}
	}
	return offsets, nil
}

// measurePageHeader also checks the replay of the snapshot against V8: every
// string must be off by the same header.
func measurePageHeader(node string, heap *snapshot.Heap) (uint32, error) {
	replayed := map[string]uint32{}
	for _, o := range heap.Objects {
		if o.Kind == snapshot.String {
			replayed[o.Text] = o.Offset
		}
	}
	offsets, err := probe(node, slices.Collect(maps.Keys(replayed)), false)
	if err != nil {
		return 0, err
	}
	header := offsets["prototype"] - replayed["prototype"]
	for text, offset := range offsets {
		if offset != header+replayed[text] {
			return 0, fmt.Errorf("V8 has %q at %d, the replay at %d", text, offset, header+replayed[text])
		}
	}
	if len(offsets) == 0 {
		return 0, errors.New("V8 has none of the strings in its read-only heap")
	}
	return header, nil
}

// addByProbe tries the names of all tables that come from tag streams. A name
// that only this build has is missed, and stays unnamed.
func (g *generator) addByProbe(node, label string) error {
	const identify = `process.versions.v8.split("-")[0] + " " + new vm.Script("", {produceCachedData: true}).cachedData.readUInt32LE(0)`
	out, err := exec.Command(node, "-p", identify).Output()
	if err != nil {
		return err
	}
	var v versions.Version
	var magic uint32
	if _, err := fmt.Sscanf(string(out), "%d.%d.%d.%d %d", &v.Major, &v.Minor, &v.Build, &v.Patch, &magic); err != nil {
		return err
	}
	texts := map[string]bool{}
	for _, name := range table.Families() {
		if family := table.Load(name); family.PageHeader != 0 {
			for _, e := range family.Tables[0].Layout() {
				texts[e.Text] = true
			}
		}
	}
	offsets, err := probe(node, slices.Collect(maps.Keys(texts)), false)
	if err != nil {
		return err
	}
	var layout table.Layout
	for text, offset := range offsets {
		layout = append(layout, table.Entry{Address: table.At(0, offset), Kind: snapshot.String, Text: text})
	}
	slices.SortFunc(layout, func(a, b table.Entry) int { return cmp.Compare(a.Address, b.Address) })
	family, err := g.family(table.FamilyName(v, 8, false))
	if err != nil {
		return err
	}
	return family.Add(table.Build{V8: v, Magic: magic, Label: label}, layout)
}
