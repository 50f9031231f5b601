package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// destructuring builds patterns by joining each statement to the one before it, for as long as that can be done.
func (j *job) destructuring() {
	d := &destructurer{job: j, leaves: map[*ast.Variable]int{}}
	j.rewriteLists(func(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
		if n := list[index]; n.Is(ast.ForOf) || n.Is(ast.ForIn) || n.Is(ast.Labelled) {
			return d.loopTarget(n, index)
		}
		if !j.isLoweredToES5(at.In) && !d.isNearRest(list, index) {
			return 0, 0, nil
		}
		if hoisted := d.hoistPart(list[index]); hoisted != nil {
			return index, index + 1, []*ast.Node{hoisted, list[index]}
		}
		return d.joinBack(list, index, at.In)
	})
}

type destructurer struct {
	*job
	// leaves counts the reads of the variables that stand for an array's elements, which the analysis has not seen.
	leaves map[*ast.Variable]int
}

// isSpent reports whether a variable only carries one value to so many reads.
func (d *destructurer) isSpent(n *ast.Node, reads int) bool {
	if count, isLeaf := d.leaves[n.Var()]; isLeaf {
		return count == reads
	}
	return n.Is(ast.Identifier) && d.isTemporary(n.Var()) && d.reads(n.Var()) == reads
}

func (d *destructurer) isRest(n *ast.Node) bool { return d.calls(n, helper.Rest, 2, 2) }

func (d *destructurer) isNearRest(list []*ast.Node, index int) bool {
	return d.has(helper.Rest) && slices.ContainsFunc(list[index:min(index+maxSettings, len(list))], func(n *ast.Node) (found bool) {
		walkOwn(n, func(n *ast.Node) bool {
			found = found || d.isRest(n)
			return !found && n.Kind != ast.Block
		})
		return found
	})
}

// hoistPart takes a part of a pattern out of the statement that a minifier put it in.
func (d *destructurer) hoistPart(statement *ast.Node) *ast.Node {
	if !d.has(helper.Rest, helper.Read) {
		return nil
	}
	return d.hoist(statement, func(n *ast.Node) bool {
		_, value := assignedVariable(n)
		return d.isRest(n) || d.calls(n, helper.Read, 2, 2) || d.calls(value, helper.Read, 2, 2)
	})
}

// binding is a statement as a target and what it is given. Its keyword is NoOp for an assignment.
type binding struct {
	keyword       ast.Op
	target, value *ast.Node
}

func bindingOf(statement *ast.Node) (b binding) {
	if b.target, b.value = assigned(statement); statement.Is(ast.Declare) {
		b.keyword = statement.Op
	}
	return b
}

func (b binding) statement(from *ast.Node) *ast.Node {
	if b.keyword == ast.NoOp {
		return ast.NewStatement(assign(b.target, b.value)).From(from)
	}
	return declare(b.keyword, b.target, b.value).From(from)
}

// asProperty gives `a = t.key` as `{ key: a } = t`, and any other binding as it is.
func (b binding) asProperty() binding {
	member := b.value
	if !member.Is(ast.Member) || member.Object().Is(ast.Super) || !isKnownString(member.Key()) || b.target.Is(ast.Member) {
		return b
	}
	return binding{b.keyword, ast.Make(ast.ObjectPattern, newProperty(ast.Init, member.Key(), b.target)).From(member), member.Object()}
}

func (d *destructurer) joinBack(list []*ast.Node, index int, in *ast.Function) (start, end int, with []*ast.Node) {
	current, from := bindingOf(list[index]), list[index]
	if current.target == nil {
		return 0, 0, nil
	}
	isChanged := d.arrayPattern(&current, list[index+1:], in)
	start = index
	for before := index - 1; before >= 0; before-- {
		if isBareDeclaration(list[before]) {
			continue
		}
		joined, isJoined := d.join(bindingOf(list[before]), current)
		if !isJoined {
			break
		}
		with = append(slices.Clone(list[before+1:start]), with...)
		current, from, start, isChanged = joined, list[before], before, true
	}
	if alone, isRest := d.restAlone(current); isRest {
		current, isChanged = alone, true
	}
	if !isChanged {
		return 0, 0, nil
	}
	return start, index + 1, append(with, current.statement(from))
}

func (d *destructurer) join(first, second binding) (binding, bool) {
	if first.target == nil {
		return first, false
	}
	if joined, isJoined := d.intoLeaf(first, second); isJoined {
		return joined, true
	}
	return d.sideBySide(first, second)
}

// keywordFor is the one under which two targets can stand together. One variable of the first may be about to go.
func (d *destructurer) keywordFor(first, second binding, gone *ast.Variable) (keyword ast.Op, isThere bool) {
	staying, isFree := 0, true
	for _, b := range []binding{first, second} {
		ast.EachTarget(b.target, func(n *ast.Node) {
			_, isLeaf := d.leaves[n.Var()]
			if v := d.local(n.Var()); n.Var() != gone && !isLeaf && b.keyword != ast.Var {
				isFree = isFree && v != nil && !v.Captured && v.Declarations == 1 && (b.keyword != ast.Const || v.Writes == 1)
			}
			if b == first && n.Var() != gone {
				staying++
			}
		})
	}
	switch {
	case first.keyword == second.keyword || staying == 0:
		return second.keyword, true
	case first.keyword == ast.NoOp || second.keyword == ast.NoOp:
		return ast.NoOp, false
	}
	return min(first.keyword, second.keyword), isFree || min(first.keyword, second.keyword) == ast.Let && d.areConstant(first, second)
}

// areConstant reports whether nothing tries to change what two bindings declare with `const`.
func (d *destructurer) areConstant(bindings ...binding) bool {
	holds := true
	for _, b := range bindings {
		ast.EachTarget(b.target, func(n *ast.Node) {
			_, isLeaf := d.leaves[n.Var()]
			holds = holds && (b.keyword != ast.Const || isLeaf || d.local(n.Var()).IsConstant())
		})
	}
	return holds
}

// leafIn finds where a pattern sets a variable, if nothing that runs code comes after it.
func (d *destructurer) leafIn(pattern *ast.Node, v *ast.Variable) *ast.Node {
	switch {
	case pattern.IsVariable(v):
		return pattern
	case pattern.Is(ast.Default):
		return d.leafIn(pattern.Target(), v)
	case pattern.Is(ast.ObjectPattern):
		return d.leafIn(last(pattern.Members()).Value(), v)
	}
	for _, element := range slices.Backward(pattern.Elements()) {
		if element.Is(ast.Spread) {
			element = element.Operand()
		}
		if leaf := d.leafIn(element, v); leaf != nil {
			return leaf
		}
		if _, isLeaf := d.leaves[element.Var()]; !isLeaf && !element.Is(ast.Hole) {
			break
		}
	}
	return nil
}

// intoLeaf puts the second's target, and its default, in the place of the temporary that it reads.
func (d *destructurer) intoLeaf(first, second binding) (binding, bool) {
	source, target, reads := second.value, second.target, 1
	if tested, fallback := withDefault(source); tested != nil {
		source, target, reads, first = tested, newDefault(target, fallback), 2, first.asProperty()
	} else if first.target.Kind.IsPattern() {
		second = second.asProperty()
		source, target = second.value, second.target
	}
	isRoot := first.target.Is(ast.Identifier)
	if !source.Is(ast.Identifier) || !d.isSpent(source, reads) || isRoot && !target.Kind.IsPattern() || suspends(target) {
		return first, false
	}
	leaf := d.leafIn(first.target, source.Var())
	keyword, isThere := d.keywordFor(first, second, source.Var())
	if leaf == nil || !isThere || namesTargetsOf(second.target, first.value) || d.namesLaterLeaf(target) {
		return first, false
	}
	if target.Is(ast.Default) && isRestOrDefault(first.target, leaf) {
		return first, false
	}
	d.loose[source.Var()] = true
	leaf.Become(target)
	first.keyword = keyword
	return first, true
}

func (d *destructurer) namesLaterLeaf(code *ast.Node) bool {
	return ast.Contains(code, func(n *ast.Node) bool {
		_, isLeaf := d.leaves[n.Var()]
		return isLeaf && !code.Kind.IsPattern()
	})
}

func isRestOrDefault(pattern, leaf *ast.Node) bool {
	return ast.Contains(pattern, func(n *ast.Node) bool { return (n.Is(ast.Spread) || n.Is(ast.Default)) && n.First() == leaf })
}

// namesTargetsOf reports whether some code uses a variable that a target sets.
func namesTargetsOf(target, code *ast.Node) (found bool) {
	ast.EachTarget(target, func(n *ast.Node) { found = found || n.Is(ast.Identifier) && countUses(n.Var(), code) > 0 })
	return found
}

// sideBySide joins two bindings that read properties of one variable.
func (d *destructurer) sideBySide(first, second binding) (binding, bool) {
	isRest := d.isRest(second.value)
	first, second = first.asProperty(), second.asProperty()
	source := second.value
	if isRest {
		source = source.Arg(0)
	}
	if !first.target.Is(ast.ObjectPattern) || hasSpread(first.target.Members()) || !isRest && !second.target.Is(ast.ObjectPattern) {
		return first, false
	}
	keyword, isThere := d.keywordFor(first, second, nil)
	if !isThere || !source.Is(ast.Identifier) || !isSame(heldBy(first.value), source) || !d.staysDuring(source.Var(), first.target) {
		return first, false
	}
	members := second.target.Members()
	if isRest {
		if members = d.restMembers(first.target, second); members == nil {
			return first, false
		}
	} else if hasSpread(members) {
		return first, false
	}
	if _, isLeaf := d.leaves[source.Var()]; isLeaf {
		d.leaves[source.Var()]--
	}
	d.forget(source)
	first.target.Append(members...)
	first.keyword = keyword
	return first, true
}

func (d *destructurer) staysDuring(v *ast.Variable, pattern *ast.Node) bool {
	_, isLeaf := d.leaves[v]
	b := d.local(v)
	return isLeaf || b != nil && (b.Writes == 1 || !b.Captured) && countUses(v, pattern) == 0
}

// restAlone is for a rest that leaves nothing out.
func (d *destructurer) restAlone(b binding) (binding, bool) {
	if !d.isRest(b.value) {
		return b, false
	}
	pattern := ast.Make(ast.ObjectPattern).From(b.value)
	members := d.restMembers(pattern, b)
	pattern.Append(members...)
	return binding{b.keyword, pattern, b.value.Arg(0)}, members != nil
}

// restMembers ends a pattern so that it leaves out just the keys that a helper is given; nil if it cannot.
func (d *destructurer) restMembers(pattern *ast.Node, rest binding) []*ast.Node {
	listed := rest.value.Arg(1)
	keys := d.valueOf(listed)
	isShared := listed != keys && d.reads(listed.Var()) != 1
	if !keys.Is(ast.Array) || isShared || !rest.target.Is(ast.Identifier) || !every(keys.Elements(), isKnownString) {
		return nil
	}
	isLeft := map[string]bool{}
	for _, key := range keys.Elements() {
		isLeft[key.Text()] = true
	}
	for _, member := range pattern.Members() {
		if !isKnownString(member.Key()) || !isLeft[member.Key().Text()] {
			return nil
		}
		delete(isLeft, member.Key().Text())
	}
	if len(isLeft) > 0 { // a pattern would read them, and they have been read or are not to be
		return nil
	}
	d.forget(listed)
	return one(spread(rest.target))
}

// loopTarget moves what a `for…of` first does with its variable into its head.
func (d *destructurer) loopTarget(statement *ast.Node, index int) (start, end int, with []*ast.Node) {
	loop := unlabelled(statement)
	item, body := loop.Target().Target(), loop.Body().Statements()
	first := bindingOf(nth(body, 0))
	isOnlyPassedOn := d.loose[item.Var()] && first.value.IsVariable(item.Var()) && d.reads(item.Var()) == 1
	if !loop.Is(ast.ForOf) && !loop.Is(ast.ForIn) || !isOnlyPassedOn {
		return 0, 0, nil
	}
	if namesTargetsOf(first.target, loop.Object()) || namesDeclaredIn(body[1:], first.target) || first.target.Is(ast.Member) {
		return 0, 0, nil
	}
	if scope.IsLexical(body[0]) && d.local(item.Var()).Writes != 1 {
		return 0, 0, nil
	}
	if loop.SetTarget(first.target); first.keyword != ast.NoOp {
		loop.SetTarget(declare(first.keyword, first.target, nil))
	}
	loop.Body().SetStatements(body[1:])
	return index, index + 1, one(statement)
}
