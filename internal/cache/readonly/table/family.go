package table

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"

	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

//go:embed data/*.br
var files embed.FS

// Family holds the tables of one V8 minor and slot size. Its file is text, in
// which an entry gives its distance from the one before, so that two layouts
// differ in a few lines and compression stores little more than those.
type Family struct {
	Name string
	// PageHeader is where a page's objects begin, for versions whose snapshots
	// do not say; 0 for the others.
	PageHeader uint32
	Tables     []*Table
}

// Table is a layout and the builds that have it.
type Table struct {
	Builds  []Build
	entries string
	parse   sync.Once
	layout  Layout
}

// Build is what a cache's header shows of the build that wrote it.
type Build struct {
	V8       versions.Version
	Magic    uint32
	Checksum uint32 // 0 before V8 11.8
	// Contexts counts the snapshot's contexts. With one, it is V8's own; with
	// more, the embedder may have added names.
	Contexts int
	Label    string // "Node 24.12.0 (linux-x64)"
}

// IsChromiumOf reports whether the build is from v's release branch, or an offshoot
// of it, and has Chromium's own options, as Electron's builds have. Qt, NW.js and
// workerd choose others.
func (b Build) IsChromiumOf(v versions.Version) bool {
	const offshoot = 10_000 // 15.0.1240245 is from 15.0.245
	return b.V8.Build%offshoot == v.Build%offshoot &&
		(strings.HasPrefix(b.Label, "Electron ") || strings.HasPrefix(b.Label, "Chromium "))
}

const (
	headerLine = "page-header %d\n"
	tableLine  = "table\n"
	buildLine  = "build %d.%d.%d.%d %x %x %d %q\n"
	pageLine   = "page "
	// Extension ends the name of a family's file.
	Extension = ".br"
)

// FamilyName names a family as profiles are named: "13.6" or "13.6-compressed",
// or else "10.2-32bit".
func FamilyName(v versions.Version, slotSize int, is32Bit bool) string {
	name := fmt.Sprintf("%d.%d", v.Major, v.Minor)
	switch {
	case is32Bit:
		return name + "-32bit"
	case slotSize == 4:
		return name + "-compressed"
	}
	return name
}

// Families returns the names of the embedded families.
func Families() []string {
	entries, _ := files.ReadDir("data") // embedded, so it exists
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = strings.TrimSuffix(e.Name(), Extension)
	}
	return names
}

var loaded sync.Map // of func() *Family, by name

// Load returns an embedded family, which is empty if there is none of that name.
// All callers share it and must not change it.
func Load(name string) *Family {
	once, _ := loaded.LoadOrStore(name, sync.OnceValue(func() *Family { return load(name) }))
	return once.(func() *Family)()
}

func load(name string) *Family {
	data, err := files.ReadFile("data/" + name + Extension)
	if err != nil {
		return &Family{Name: name}
	}
	family, err := Decode(name, data)
	if err != nil {
		panic(fmt.Errorf("embedded table %s: %w", name, err))
	}
	return family
}

// Text returns the family as its file has it, before compression.
func (f *Family) Text() []byte {
	text := fmt.Appendf(nil, headerLine, f.PageHeader)
	for _, t := range f.Tables {
		text = append(text, tableLine...)
		for _, b := range t.Builds {
			text = fmt.Appendf(text, buildLine, b.V8.Major, b.V8.Minor, b.V8.Build, b.V8.Patch, b.Magic, b.Checksum, b.Contexts, b.Label)
		}
		text = append(text, t.entries...)
	}
	return text
}

// Decode reads a family's file. Entries are parsed when a layout is asked for.
func Decode(name string, data []byte) (*Family, error) {
	const usualExpansion = 50
	var text strings.Builder
	text.Grow(min(usualExpansion*len(data), 1<<20))
	if _, err := io.Copy(&text, brotli.NewReader(bytes.NewReader(data))); err != nil {
		return nil, err
	}
	family := &Family{Name: name}
	parts := strings.Split(text.String(), tableLine)
	if _, err := fmt.Sscanf(parts[0], headerLine, &family.PageHeader); err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		t := &Table{entries: part}
		for strings.HasPrefix(t.entries, "build ") {
			var line string
			line, t.entries, _ = strings.Cut(t.entries, "\n")
			b, err := parseBuild(line)
			if err != nil {
				return nil, fmt.Errorf("%q: %w", line, err)
			}
			t.Builds = append(t.Builds, b)
		}
		family.Tables = append(family.Tables, t)
	}
	return family, nil
}

// parseBuild reads a buildLine. Sscanf would take a fifth of the time of loading a family.
func parseBuild(line string) (b Build, err error) {
	words := strings.SplitN(line, " ", 6)
	if len(words) < 6 || strings.Count(words[1], ".") != 3 {
		return b, io.ErrUnexpectedEOF
	}
	number := func(text string, base int) uint32 {
		n, failure := strconv.ParseUint(text, base, 32)
		err = cmp.Or(err, failure)
		return uint32(n)
	}
	v := strings.Split(words[1], ".")
	b.V8 = versions.Version{Major: int(number(v[0], 10)), Minor: int(number(v[1], 10)), Build: int(number(v[2], 10)), Patch: int(number(v[3], 10))}
	b.Magic, b.Checksum, b.Contexts = number(words[2], 16), number(words[3], 16), int(number(words[4], 10))
	label, failure := strconv.Unquote(words[5])
	b.Label = label
	return b, cmp.Or(err, failure)
}

// IsBare reports whether the table holds V8's names alone. Only those keep
// their order from build to build.
func (t *Table) IsBare() bool {
	return slices.ContainsFunc(t.Builds, func(b Build) bool { return b.Contexts == 1 })
}

// Without returns the family less some builds, and less the tables that only they have.
func (f *Family) Without(leftOut func(Build) bool) *Family {
	rest := &Family{Name: f.Name, PageHeader: f.PageHeader}
	for _, t := range f.Tables {
		if builds := slices.DeleteFunc(slices.Clone(t.Builds), leftOut); len(builds) > 0 {
			kept := &Table{Builds: builds, entries: t.entries}
			kept.parse.Do(func() { kept.layout = t.Layout() })
			rest.Tables = append(rest.Tables, kept)
		}
	}
	return rest
}

// BareLayouts returns the layouts that inference may use.
func (f *Family) BareLayouts() []Layout {
	var layouts []Layout
	for _, t := range f.Tables {
		if t.IsBare() {
			layouts = append(layouts, t.Layout())
		}
	}
	return layouts
}

// Layout returns the table's entries, which all callers share.
func (t *Table) Layout() Layout {
	t.parse.Do(func() { t.layout = t.parseEntries() })
	return t.layout
}

func (t *Table) parseEntries() Layout {
	l := make(Layout, 0, strings.Count(t.entries, "\n"))
	var at Address
	for line := range strings.Lines(t.entries) {
		first, rest, _ := strings.Cut(line[:len(line)-1], " ")
		if strings.HasPrefix(line, pageLine) {
			at = At(uint32(must(strconv.Atoi(rest))), 0)
			continue
		}
		at += Address(must(strconv.Atoi(first)))
		if rest[0] == '"' {
			l = append(l, Entry{Address: at, Kind: snapshot.String, Text: must(strconv.Unquote(rest))})
		} else {
			l = append(l, Entry{Address: at, Kind: snapshot.HeapNumber, Number: must(strconv.ParseFloat(rest, 64))})
		}
	}
	return l
}

// must is for text that Add wrote, all of which a test parses.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded table: %w", err))
	}
	return value
}

// Add records that a build has a layout of strings and numbers.
func (f *Family) Add(b Build, l Layout) error {
	var text strings.Builder
	var at Address
	for _, e := range l {
		if e.Address.Page() != at.Page() {
			at = At(e.Address.Page(), 0)
			fmt.Fprintf(&text, "%s%d\n", pageLine, at.Page())
		}
		if e.Kind == snapshot.String {
			fmt.Fprintf(&text, "%d %q\n", e.Address-at, e.Text)
		} else {
			fmt.Fprintf(&text, "%d %v\n", e.Address-at, e.Number)
		}
		at = e.Address
	}
	var same *Table
	for _, t := range f.Tables {
		if t.entries == text.String() {
			same = t
		} else if i := slices.IndexFunc(t.Builds, func(o Build) bool { return o.Checksum == b.Checksum }); i >= 0 && b.Checksum != 0 {
			return fmt.Errorf("%s and %s have one checksum but different heaps", b.Label, t.Builds[i].Label)
		}
	}
	if same == nil {
		same = &Table{entries: text.String()}
		f.Tables = append(f.Tables, same)
	}
	if !slices.Contains(same.Builds, b) {
		same.Builds = append(same.Builds, b)
	}
	return nil
}

// Encode writes the family's file.
func (f *Family) Encode(w io.Writer) error {
	out := brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: brotli.BestCompression, LGWin: 18})
	if _, err := out.Write(f.Text()); err != nil {
		return err
	}
	return out.Close()
}
