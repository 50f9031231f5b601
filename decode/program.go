package decode

import (
	"slices"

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
	c.refuseSharedTables(p)
	c.chooseInstructionSet(p)

	severity := Warning
	if p.Opcodes == Known {
		severity = Damage
	}
	calls := map[runtimeCall]bool{}
	var code Code
	for i := range c.Functions {
		f := &c.Functions[i]
		c.disassemble(f, &p.instructionSet, !p.refused[int32(i)], &code)
		p.sizes[i] = CodeSize{
			int32(len(code.Bytes)), int32(len(code.Bytes) - code.Decoded), int32(len(code.Instructions)),
			int32(len(code.Cases)), int32(len(code.Handlers)), code.Problem != "",
		}
		p.Instructions += len(code.Instructions)
		if code.Problem == "" {
			code.noteRuntimeCalls(calls)
		} else if c.isIntact(&code) {
			p.problems.add(code.Offset+min(code.ProblemAt, max(len(code.Bytes)-1, 0)), severity, "function #%d: %s", f.Object, code.Problem)
		}
	}
	c.nameRuntimeCalls(p, calls)
	return p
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

// refuseSharedTables keeps the work linear: V8 gives each function its own tables,
// and a file that shares a large one among many would have it read for each.
func (c *Cache) refuseSharedTables(p *program) {
	var code Code
	used := map[Value]bool{}
	for i := range c.Functions {
		c.disassemble(&c.Functions[i], &p.instructionSet, false, &code)
		for _, table := range [...]Value{code.pool, code.handlerTable, code.positionTable} {
			const harmless = 8
			if table.Kind != ObjectRef || c.Objects[table.N].Slots <= harmless {
				continue
			}
			if used[table] {
				p.refused[int32(i)] = true
				p.problems.add(code.Offset, Damage, "function #%d shares table #%d with another, and is not disassembled", code.Function.Object, table.N)
			}
			used[table] = true
		}
	}
}

// opcodeWitnesses is how many other versions' opcodes are tried on an unknown build.
const opcodeWitnesses = 12

// chooseInstructionSet tries opcode tables on a sample of the functions. The build's
// own must fit most of them, since some may be damaged; a stranger's must fit all.
func (c *Cache) chooseInstructionSet(p *program) {
	sample := c.sampleFunctions(p)
	own := c.ownProfiles()
	for profile := range own {
		set, fitting := c.fitInstructionSet(profile, sample)
		if fitting == len(sample) || c.isBuildOf(profile) {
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
	for _, profile := range append(slices.Collect(own), c.neighbourProfiles(opcodeWitnesses)...) {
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
		if len(code.Bytes) > 0 && len(code.Bytes) < largestSampled && !p.refused[int32(i)] && c.isIntact(&code) {
			sample = append(sample, f)
		}
	}
	return sample
}

// fitInstructionSet returns the reading of a profile's opcodes that most functions pass the checks in.
func (c *Cache) fitInstructionSet(profile *versions.Profile, sample []*Function) (best instructionSet, fitting int) {
	opcodes := prepareOpcodes(profile.Opcodes, profile.Version)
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
