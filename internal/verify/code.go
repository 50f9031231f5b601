package verify

// code is a function in the one form that both the bytecode and the tree are translated to.
type code struct {
	steps     []step
	operands  []operand
	constants []value
	regions   []region
	labels    []labelState
	tokens    []token
	registers int
	// rechecksObjects says that it may test for null what it has already read a property of.
	rechecksObjects bool
	// unchanging has the constants of functions further out that it reads. V8 may read one once for two uses.
	unchanging map[value]bool

	// What the steps that are emitted next get.
	region, source int32
	// live is the first register that holds nothing; the bytecode leaves it at 0 for "not known".
	live operand
}

// operand is a register, or if negative a constant.
type operand int32

// The registers that every code has.
const (
	thrownRegister operand = iota // what leaves the function
	resumeRegister                // how it was last resumed
	unusedRegister                // takes the results that nothing reads
	firstRegister
)

type operation uint8

const (
	opMove   operation = iota // dest = a
	opJump                    // to target
	opBranch                  // to target if a has one of the types b
	opTest                    // dest = whether a has one of the types b
	opEqual                   // dest = a === b
	opDerive                  // dest = the derivation of a and b
	opLoad                    // dest = the shared variable a
	opStore                   // the shared variable a = b
	opTouch                   // throws if the shared variable a is not initialized, as b says it certainly is not
	opThrow                   // a
	opAct                     // dest = the action on the b operands from index a
)

// inDeadZone is the b of an opTouch that always throws.
const inDeadZone operand = 1

type step struct {
	operation operation
	action    action
	isTarget  bool
	joins     bool // more than one way leads here
	isInLoop  bool
	dest      operand
	a, b      operand
	live      operand
	target    int32 // a label, and once the code is finished a step
	region    int32
	source    int32 // an offset in the bytecode, or the number of a node
}

// region is a stretch of steps with one handler.
type region struct {
	handler   label
	exception operand // gets what is thrown
	// token says why the `finally` that this region is part of was entered; 0 if it is no such part.
	token  operand
	parent int32
}

// token is a register that says, from one label to another, how a `finally` will be left.
type token struct {
	from, to label
	register operand
}

type label int32

type labelState struct{ step, uses int32 }

// The labels that every code has.
const (
	uncaught label = iota
	endlessLoop
	firstLabel
)

func (c *code) reset() {
	clear(c.unchanging)
	*c = code{
		unchanging: c.unchanging,
		steps:      c.steps[:0], operands: c.operands[:0], constants: c.constants[:0], tokens: c.tokens[:0],
		regions: append(c.regions[:0], region{handler: uncaught, exception: thrownRegister, parent: -1}),
		labels:  append(c.labels[:0], make([]labelState, firstLabel)...), registers: int(firstRegister),
	}
}

func (c *code) constant(v value) operand {
	c.constants = append(c.constants, v)
	return operand(-len(c.constants))
}

func (c *code) integer(n int) operand { return c.constant(numberValue(float64(n))) }

func (c *code) newLabel() label {
	c.labels = append(c.labels, labelState{})
	return label(len(c.labels) - 1)
}

func (c *code) bind(l label) { c.labels[l].step = int32(len(c.steps)) }

func (c *code) newRegion(r region) int32 {
	c.regions = append(c.regions, r)
	return int32(len(c.regions) - 1)
}

func (c *code) emit(s step) {
	s.region, s.source, s.live = c.region, c.source, c.live
	c.steps = append(c.steps, s)
}

func (c *code) move(dest, from operand) { c.emit(step{operation: opMove, dest: dest, a: from}) }

func (c *code) set(dest operand, v value) { c.move(dest, c.constant(v)) }

func (c *code) jump(to label) { c.emit(step{operation: opJump, target: int32(to)}) }

func (c *code) branch(tested operand, t types, to label) {
	c.emit(step{operation: opBranch, a: tested, b: operand(t), target: int32(to)})
}

func (c *code) branchIfEqual(a, b operand, to label) {
	c.equal(unusedRegister, a, b)
	c.branch(unusedRegister, isTrue, to)
}

func (c *code) test(dest, tested operand, t types) {
	c.emit(step{operation: opTest, dest: dest, a: tested, b: operand(t)})
}

func (c *code) equal(dest, a, b operand) { c.emit(step{operation: opEqual, dest: dest, a: a, b: b}) }

func (c *code) derive(dest operand, how derivation, a, b operand) {
	c.emit(step{operation: opDerive, action: how, dest: dest, a: a, b: b})
}

func (c *code) load(dest operand, variable value) {
	c.emit(step{operation: opLoad, dest: dest, a: c.constant(variable)})
}

func (c *code) store(variable value, from operand) {
	c.emit(step{operation: opStore, a: c.constant(variable), b: from})
}

func (c *code) throw(thrown operand) { c.emit(step{operation: opThrow, a: thrown}) }

// throwIf throws an error of the language's own if a value has one of some types.
func (c *code) throwIf(tested operand, t types, thrown value) {
	passed := c.newLabel()
	c.branch(tested, ^t, passed)
	c.throw(c.constant(thrown))
	c.bind(passed)
}

func (c *code) act(dest operand, what action, operands ...operand) {
	c.emit(step{operation: opAct, action: what, dest: dest, a: operand(len(c.operands)), b: operand(len(operands))})
	c.operands = append(c.operands, operands...)
}

// do is act without a result.
func (c *code) do(what action, operands ...operand) { c.act(unusedRegister, what, operands...) }

// more adds operands to the action that was emitted last.
func (c *code) more(operands ...operand) {
	c.steps[len(c.steps)-1].b += operand(len(operands))
	c.operands = append(c.operands, operands...)
}

// arithmetic is `-x`, `~x`, or the new value of `++x` or `--x`.
func (c *code) arithmetic(dest operand, how derivation, from operand) {
	c.act(dest, convertingToNumeric, from)
	c.derive(dest, how, dest, dest)
}

// getIterator begins a synchronous iteration. The two registers must differ.
func (c *code) getIterator(dest, iterable operand) {
	c.act(dest, getting, iterable, c.constant(iteratorSymbol))
	c.act(dest, calling, c.constant(plainArguments), dest, iterable)
	c.throwIf(dest, ^isObject, typeError)
}

// dispose lets go of a scope's resources, if it holds any, and gives true or a promise. They see the exception if the token says that there is one.
func (c *code) dispose(dest, holdsAny, token, ifThrown, exception operand) {
	thrown, end := c.newLabel(), c.newLabel()
	c.set(dest, trueValue)
	c.branch(holdsAny, isFalse, end)
	c.move(dest, exception)
	c.branchIfEqual(token, ifThrown, thrown)
	c.set(dest, holeValue)
	c.bind(thrown)
	c.act(dest, disposing, dest)
	c.bind(end)
}

// finish adds the ways out, and turns labels into steps.
func (c *code) finish() {
	c.region, c.source = 0, -1
	c.bind(uncaught)
	c.do(throwing, thrownRegister)
	c.bind(endlessLoop)
	c.do(spinning)
	for i := range c.steps {
		if s := &c.steps[i]; s.operation == opJump || s.operation == opBranch {
			c.labels[s.target].uses++
			s.target = c.labels[s.target].step
		}
	}
	for _, r := range c.regions[1:] {
		c.labels[r.handler].uses += 2
	}
	c.markJoins()
	earliest := int32(len(c.steps))
	for i := int32(len(c.steps)) - 1; i >= 0; i-- {
		s := &c.steps[i]
		if s.operation == opJump || s.operation == opBranch {
			earliest = min(earliest, s.target)
		}
		s.isInLoop = earliest <= i
	}
}

func (c *code) markJoins() {
	for _, l := range c.labels[firstLabel:] {
		if l.uses == 0 {
			continue
		}
		s := &c.steps[l.step]
		s.joins = s.isTarget || l.uses > 1 || l.step == 0 || c.steps[l.step-1].fallsThrough()
		s.isTarget = true
	}
}

func (s *step) fallsThrough() bool {
	return s.operation != opJump && s.operation != opThrow && (s.operation != opAct || !actions[s.action].ends)
}
