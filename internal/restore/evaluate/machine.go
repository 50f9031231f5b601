// Package evaluate works out what closed, pure code gives, so that decoders can be folded.
//
// It knows a small part of JavaScript and has no host objects. Whatever it does not know ends the
// evaluation with an error, so a result is never a guess.
package evaluate

import (
	"errors"
	"fmt"

	"github.com/jscls/jscls/internal/js/ast"
)

// Budget is what evaluations may still spend. Those of one program share one, which keeps their
// sum linear in its size.
type Budget struct {
	Steps int // about one for each node that is evaluated
}

const (
	maxDepth = 200
	// maxCells bounds the elements, properties, variables and code units that Run or one Call makes.
	maxCells = 8 << 20
)

// Machine holds the variables of some statements, whose functions can then be called.
type Machine struct {
	budget *Budget
	top    *frame
	scope  *layout
	isOpen bool
	depth  int
	cells  int
	history
}

// New returns a machine that has run nothing.
func New(budget *Budget) *Machine { return &Machine{budget: budget} }

// Run runs the statements that set a machine up. It is called once.
func (m *Machine) Run(statements []*ast.Node) (err error) {
	defer m.recoverInto(&err)
	block := ast.Make(ast.Block, statements...)
	c := &compiler{m: m, layout: newLayout(nil, &ast.Function{Body: block, Arrow: true})}
	run := c.statement(block)
	m.spend(c.size)
	m.scope, m.top = c.layout, m.newFrame(c.layout, nil)
	if run(m.top) != proceeds {
		refuse("it leaves its function")
	}
	return nil
}

// IsClosed reports whether all of the code, even what never ran, keeps to what the machine knows.
func (m *Machine) IsClosed() bool { return !m.isOpen }

// Expression gives the literal that a closed expression comes to.
func Expression(n *ast.Node, budget *Budget) (literal *ast.Node, err error) {
	m, result := New(budget), &ast.Variable{}
	if err := m.Run([]*ast.Node{ast.Operation(ast.Declare, ast.Const, ast.NewIdentifier(result), n)}); err != nil {
		return nil, err
	}
	if m.isOpen {
		return nil, errors.New("it is not closed")
	}
	defer m.recoverInto(&err)
	return m.top.slots[m.scope.slots[result].index].literal(), nil
}

// refusal ends an evaluation. No `catch` of the evaluated code sees it.
type refusal string

// thrown is an exception of the evaluated code.
type thrown struct{}

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func (m *Machine) recoverInto(err *error) {
	switch problem := recover().(type) {
	case nil:
	case refusal:
		*err = errors.New(string(problem))
	case thrown:
		*err = errors.New("it throws")
	default:
		panic(problem)
	}
	m.depth = 0
}

func (m *Machine) spend(steps int) {
	if m.budget.Steps -= steps; m.budget.Steps < 0 {
		refuse("it takes too many steps")
	}
}

// allocate counts memory, whether or not it is still in use.
func (m *Machine) allocate(cells int) {
	m.spend(cells/8 + 1)
	if m.cells += cells; m.cells > maxCells {
		refuse("it takes too much memory")
	}
}
