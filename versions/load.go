package versions

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed data/profiles/*.txt
var profileFiles embed.FS

const profileDir = "data/profiles"

// profileLoaders has, by name, a function that parses that profile once.
var profileLoaders = sync.OnceValue(func() map[string]func() *Profile {
	entries, err := profileFiles.ReadDir(profileDir)
	if err != nil {
		panic(err)
	}
	loaders := make(map[string]func() *Profile, len(entries))
	for _, entry := range entries {
		loaders[strings.TrimSuffix(entry.Name(), ".txt")] = sync.OnceValue(func() *Profile {
			text, err := profileFiles.ReadFile(profileDir + "/" + entry.Name())
			if err != nil {
				panic(err)
			}
			profile, err := ParseProfile(string(text))
			if err != nil {
				panic(fmt.Errorf("embedded profile %s: %w", entry.Name(), err))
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

// ParseProfile reads a profile in the text form that tools/profile writes and
// docs/adding-a-version.md describes.
func ParseProfile(text string) (*Profile, error) {
	parser := profileParser{
		Profile: &Profile{
			Roots:        make([]Root, 0, strings.Count(text, "\nroot ")),
			Runtime:      make([]RuntimeFunction, 0, strings.Count(text, "\nruntime ")),
			ContextSlots: map[int]string{},
		},
		operandTypes: map[string]OperandType{},
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		// A Windows checkout may have changed the line ends.
		line = strings.TrimRight(line, "\r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		parser.rest = line
		parser.parseLine()
		if parser.err != nil {
			return nil, fmt.Errorf("line %d: %w", number, parser.err)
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
	word, p.rest, _ = strings.Cut(p.rest, " ")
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
