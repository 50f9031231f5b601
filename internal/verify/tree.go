package verify

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// task is a function to verify, with what it takes from the text around it.
type task struct {
	function *ast.Function
	outer    *scope
	form     heap.Form // that its place gives it
	isStrict bool
	// isDerived says that `this` is that of a derived class's constructor.
	isDerived bool
	// fields are those of an initializer, which the text spells inside the class.
	fields []field
}

// tree translates one function after another to steps, by the rules of the language alone. It asks the
// bytecode only where variables are kept, and a wrong answer to that shows as a difference.
type tree struct {
	code
	*cache
	*doubts
	bytecode *bytecode
	task
	scope   *scope
	exits   []exit
	nodes   []*ast.Node // by the source of a step
	list    []operand   // a stack of arguments
	inner   []task
	claimed map[slot]bool
	// copied has the functions in sloppy blocks that are also a `var`.
	copied map[*ast.Node]*binding
	// chainEnd is where the innermost `?.` skips to.
	chainEnd label
	// holdsResources is the register that says whether the innermost scope with `using` has any.
	holdsResources operand
	// flaw is the first difference that shows without following any path.
	flaw *Verdict
	// lastEval is the scope of the last direct eval, whose view is already compared.
	lastEval *scope

	quirks, quirksMet quirk

	spareScopes   []scope
	spareBindings []binding
}

func (t *tree) translate(job task, quirks quirk) {
	t.reset()
	t.quirks, t.quirksMet = quirks, 0
	t.task, t.scope, t.live = job, job.outer, firstRegister
	t.exits, t.nodes, t.list, t.inner = t.exits[:0], append(t.nodes[:0], nil), t.list[:0], t.inner[:0]
	t.claimed, t.copied, t.flaw, t.lastEval = nil, nil, nil, nil
	t.isStrict = job.isStrict || job.function.UseStrict
	t.compareHeader()
	if job.fields != nil {
		t.initializer()
	} else {
		t.functionBody()
	}
	t.source = 0
	t.returnValue(t.constant(undefinedValue))
	t.finish()
}

// quirk is a way in which some versions of V8 depart from the language. They would do so for the text too,
// so a function is verified if it agrees with its bytecode under any set of them.
type quirk uint8

const (
	readsSkippedElements quirk = 1 << iota // the value of a hole in an array pattern
	restAsksAgain                          // a rest element calls next even if the iterator is done
	readsCloserFirst                       // an iterator's return is read, and may throw, whatever was thrown before
	checksThisInTry                        // a derived constructor's `return` looks for `this` before it leaves a `try`
)

func (t *tree) has(q quirk) bool {
	t.quirksMet |= q
	return t.quirks&q != 0
}

// differs notes a difference that needs no path.
func (t *tree) differs(format string, args ...any) {
	if t.flaw == nil {
		t.flaw = &Verdict{Status: Differs, Offset: ast.NoOffset, Reason: fmt.Sprintf(format, args...), Node: t.nodes[max(t.source, 0)]}
	}
}

// at says which node the next steps are for, and returns the source to go back to.
func (t *tree) at(n *ast.Node) (before int32) {
	before, t.source, t.nodes = t.source, int32(len(t.nodes)), append(t.nodes, n)
	return before
}

func (t *tree) temporary() operand {
	t.live++
	t.registers = max(t.registers, int(t.live))
	return t.live - 1
}

// result is act with a new register for its result.
func (t *tree) result(what action, operands ...operand) operand {
	dest := t.temporary()
	t.live--
	t.act(dest, what, operands...)
	return t.temporary()
}

func (t *tree) strictness() operand { return t.constant(booleanValue(t.isStrict)) }

func (t *tree) isTopLevel() bool { return t.form == heap.Script || t.form == heap.ModuleForm }

func (t *tree) isAsyncGenerator() bool { return t.function.Async && t.function.Generator }

func isOptional(param *ast.Node) bool { return param.Kind == ast.Default || param.Kind == ast.Spread }

func hasSimpleParameters(f *ast.Function) bool {
	return !slices.ContainsFunc(f.Params, func(param *ast.Node) bool { return param.Kind != ast.Identifier })
}

func (t *tree) compareHeader() {
	f, info := t.function, &t.bytecode.info
	length := slices.IndexFunc(f.Params, isOptional)
	if length < 0 {
		length = len(f.Params)
	}
	isInitializer := t.fields != nil
	switch {
	case t.isStrict != info.Strict:
		t.differs("only one of the text and the bytecode is strict")
	case isInitializer || t.isTopLevel():
	case t.form != info.Form || f.Async != info.Async || f.Generator != info.Generator:
		t.differs("the text is another kind of function than the bytecode")
	case t.form == heap.Constructor && t.isDerived != info.Derived:
		t.differs("only one of the text and the bytecode is the constructor of a derived class")
	case info.Length >= 0 && info.Length != length && info.Syntax != heap.Wrapped:
		t.differs("its length is %d in the text and %d in the cache", length, info.Length)
	}
}

func (t *tree) functionBody() {
	f := t.function
	if f.Self != nil {
		t.openScope()
		t.initialize(t.declare(f.Self, ownName), t.constant(ownClosure))
	}
	t.openScope()
	arguments := t.parameters()
	statements := f.Body.Statements()
	t.declareBody(statements, !hasSimpleParameters(f))
	if t.form == heap.ModuleForm {
		t.compareModule(statements)
	}
	if f.Generator {
		t.do(starting)
	}
	t.body(statements)
	isUsed := arguments != nil && (arguments.isUsed || arguments.slot.scope != nil)
	if isUsed && !t.isStrict && len(f.Params) > 0 && hasSimpleParameters(f) != t.bytecode.info.SimpleParameters {
		t.differs("`arguments` follows the parameters in only one of the text and the bytecode")
	}
}

// parameters returns the binding of `arguments`, if the function has one.
func (t *tree) parameters() (arguments *binding) {
	f, isSimple := t.function, hasSimpleParameters(t.function)
	for _, param := range f.Params {
		ast.EachTarget(param, func(target *ast.Node) {
			if t.scope.own(target.Var().Name) == nil {
				t.declare(target.Var(), parameter).isSettled = isSimple
			} else if !isSimple || t.isStrict || t.form != heap.Plain {
				t.differs("the text has a parameter twice")
			}
		})
	}
	isHidden := t.scope.own("arguments") != nil || isSimple && declaresLexically(f.Body.Statements(), "arguments")
	if !f.Arrow && !t.isTopLevel() && !isHidden {
		arguments = t.declareIn(t.slotNamed(t.bytecode.info.Scope, "arguments"), "arguments", implicit)
		t.initialize(arguments, t.constant(argumentsObject))
	}
	for i, param := range f.Params {
		live, given := t.live, numbered(parameters, i, isAnything)
		if t.at(param); param.Kind == ast.Spread {
			param, given = param.Operand(), numbered(restArrays, i, isPlainObject)
		}
		t.element(param, initializing, func() operand { return t.constant(given) })
		t.live = live
	}
	return arguments
}

// nameless is the name of a function that has none from where it stands, and computedName that of
// one which gets it as the program runs.
const (
	nameless     = ""
	computedName = "\x00computed"
)

// closure gives the value of a function of the text, which is verified later.
func (t *tree) closure(f *ast.Function, form heap.Form, name string) operand {
	if f.Self != nil {
		name = f.Self.Name
	}
	if f.Arrow {
		form = heap.Arrow
	}
	isDerived := t.isDerived && f.Arrow
	return t.innerFunction(task{function: f, form: form, isDerived: isDerived}, name)
}

func (t *tree) innerFunction(job task, name string) operand {
	f := job.function
	if f.Index == t.function.Index {
		t.cannotModel("the text has a function that stands for a step of V8's own")
		return t.constant(internalValue)
	}
	if int(t.heap.Cache.Functions[f.Index].Parent) != t.function.Index {
		t.differs("the text makes a function that belongs to another")
		return t.constant(closureValue(f.Index))
	}
	if cached := t.infos[f.Index].Name; name != computedName && cached.Kind == heap.String && name != cached.Text {
		t.differs("a function is called %q in the text and %q in the cache", name, cached.Text)
	}
	job.outer, job.isStrict = t.scope, t.isStrict
	t.inner = append(t.inner, job)
	return t.constant(closureValue(f.Index))
}
