package load

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
)

// Fact is one line of a cache's summary.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
	// Offset is that of the header's field that the fact comes from, if it has one.
	Offset int `json:"-"`
}

// headerFields names the field behind a fact, by its label.
var headerFields = map[string]string{
	"V8": "version_hash", "Node": "version_hash", "Electron": "version_hash",
	"contents": "payload_length", "read-only names": "read_only_checksum",
}

// V8 returns the exact version, or "unknown".
func (c *Cache) V8() string {
	if !c.Build.Identified {
		return "unknown"
	}
	return c.Build.Version.String()
}

// Releases lists the Node and Electron releases that fit the build. Official Node
// builds never compress pointers, and Electron's 64-bit builds always have since 8.
func (c *Cache) Releases() (node, electron []string) {
	if !c.Build.Identified {
		return nil, nil
	}
	node, electron = c.Build.Releases()
	switch {
	case c.Build.Is32Bit:
	case c.Build.SlotSize == 4:
		node = nil
	case len(node) > 0:
		electron = nil
	}
	return node, electron
}

// LazyFunctions counts the functions that were never compiled.
func (c *Cache) LazyFunctions() (count int) {
	for i := range c.Functions {
		if c.Functions[i].IsLazy {
			count++
		}
	}
	return count
}

// Summary describes the cache in a few safe lines. It says nothing of the
// container, so that a cache reads the same inside one as bare.
func (c *Cache) Summary() (facts []Fact) {
	add := func(label, format string, args ...any) {
		field, _ := c.Header.Field(headerFields[label])
		facts = append(facts, Fact{Label: label, Value: safetext.Line(fmt.Sprintf(format, args...)), Offset: field.Offset})
	}
	add("V8", "%s%s", c.V8(), c.Build.Embedder)
	node, electron := c.Releases()
	if len(node) > 0 {
		add("Node", "%s", strings.Join(node, ", "))
	}
	if len(electron) > 0 {
		add("Electron", "%s", strings.Join(electron, ", "))
	}
	add("build", "%s", c.buildWords())
	if inferred := c.inferredParts(); inferred != "" {
		add("inferred", "%s", inferred)
	}
	add("contents", "%d bytes, %d tags, %d objects, %d functions", len(c.Data), len(c.Tags), len(c.Objects), len(c.Functions))
	if lazy := c.LazyFunctions(); lazy > 0 {
		add("never compiled", "%d of the functions", lazy)
	}
	if c.ReadOnly.Total > 0 {
		add("read-only names", "%s", c.readOnlyWords())
		if c.Names.Hint != "" {
			add("hint", "%s", c.Names.Hint)
		}
	}
	return facts
}

func (c *Cache) buildWords() string {
	b := c.Build
	words := fmt.Sprintf("%d-bit, %d-byte slots", 8*b.PointerSize, b.SlotSize)
	if b.SlotSize < b.PointerSize {
		words += " (pointer compression)"
	}
	switch {
	case b.Sandbox:
		return words + ", sandbox"
	case !c.SandboxShows():
		return words + ", sandbox unknown (it leaves no trace in this V8's caches)"
	}
	return words + ", no sandbox"
}

func (c *Cache) inferredParts() string {
	var parts []string
	for _, part := range []struct {
		name      string
		certainty decode.Certainty
	}{{"tag numbers", c.Build.Tags}, {"types and roots", c.Build.Roots}, {"object layouts", c.Build.Layouts}} {
		if part.certainty != decode.Known {
			parts = append(parts, part.name)
		}
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, ", ") + " (from the nearest versions, checked against this file)"
}

func (c *Cache) readOnlyWords() string {
	words := fmt.Sprintf("%d of %d named", c.ReadOnly.Named, c.ReadOnly.Total)
	if c.ReadOnly.Source != "" {
		words += ": " + c.ReadOnly.Source
	}
	return words
}
