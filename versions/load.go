package versions

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/base/profiletext"
)

//go:embed data/profiles/*.txt
var profileFiles embed.FS

const profileDir = "data/profiles"

// profileLoaders has, by name, a function that parses that profile once.
var profileLoaders = sync.OnceValue(func() map[string]func() *Profile {
	files, err := fs.Sub(profileFiles, profileDir)
	if err != nil {
		panic(err)
	}
	entries, err := profileFiles.ReadDir(profileDir)
	if err != nil {
		panic(err)
	}
	loaders := make(map[string]func() *Profile, len(entries))
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), profiletext.Extension)
		loaders[name] = sync.OnceValue(func() *Profile {
			profile, err := readProfile(files, name)
			if err != nil {
				panic(fmt.Errorf("embedded profile %s: %w", name, err))
			}
			return profile
		})
	}
	return loaders
})

// Load returns the embedded profile of that name, or nil if there is none.
// All callers share the result and must not change it.
func Load(name string) *Profile {
	if load, ok := profileLoaders()[name]; ok {
		return load()
	}
	return nil
}

// Nearest returns the names of all embedded profiles: those of v's minor first,
// then the others by their distance from it. It parses none of them.
func Nearest(v Version) []string {
	type candidate struct {
		name     string
		distance int
	}
	var candidates []candidate
	for name := range profileLoaders() {
		minor, _, _ := strings.Cut(name, "-")
		candidates = append(candidates, candidate{name, minorDistance(v, parseVersion(minor))})
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	names := make([]string, len(candidates))
	for i, c := range candidates {
		names[i] = c.name
	}
	return names
}

// milestone numbers V8's minors in sequence: 13.6 is 136, as Chromium counts.
func (v Version) milestone() int { return v.Major*10 + v.Minor }

// minorDistance orders minors by nearness to v, the older first on a tie.
func minorDistance(v, other Version) int {
	ahead := other.milestone() - v.milestone()
	if ahead > 0 {
		return 2*ahead + 1
	}
	return -2 * ahead
}

// parseVersion reads up to four dotted numbers; the missing ones are zero.
func parseVersion(text string) Version {
	var v Version
	for _, part := range []*int{&v.Major, &v.Minor, &v.Build, &v.Patch} {
		var number string
		number, text, _ = strings.Cut(text, ".")
		*part, _ = strconv.Atoi(number)
	}
	return v
}

func readProfile(files fs.FS, name string) (*Profile, error) {
	lines, err := profiletext.Read(files, name)
	if err != nil {
		return nil, err
	}
	return parseProfileLines(lines)
}

// ParseProfile reads a whole profile in the text form that `tools/profile -print`
// writes and docs/adding-a-version.md describes.
func ParseProfile(text string) (*Profile, error) { return parseProfileLines(profiletext.Lines(text)) }

func parseProfileLines(lines []string) (*Profile, error) {
	var roots, opcodes, runtime, slots int
	for _, line := range lines {
		switch line[:min(len(line), 4)] {
		case "root":
			roots++
		case "opco":
			opcodes++
		case "runt":
			runtime++
		case "slot":
			slots++
		}
	}
	parser := profileParser{
		Profile: &Profile{
			Roots:        make([]Root, 0, roots),
			Opcodes:      slices.Grow([]Opcode(nil), opcodes),
			Runtime:      make([]RuntimeFunction, 0, runtime),
			ContextSlots: make(map[int]string, slots),
		},
		operandTypes: map[string]OperandType{},
	}
	for i, line := range lines {
		if line == "" || line[0] == '#' {
			continue
		}
		parser.rest = line
		parser.parseLine()
		if parser.err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, parser.err)
		}
	}
	return parser.Profile, nil
}

// profileParser is a cursor over the words of one line that keeps its first error.
type profileParser struct {
	*Profile
	operandTypes map[string]OperandType
	rest         string
	err          error
}

func (p *profileParser) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *profileParser) word() (word string) {
	if i := strings.IndexByte(p.rest, ' '); i >= 0 {
		word, p.rest = p.rest[:i], p.rest[i+1:]
	} else {
		word, p.rest = p.rest, ""
	}
	return word
}

func (p *profileParser) number() int {
	n, err := strconv.Atoi(p.word())
	p.fail(err)
	return n
}

func (p *profileParser) parseLine() {
	switch keyword := p.word(); keyword {
	case "name":
		p.Name = p.rest
	case "compressed":
		p.Compressed = true
	case "sandbox":
		p.Sandbox = true
	case "derived":
		p.Derived = true
	case "build":
		p.parseBuild()
	case "root":
		p.parseRoot()
	case "operand":
		operand := OperandType{Name: p.word(), Size: p.number(), Scalable: p.word() == "scalable"}
		p.operandTypes[operand.Name] = operand
	case "opcode":
		p.parseOpcode()
	case "runtime":
		p.Runtime = append(p.Runtime, RuntimeFunction{Name: p.word(), Args: p.number()})
	case "intrinsic":
		p.Intrinsics = append(p.Intrinsics, p.rest)
	case "slot":
		index := p.number()
		p.ContextSlots[index] = p.rest
	case "kind":
		p.FunctionKinds = append(p.FunctionKinds, p.rest)
	default:
		p.fail(fmt.Errorf("unknown keyword %q", keyword))
	}
}

func (p *profileParser) parseBuild() {
	version := parseVersion(p.word())
	magic, err := strconv.ParseUint(p.word(), 16, 32)
	p.fail(err)
	if len(p.Builds) == 0 {
		p.Version, p.Source = version, p.rest
	}
	p.Builds = append(p.Builds, Build{Source: p.rest, Version: version, Magic: uint32(magic)})
}

func (p *profileParser) parseRoot() {
	root := Root{Name: p.word()}
	if strings.HasPrefix(p.rest, `"`) {
		text, err := strconv.Unquote(p.rest)
		p.fail(err)
		root.IsString, root.Text = true, text
	} else if p.rest != "" {
		root.InstanceSize = p.number()
	}
	p.Roots = append(p.Roots, root)
}

func (p *profileParser) parseOpcode() {
	opcode := Opcode{Name: p.word()}
	use := p.word()
	opcode.Reads = strings.Contains(use, "r")
	opcode.Writes = strings.Contains(use, "w")
	opcode.Clobbers = strings.Contains(use, "c")
	if p.rest != "" {
		opcode.Operands = make([]OperandType, 0, 1+strings.Count(p.rest, " "))
	}
	for p.rest != "" {
		name := p.word()
		operand, ok := p.operandTypes[name]
		if !ok {
			p.fail(fmt.Errorf("undeclared operand type %q", name))
		}
		opcode.Operands = append(opcode.Operands, operand)
	}
	p.Opcodes = append(p.Opcodes, opcode)
}
