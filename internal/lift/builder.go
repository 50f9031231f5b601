package lift

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

type (
	node  = ast.Node
	value = ir.Value
)

// builder decompiles one function after another, and reuses its memory.
type builder struct {
	*program
	arena
	code      decode.Code
	positions []decode.SourcePosition
	f         ir.Function
	index     int
	info      heap.Function
	result    *unit
	globals   map[decode.Value]*ast.Variable
	scopes    map[*heap.Scope]*scopeVariables
	strings   map[decode.Value]string // those in the cache itself
	keyTexts  map[decode.Value]string

	// A pass may fuse instructions in the hope that they make one expression. Where they do
	// not, it notes so here, and the function is decompiled again with plainer results.
	plain, pinned map[value]bool
	again         bool
	// isPlainForm says that the function is among Options.Plain.
	isPlainForm bool
	// hasLongSwitches lets a switch without a `break` take in what follows, as far as that uses its variables.
	hasLongSwitches bool

	attempt
	memory
}

// attempt is what one run of the passes finds out.
type attempt struct {
	// Registers below firstTemporary may be variables, and those below variableCount are.
	firstTemporary, variableCount ir.Register
	hasPositions                  bool
	iterators                     map[value]*iterator
	switches                      map[value][]switchCase
	skipsTo                       map[value]value // the branches that an operator stands for, and where that ends
	looseStrict                   value           // the first strict instruction of sloppy code that no class has yet
	classes                       map[value]*class
	slotLocals                    map[*ast.Variable]*local
	homes                         map[*node][]*heap.Scope
	sameAs                        map[*ast.Variable]*ast.Variable
	filled                        map[*node]int // how many parts of a literal are worked out before the next
	nextPart                      value
	ownScopes                     map[*heap.Scope]int32 // where their contexts are made
	created                       map[int]bool
	classNames                    map[*ast.Variable]bool
	declared                      []*ast.Variable // a script's global variables
	arguments, rest, someConstant *ast.Variable
	body                          *node

	now                     value // the instruction being built
	base                    int   // of the current region, in the stack
	thisUntil               value // up to where super() is known to have been called
	regionFrom              value
	loopStart               value // of the loop that is being shaped
	nextRegion, nextHandler int
	depth                   int
}

// memory is kept from one function to the next for its capacity alone.
type memory struct {
	facts      []fact
	refs       []ref
	regions    []region
	stack      []item
	loops      []ir.Loop
	labels     []*label
	locals     []*local
	registers  []register
	contextEnd []value
	worklist   []value
	read       []bool
	targets    []value
	skipped    []value
	rings      rings
}

// passes is the way from instructions to a function's tree.
var passes = []struct {
	name string
	run  func(*builder)
}{
	{"plumbing", (*builder).dropPlumbing},
	{"awaits", (*builder).findAwaits},
	{"returns", (*builder).findReturns},
	{"iterators", (*builder).findIterators},
	{"handlers", (*builder).findHandlers},
	{"yields", (*builder).findYields},
	{"steps", (*builder).findSteps},
	{"classes", (*builder).findClasses},
	{"calls", (*builder).findCalls},
	{"chains", (*builder).findChains},
	{"switches", (*builder).findSwitches},
	{"registers", (*builder).classifyRegisters},
	{"copies", (*builder).findCopies},
	{"assignments", (*builder).fuseAssignments},
	{"operands", (*builder).resolveOperands},
	{"rereads", (*builder).findRereads},
	{"statements", (*builder).buildBody},
	{"parameters", (*builder).foldParameters},
	{"tidy", (*builder).tidyFunction},
	{"declarations", (*builder).declareVariables},
	{"grammar", (*builder).checkGrammar},
}

// maxAttempts is far more than real code needs: each round settles all the failures that it sees.
const maxAttempts = 16

// refusal is why a function is given up. It travels as a panic, from any depth of any pass.
type refusal string

func (b *builder) giveUp(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func (b *builder) giveUpAt(i value, what string) { b.giveUp("%s at offset %d", what, b.offset(i)) }

func (b *builder) retryPlain(i value) { b.retry(&b.plain, i) }

func (b *builder) retryPinned(i value) { b.retry(&b.pinned, i) }

func (b *builder) retry(marks *map[value]bool, i value) {
	if *marks == nil {
		*marks = map[value]bool{}
	}
	if !(*marks)[i] {
		(*marks)[i], b.again = true, true
	}
	b.result.unsettled = true
}

func (b *builder) decompile(index int) {
	b.index, b.info, b.result, b.plain, b.pinned = index, b.infos[index], &b.units[index], nil, nil
	b.arena.function, b.isPlainForm = int32(index), slices.Contains(b.options.Plain, index)
	if b.hasLongSwitches = false; b.info.DefaultConstructor {
		return
	}
	b.cache.Disassemble(index, &b.code)
	b.positions = b.code.SourcePositions()
	var failure string
	for range maxAttempts {
		b.again = false
		if failure = b.runPasses(); !b.again {
			break
		}
	}
	if failure == "" && b.result.unsettled {
		failure = "its instructions do not settle into expressions"
	}
	if failure != "" {
		b.result.outcome = outcome{failure: failure}
	}
}

func (b *builder) runPasses() (failure string) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case refusal:
			failure = string(reason)
		default:
			// Forged bytecode can break any of the assumptions that the passes make.
			failure = fmt.Sprintf("its instructions are not as V8 writes them (%v)", reason)
			b.dumpPanic(reason)
		}
	}()
	b.result.outcome = outcome{}
	switch {
	case b.cache.Functions[b.index].IsLazy:
		return "it was never compiled, so the cache does not hold its code"
	case b.cache.Program().Opcodes == decode.Unknown:
		return "the instructions of this V8 are not known"
	case b.info.Form == heap.UnknownForm:
		return "what kind of function it is cannot be read"
	}
	if err := b.f.Build(b.heap, &b.code); err != nil {
		return err.Error()
	}
	b.attempt = attempt{firstTemporary: b.f.Locals, looseStrict: ir.None}
	b.regions, b.stack, b.loops, b.labels, b.locals = b.regions[:0], b.stack[:0], b.loops[:0], b.labels[:0], b.locals[:0]
	b.dump("instructions")
	for _, pass := range passes {
		if pass.run(b); b.again && b.body != nil {
			break
		}
		b.dump(pass.name)
	}
	return ""
}

func (b *builder) at(v value) *ir.Instruction { return &b.f.Values[v] }

// root returns the instruction that made a value, through any moves.
func (b *builder) root(v value) *ir.Instruction { return &b.f.Values[b.f.Root(v)] }

func (b *builder) same(x, y value) bool { return b.f.Root(x) == b.f.Root(y) }

func (b *builder) offset(v value) int32 {
	if v >= b.f.Length {
		v = b.at(v).Target
	}
	if v < 0 || v >= b.f.Length {
		return ast.NoOffset
	}
	return b.code.Instructions[v].Offset
}
