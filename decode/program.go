package decode

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/versions"
)

// Program says how far the bytecode of a cache is understood.
type Program struct {
	// Opcodes is Unknown if no known instruction set fits; functions then have
	// bytes but no instructions.
	Opcodes, RuntimeNames Certainty
	Profile               string // whose opcodes are used
	Instructions          int
	FlagBase              int    // in which V8 prints flag operands
	NoFeedback            string // how it prints embedded feedback that is empty
}

// CodeSize counts the parts of a function's Code.
type CodeSize struct {
	Bytes, Undecoded, Instructions, Cases, Handlers int32
	HasProblem                                      bool
}

// program is the outcome of one pass over all bytecode.
type program struct {
	Program
	instructionSet
	profile      *versions.Profile
	runtimeNames map[int32]string
	intrinsics   bool // the profile's names for intrinsics and native context slots apply
	sizes        []CodeSize
	refused      map[int32]bool // functions that are not disassembled
	problems     problemList
}

// Program reads all bytecode, the first time that it or any Code is asked for.
func (c *Cache) Program() Program { return c.lazy.program().Program }

// CodeSize returns the size of a function's Code without disassembling it again.
func (c *Cache) CodeSize(function int) CodeSize { return c.lazy.program().sizes[function] }

func (c *Cache) readProgram() *program {
	p := &program{sizes: make([]CodeSize, len(c.Functions)), refused: map[int32]bool{}}
	p.FlagBase, p.NoFeedback = c.traits.FlagBase, c.traits.NoFeedback
	c.chooseInstructionSet(p)

	// Two readers take batches in turn, since the functions differ so much in size.
	const batch = 64
	var taken atomic.Int64
	work := func(r *programReader) {
		for end := int(taken.Add(batch)); end-batch < len(c.Functions); end = int(taken.Add(batch)) {
			for i := end - batch; i < min(end, len(c.Functions)); i++ {
				r.readIfAlone(i)
			}
		}
	}
	first, second := c.newProgramReader(p), c.newProgramReader(p)
	if len(c.Functions) > batch {
		parallel.Both(func() { work(first) }, func() { work(second) })
	} else {
		work(first)
	}
	first.readSharers(slices.Concat(first.sharers, second.sharers))

	maps.Copy(first.calls, second.calls)
	c.nameRuntimeCalls(p, first.calls)
	c.reportFunctions(p)
	return p
}

// programReader measures functions, and notes what they call.
type programReader struct {
	c       *Cache
	p       *program
	code    Code
	calls   map[runtimeCall]bool
	sharers []int // functions that may share a table with another
}

func (c *Cache) newProgramReader(p *program) *programReader {
	return &programReader{c: c, p: p, calls: map[runtimeCall]bool{}}
}

// outerTables returns the large tables that were not written inside the bytecode's own object.
func (code *Code) outerTables() (tables []Value) {
	const harmless = 8
	for _, table := range [...]Value{code.pool, code.handlerTable, code.positionTable} {
		if table.Kind == ObjectRef && code.c.Objects[table.N].Slots > harmless && code.c.ownerOf(table) != code.Function.Bytecode {
			tables = append(tables, table)
		}
	}
	return tables
}

func (c *Cache) ownerOf(object Value) int32 { return c.Tags[c.Objects[object.N].Tag].Owner }

func (r *programReader) readIfAlone(function int) {
	hasBytes := r.c.open(&r.c.Functions[function], &r.p.instructionSet, &r.code)
	if r.code.outerTables() != nil {
		r.sharers = append(r.sharers, function)
	} else {
		r.measure(function, hasBytes)
	}
}

// readSharers keeps the work linear: V8 gives each function its own tables, and a file
// that shares a large one among many would have it read for each.
func (r *programReader) readSharers(functions []int) {
	slices.Sort(functions)
	c, code, used := r.c, &r.code, map[Value]bool{}
	for _, function := range functions {
		readable := c.open(&c.Functions[function], &r.p.instructionSet, code)
		for _, table := range code.outerTables() {
			if owner := c.ownerOf(table); used[table] || owner >= 0 && c.typeOf(owner).name == "BytecodeArray" {
				readable, r.p.refused[int32(function)] = false, true
				r.p.problems.add(code.Offset, Damage, "function #%d shares table #%d with another, and is not disassembled", code.Function.Object, table.N)
			}
			used[table] = true
		}
		r.measure(function, readable)
	}
}

func (r *programReader) measure(function int, readable bool) {
	code := &r.code
	if readable {
		code.read()
	}
	r.p.sizes[function] = CodeSize{
		int32(len(code.Bytes)), int32(len(code.Bytes) - code.Decoded), int32(len(code.Instructions)),
		int32(len(code.Cases)), int32(len(code.Handlers)), code.Problem != "",
	}
	const moreThanAnyCacheHas = 4096
	for _, call := range code.runtimeCalls {
		if code.Problem == "" && len(r.calls) < moreThanAnyCacheHas {
			r.calls[call] = true
		}
	}
}

// reportFunctions counts the instructions, and reads the few functions with a problem again to word it.
func (c *Cache) reportFunctions(p *program) {
	severity := Warning
	if p.Opcodes == Known {
		severity = Damage
	}
	var code Code
	for i, size := range p.sizes {
		if p.Instructions += int(size.Instructions); !size.HasProblem || len(p.problems) >= maxProblems {
			continue
		}
		if c.disassemble(&c.Functions[i], &p.instructionSet, !p.refused[int32(i)], &code); c.isIntact(&code) {
			p.problems.add(code.Offset+min(code.ProblemAt, max(len(code.Bytes)-1, 0)), severity, "function #%d: %s", code.Function.Object, code.Problem)
		}
	}
}

// isIntact is false for code that lacks a part because the stream ends early, which
// is reported once for the whole file.
func (c *Cache) isIntact(code *Code) bool {
	if _, cut := c.StreamEnd(); !cut {
		return true
	}
	isWhole := func(v Value) bool {
		_, cut := c.stream.filled[v.N]
		return v.Kind != NoValue && (v.Kind != ObjectRef || !cut)
	}
	return isWhole(Value{ObjectRef, code.Function.Bytecode}) && isWhole(code.pool)
}

// opcodeWitnesses is how many other versions' opcodes are tried on an unknown build.
const opcodeWitnesses = 12

// chooseInstructionSet tries opcode tables on a sample of the functions. The build's
// own must fit most of them, since some may be damaged; a stranger's must fit all.
func (c *Cache) chooseInstructionSet(p *program) {
	sample := c.sampleFunctions(p)
	own := c.catalog.Own()
	for profile := range own {
		set, fitting := c.fitInstructionSet(profile, sample)
		if fitting == len(sample) || c.catalog.IsBuildOf(profile) {
			p.use(profile, set, Known)
			return
		}
	}
	for profile := range own {
		if set, fitting := c.fitInstructionSet(profile, sample); 10*fitting >= 9*len(sample) || fitting > 1 && fitting == len(sample)-1 {
			p.use(profile, set, Known)
			return
		}
	}
	for _, profile := range append(slices.Collect(own), c.catalog.Neighbours(opcodeWitnesses)...) {
		if set, fitting := c.fitInstructionSet(profile, sample); fitting == len(sample) {
			p.use(profile, set, Inferred)
			return
		}
	}
	if len(sample) > 0 {
		p.problems.add(c.offsetOf(sample[0].Bytecode), Warning, "no known instruction set fits this build's bytecode; functions are shown as bytes")
	}
}

func (p *program) use(profile *versions.Profile, set instructionSet, certainty Certainty) {
	p.profile, p.Profile, p.instructionSet, p.Opcodes = profile, profile.Name, set, certainty
	if profile.Derived {
		p.Opcodes = Inferred
	}
}

func (c *Cache) sampleFunctions(p *program) (sample []*Function) {
	wanted := 1000
	if c.hasCheckedLayouts() {
		wanted = 32
	}
	var code Code
	for i := 0; i < len(c.Functions); i += 1 + len(c.Functions)/wanted {
		f := &c.Functions[i]
		c.disassemble(f, &p.instructionSet, false, &code)
		const largestSampled = 1 << 16
		if len(code.Bytes) > 0 && len(code.Bytes) < largestSampled && code.outerTables() == nil && c.isIntact(&code) {
			sample = append(sample, f)
		}
	}
	return sample
}

// fitInstructionSet returns the reading of a profile's opcodes that most functions pass the checks in.
func (c *Cache) fitInstructionSet(profile *versions.Profile, sample []*Function) (best instructionSet, fitting int) {
	opcodes := opcodesOf(profile)
	fitting = -1
	var code Code
	for _, firstRegister := range c.traits.FirstRegister {
		for _, handlerShift := range c.traits.HandlerShift {
			set, count := instructionSet{opcodes, int32(firstRegister), handlerShift}, 0
			for i, f := range sample {
				if c.disassemble(f, &set, true, &code); code.Problem == "" {
					count++
				} else if i-count > len(sample)/8+1 {
					break
				}
			}
			if count > fitting {
				best, fitting = set, count
			}
			if fitting == len(sample) || c.hasCheckedLayouts() {
				return best, fitting
			}
		}
	}
	return best, fitting
}
