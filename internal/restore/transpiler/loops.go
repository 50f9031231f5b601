package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

func (j *job) loops() {
	j.rewriteLists(func(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
		switch n := unlabelled(list[index]); {
		case n.Is(ast.Try):
			return j.iteratorLoop(list, index)
		case !n.Is(ast.For) || !j.isLoweredToES5(at.In):
			return 0, 0, nil
		case j.rebuilt[at.In]:
			if start, end, with = j.keysLoop(list, index); end > 0 {
				return start, end, with
			}
		}
		return j.indexLoop(list, index, at.In)
	})
}

// becomeLoopOver turns a loop into one whose new variable takes the place of a read in its body.
func (j *job) becomeLoopOver(loop *ast.Node, kind ast.Kind, object, read *ast.Node, body []*ast.Node) {
	target := declare(ast.Const, use(j.temporary(), loop), nil)
	if read != nil {
		read.Become(target.Target().Shallow().From(read))
	}
	if first := expressionOf(nth(body, 0)); first != nil && first == read {
		body = body[1:]
	}
	loop.Become(ast.Make(kind, target, object, block(loop.Body(), body...)).From(loop))
}

// loosen lets the declarations of some variables go once nothing uses them.
func (j *job) loosen(set *settings) {
	for v := range set.isTaken {
		j.loose[v] = true
	}
}

// indexLoop undoes `for (i = 0, list = x; i < list.length; i++) { item = list[i]; … }`.
func (j *job) indexLoop(list []*ast.Node, index int, in *ast.Function) (start, end int, with []*ast.Node) {
	loop := unlabelled(list[index])
	length, counter := exceeds(loop.Test())
	if !isMember(length, "length") || !counter.Is(ast.Identifier) || !isIncrement(loop.Step(), counter) {
		return 0, 0, nil
	}
	set, array, body := settingsOf(list, index), length.Object(), loop.Body().Statements()
	object := set.take(array)
	if object == nil || !set.take(counter).IsNumber(0) || !set.isLast(array) || !j.indexesArrays(in) && !isEvidentArray(object) {
		return 0, 0, nil
	}
	if !j.isTemporary(array.Var()) || j.reads(array.Var()) != 2 || !j.onlyPicks(counter) || hasLexical(headOf(loop), set) {
		return 0, 0, nil
	}
	var read *ast.Node
	if first := nth(withoutBareDeclarations(body), 0); first != nil {
		j.inOrder(first, ast.Make(ast.Member, array, counter), func(n, parent *ast.Node) bool {
			if isElementOf(n, array, counter) && parent.Callee() != n && !parent.IsOp(ast.Unary, ast.Delete) {
				read = n
			}
			return read != nil
		})
	}
	if read == nil {
		return 0, 0, nil
	}
	j.loosen(set)
	j.becomeLoopOver(loop, ast.ForOf, object, read, body)
	return set.start, index + 1, append(set.others(), list[index])
}

// onlyPicks reports whether a counter is set, tested, stepped, and used once more.
func (j *job) onlyPicks(counter *ast.Node) bool {
	b := j.local(counter.Var())
	return b != nil && usesOf(b) == 4
}

// hasLexical reports whether a loop's head declares something that would not be new at each turn outside it.
func hasLexical(head []*ast.Node, set *settings) bool {
	return slices.ContainsFunc(head, func(n *ast.Node) bool { return n.Is(ast.Declare) && n.Op != ast.Var && !set.hasTaken(n) })
}

var (
	collectsKeys = match.Statements(`for ($key in $object) { $keys.push($key); }`)
	nextKey      = match.Expression(`!($step = $next()).done`)
)

// keysLoop undoes a `for…in` that yields, whose keys a state machine lists beforehand.
func (j *job) keysLoop(list []*ast.Node, index int) (start, end int, with []*ast.Node) {
	loop, set := unlabelled(list[index]), settingsOf(list, index)
	if found := nextKey.Match(loop.Test()); found != nil && loop.Step() == nil {
		step, next, body := found.Node("step"), found.Node("next"), loop.Body().Statements()
		call := set.take(next)
		_, read := assigned(nth(body, 0))
		isOld := j.calls(receiverOf(call, "keys"), helper.OldRegenerator, 0, 0) && len(call.Args()) == 1
		listsKeys := isOld || j.calls(call, helper.Keys, 1, 1)
		if !listsKeys || !set.isLast(next) || j.reads(next.Var()) != 1 || j.reads(step.Var()) != 1 {
			return 0, 0, nil
		}
		if !isMember(read, "value") || !isSame(read.Object(), step) {
			return 0, 0, nil
		}
		j.loosen(set)
		j.loose[step.Var()] = true
		j.becomeLoopOver(loop, ast.ForIn, call.Arg(0), read, body)
		return set.start, index + 1, append(set.others(), list[index])
	}
	return j.collectedKeysLoop(list, index, set)
}

// collectedKeysLoop is keysLoop for tsc and swc, which test each key again before its turn.
func (j *job) collectedKeysLoop(list []*ast.Node, index int, set *settings) (start, end int, with []*ast.Node) {
	loop, found := unlabelled(list[index]), collectsKeys.Match(nth(list, set.start-1))
	if found == nil {
		return 0, 0, nil
	}
	key, object, keys := found.Node("key"), found.Node("object"), found.Node("keys")
	length, counter := exceeds(loop.Test())
	countsKeys := isMember(length, "length") && isSame(length.Object(), keys) && isIncrement(loop.Step(), counter)
	if !countsKeys || !set.take(counter).IsNumber(0) || !j.onlyPicks(counter) {
		return 0, 0, nil
	}
	body := loop.Body().Statements()
	if n := only(loop.Body()); n.Is(ast.If) && n.Test().Left().IsOp(ast.Assign, ast.NoOp) {
		tested := n.Shallow()
		tested.SetTest(binary(n.Test().Op, n.Test().Left().Target(), n.Test().Right()))
		body = []*ast.Node{ast.NewStatement(n.Test().Left()), tested}
	}
	test := nth(body, 1).Test()
	v, element := assignedVariable(nth(body, 0))
	if len(body) != 2 || !key.IsVariable(v) || !isElementOf(element, keys, counter) {
		return 0, 0, nil
	}
	isStillThere := test.IsOp(ast.Binary, ast.In) && isSame(test.Left(), key) && isSame(test.Right(), object)
	if !body[1].Is(ast.If) || body[1].Else() != nil || !isStillThere {
		return 0, 0, nil
	}
	body = body[1].Then().Statements()
	empty := j.valueOf(keys)
	isPrivate := j.reads(keys.Var()) == 3 && j.reads(v) == len(loop.Body().Statements())+countUses(v, body...) &&
		j.local(v).Writes == 2 && !j.local(v).Captured
	if !isPrivate || !empty.Is(ast.Array) || len(empty.Elements()) > 0 || !every(set.others(), isBareDeclaration) {
		return 0, 0, nil
	}
	j.loosen(set)
	j.loose[v], j.loose[keys.Var()] = true, true
	j.becomeLoopOver(loop, ast.ForIn, object, nil, body)
	renameUses(v, loop.Target().Target().Var(), body...)
	return set.start - 1, index + 1, append(set.others(), list[index])
}
