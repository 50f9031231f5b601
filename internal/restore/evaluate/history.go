package evaluate

import (
	"errors"

	"github.com/jscls/jscls/internal/js/ast"
)

// history shows that a call gives the same whenever it is made, though decoders do keep state.
//
// Each call is made twice from the state that Run left, and then undone. The second time must give
// the same and change nothing. Calls that share a place which any of them writes must agree.
type history struct {
	epoch    int // counts calls; what was born in an earlier one outlives this one
	watching bool
	touched  []touch
	undo     []func()
	places   map[place]*sharing
	warm     map[*ast.Variable]bool
	conflict bool
}

// place is a property or a variable.
type place struct {
	object *object
	key    string
	slot   *value
}

type touch struct {
	place
	isWrite bool
}

type sharing struct {
	result             value
	isWritten, isMixed bool
}

// Call gives the literal that a function of the machine returns for literal arguments. The results
// hold only if DependsOnOrder is false after the last call.
func (m *Machine) Call(function *ast.Variable, literals []*ast.Node) (literal *ast.Node, err error) {
	slot, isKnown := m.scope.slots[function]
	if !isKnown {
		return nil, errors.New("it is not declared")
	}
	defer m.recoverInto(&err)
	args := make([]value, len(literals))
	for index, n := range literals {
		args[index] = valueOf(n)
	}
	call := func() value {
		m.epoch++
		return m.call(m.top.slots[slot.index], value{}, args)
	}
	if m.warm == nil {
		m.warm, m.places, m.watching = map[*ast.Variable]bool{}, map[place]*sharing{}, true
	}
	m.touched, m.undo = m.touched[:0], m.undo[:0]
	m.cells = 0
	keeps := false
	defer func() {
		for index := len(m.undo) - 1; index >= 0 && !keeps; index-- {
			m.undo[index]()
		}
	}()

	result := call()
	writes := len(m.undo)
	if again := call(); !isSame(result, again) || len(m.undo) > writes {
		m.conflict = true
		refuse("it changes with each call")
	}
	literal = result.literal()
	// A decoder sets itself up in its first call, whichever that is.
	if keeps = !m.warm[function]; keeps {
		m.warm[function] = true
	} else {
		m.share(result)
	}
	return literal, nil
}

// DependsOnOrder reports whether one of the calls so far could change what another gives.
func (m *Machine) DependsOnOrder() bool { return m.conflict }

func (m *Machine) share(result value) {
	for _, t := range m.touched {
		s := m.places[t.place]
		if s == nil {
			s = &sharing{result: result}
			m.places[t.place] = s
		}
		s.isWritten = s.isWritten || t.isWrite
		s.isMixed = s.isMixed || !isSame(s.result, result)
		m.conflict = m.conflict || s.isWritten && s.isMixed
	}
}

func (m *Machine) outlives(born int) bool { return m.watching && born < m.epoch }

func (m *Machine) noteRead(p place) {
	m.allocate(1)
	m.touched = append(m.touched, touch{place: p})
}

func (m *Machine) noteWrite(p place, undo func()) {
	m.allocate(1)
	m.touched, m.undo = append(m.touched, touch{p, true}), append(m.undo, undo)
}
