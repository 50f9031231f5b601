package obfuscator

import (
	"errors"
	"fmt"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/evaluate"
	"github.com/jscls/jscls/internal/restore/transform"
)

// The steps that a table may take. They are several times what RC4 needs.
const (
	stepsPerCall      = 100_000
	stepsPerCharacter = 2_000
	// The obfuscator rotates by at most 500 places, and each try decodes about a dozen strings.
	stepsPerRotation  = 600_000
	mostRotations     = 600
	mostRotationSteps = 4_000_000_000 // for all of a program's tables
)

// decodeStrings replaces each call of a string table's decoder by what it returns.
func (o *Obfuscator) decodeStrings(c *transform.Context) {
	o.refusals = nil
	scopes := c.Scopes()
	tables := findTables(scopes)
	if len(tables) == 0 {
		return
	}
	objects, holders, unused, patched := newConstantObjects(c), holdersOf(scopes), helpers{}, patchedBuiltIn(c)
	literals, calledAtOnce := passedLiterals(c), immediateCalls(c)
	for _, t := range tables {
		finder := &callFinder{
			table: t, scopes: scopes, objects: objects, holders: holders, literals: literals, passed: o.passed,
			calledAtOnce: calledAtOnce, helpers: helpers{}, choices: map[*ast.Node]*ast.Node{},
		}
		var err error
		if patched != "" {
			err = fmt.Errorf("the program replaces the built-in %s", patched)
		} else {
			err = o.decode(c, finder)
		}
		if err != nil {
			o.refusals = append(o.refusals, fmt.Sprintf("a table of %d strings, because %v", len(t.strings), err))
			continue
		}
		if finder.odd > 0 {
			o.refusals = append(o.refusals, fmt.Sprintf("a table of %d strings, for the uses of it that are not constant (%d)", len(t.strings), finder.odd))
		}
		for v, statements := range finder.helpers {
			unused.add(v, statements...)
		}
	}
	unused.sweep(c)
}

func (o *Obfuscator) decode(c *transform.Context, f *callFinder) error {
	if err := f.findCalls(); err != nil {
		return err
	}
	o.credit(f)
	statements := f.withoutWrappers()
	this := attemptOf(f.Variable, statements)
	if err := o.failures[this]; err != nil {
		return err
	}
	machine := evaluate.New(&o.budget)
	results, err := f.evaluate(machine, statements)
	if err != nil {
		o.failures[this] = err
		return err
	}
	for index, s := range f.sites {
		if !s.isOwn {
			s.call.Become(results[index].Shallow().From(s.call).With(ast.Decoded))
			c.Changed()
		}
	}
	for call, choice := range f.choices {
		call.Become(choice)
	}
	if !machine.IsClosed() {
		o.failures[this] = errors.New("its decoder has code that does more than decode, which no call reaches; the strings are decoded")
		return o.failures[this]
	}
	f.helpers.add(f.Variable, f.rotations...)
	return nil
}

type attempt struct {
	table *ast.Variable
	nodes int
}

func attemptOf(table *ast.Variable, statements []*ast.Node) attempt {
	a := attempt{table: table}
	ast.Walk(ast.Make(ast.Block, statements...), func(*ast.Node) bool {
		a.nodes++
		return true
	})
	return a
}

func (f *callFinder) findCalls() error {
	if err := f.findOwnCode(f.scopes); err != nil {
		return err
	}
	for _, decoder := range f.decoders {
		if err := f.follow(decoder, &route{decoder: decoder.Variable}); err != nil {
			return err
		}
	}
	isHelper := func(v *ast.Variable) bool {
		_, isThere := f.helpers[v]
		return isThere
	}
	if !f.isSetUpFirst(f.scopes, isHelper) {
		return errors.New("it may be read before it is rotated")
	}
	return nil
}

func (o *Obfuscator) credit(f *callFinder) {
	if o.credited[f.Variable] {
		return
	}
	o.credited[f.Variable] = true
	forRotation := min(min(len(f.strings), mostRotations)*stepsPerRotation, o.rotationCredit)
	o.rotationCredit -= forRotation
	o.budget.Steps += forRotation + len(f.sites)*stepsPerCall
	for _, text := range f.strings {
		o.budget.Steps += len(text.Text()) * stepsPerCharacter
	}
}

// withoutWrappers returns copies of the table's own statements, in which rotations call the decoders
// directly. The wrappers may stand anywhere, and are then not needed.
func (f *callFinder) withoutWrappers() (statements []*ast.Node) {
	var own []site
	var before []ast.Node
	for _, s := range f.sites {
		if s.isOwn {
			own, before = append(own, s), append(before, *s.call)
			s.call.Become(ast.NewCall(ast.NewIdentifier(s.decoder), s.arguments...))
		}
	}
	for _, statement := range f.ownStatements() {
		statements = append(statements, ast.Clone(statement))
	}
	for index, s := range own {
		s.call.Become(&before[index])
	}
	for _, statement := range statements {
		if v, _ := definition(statement); v == nil {
			ast.Walk(statement, f.dropHelpers)
		}
	}
	return statements
}

func (f *callFinder) dropHelpers(n *ast.Node) bool {
	if v, _ := definition(n); v != nil {
		if _, isHelper := f.helpers[v]; isHelper {
			n.Become(ast.Make(ast.Block))
		}
	}
	return true
}

// evaluate gives the result of each site.
func (f *callFinder) evaluate(machine *evaluate.Machine, statements []*ast.Node) (results []*ast.Node, err error) {
	if err := machine.Run(statements); err != nil {
		return nil, fmt.Errorf("in setting it up %w", err)
	}
	// An entry that comes back as it is keeps what is known of it, such as that it was inferred.
	entries := map[string]*ast.Node{}
	for _, entry := range f.strings {
		if entry.Has(ast.ReadOnly | ast.Inferred) {
			entries[entry.Text()] = entry
		}
	}
	results = make([]*ast.Node, len(f.sites))
	for index, s := range f.sites {
		if s.isOwn {
			continue
		}
		result, err := machine.Call(s.decoder, s.arguments)
		if err != nil {
			return nil, fmt.Errorf("in a call of its decoder %w", err)
		}
		if entry := entries[result.Text()]; entry != nil {
			result = entry
		}
		results[index] = result
	}
	if machine.DependsOnOrder() {
		return nil, errors.New("what its decoder returns depends on the order of the calls")
	}
	return results, nil
}

// patchedBuiltIn names a function that the evaluator knows and the program assigns to, or is "".
func patchedBuiltIn(c *transform.Context) (name string) {
	c.Main.Walk(func(n *ast.Node) bool {
		if target := n.Target(); n.Kind == ast.Assign {
			owner := target.Object()
			if owner.HasKey("prototype") {
				owner = owner.Object()
			}
			isOfBuiltIn := owner.IsGlobal("String") || owner.IsGlobal("Array") || owner.IsGlobal("globalThis") || owner.IsGlobal("global")
			if key, _ := target.KeyName(); isOfBuiltIn && evaluate.UsesBuiltIn(key) {
				name = key
			} else if target.Is(ast.Identifier) && target.Var().Global && evaluate.UsesBuiltIn(target.Var().Name) {
				name = target.Var().Name
			}
		}
		return name == ""
	})
	return name
}
