package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// optionsOf gives the values of a literal by their keys; nil if it has another key, or is more than plain values.
func optionsOf(object *ast.Node, keys ...string) map[string]*ast.Node {
	if !object.Is(ast.Object) {
		return nil
	}
	options := map[string]*ast.Node{}
	for _, member := range object.Members() {
		key := member.Key().Text()
		isPlain := member.Op == ast.Init || member.Op == ast.Method && !sameThisHas(isSuper, codeOf(member.Value().Func())...)
		if !isPlain || !isKnownString(member.Key()) || !slices.Contains(keys, key) || options[key] != nil {
			return nil
		}
		options[key] = member.Value()
	}
	return options
}

// method returns nil unless a function can be that kind of member.
func (j *job) method(op ast.Op, key, closure *ast.Node, flags ast.Flags) *ast.Node {
	f := closure.Func()
	if !closure.Is(ast.Closure) || f.Arrow || f.Self != nil && j.reads(f.Self) != 0 || hasRepeatedName(f.Params) {
		return nil
	}
	isAccessor := op == ast.Get && len(f.Params) == 0 || op == ast.Set && len(f.Params) == 1 && !hasSpread(f.Params)
	if op != ast.Method && (!isAccessor || f.Async || f.Generator) || key.IsString("constructor") || key.IsString("prototype") {
		return nil
	}
	return newProperty(op, key, closure).With(flags)
}

// described gives the members that a descriptor defines; nil if there is none, or one that a class cannot have.
func (j *job) described(key *ast.Node, options map[string]*ast.Node, flags ast.Flags) (members []*ast.Node) {
	for _, kind := range []struct {
		option string
		op     ast.Op
	}{{"value", ast.Method}, {"get", ast.Get}, {"set", ast.Set}} {
		if options[kind.option] == nil {
			continue
		}
		if len(members) > 0 {
			if !key.Kind.IsLiteral() || members[0].Op == ast.Method {
				return nil
			}
			key = key.Shallow()
		}
		member := j.method(kind.op, key, options[kind.option], flags)
		if member == nil {
			return nil
		}
		members = append(members, member)
	}
	return members
}

// listed reads the descriptors that Babel and swc give their helper.
func (j *job) listed(d *draft, list *ast.Node, flags ast.Flags) (members []*ast.Node, isRead bool) {
	if b := j.local(list.Var()); isNothing(list) || list.Is(ast.Identifier) && b != nil && b.Writes == 0 {
		return nil, true
	}
	if j.reads(list.Var()) == 1 && list.Is(ast.Identifier) && effect.IsPure(j.valueOf(list)) {
		if list = j.valueOf(list); isNothing(list) {
			return nil, true
		}
		d.emptied = append(d.emptied, list)
	}
	for _, descriptor := range list.Elements() {
		options := optionsOf(descriptor, "key", "value", "get", "set")
		if options["key"] == nil {
			return nil, false
		}
		more := j.described(options["key"], options, flags)
		if more == nil {
			return nil, false
		}
		members = append(members, more...)
	}
	return members, list.Is(ast.Array)
}

func (j *job) readCreation(d *draft, call *ast.Node) bool {
	own, isOwnRead := j.listed(d, call.Arg(1), 0)
	static, isStaticRead := j.listed(d, call.Arg(2), ast.Static)
	if !isOwnRead || !isStaticRead || len(call.Args()) > 3 {
		return false
	}
	d.members, d.isChecked = slices.Concat(d.members, own, static), true
	j.loose[call.Arg(1).Var()], j.loose[call.Arg(2).Var()] = call.Arg(1).Var() != nil, call.Arg(2).Var() != nil
	return true
}

// sideOf says whether a node is a class's prototype, or the class itself.
func (d *draft) sideOf(n *ast.Node) (flags ast.Flags, isOwn bool) {
	if isMember(n, "prototype") {
		return 0, d.isNamedBy(n.Object())
	}
	return ast.Static, d.isNamedBy(n)
}

// readMember takes an expression that gives a class members, as tsc or a minifier spells it.
func (j *job) readMember(d *draft, n *ast.Node) bool {
	var members []*ast.Node
	target, value := assigned(n)
	flags, isOwn := d.sideOf(n.Arg(0))
	switch {
	case target.Is(ast.Member):
		if flags, isOwn = d.sideOf(target.Object()); isOwn && j.hasTSCMark {
			members = j.described(target.Key(), map[string]*ast.Node{"value": value}, flags)
		}
	case !isOwn:
	case j.calls(n, helper.DefineMembers, 2, 2):
		members, _ = j.listed(d, n.Arg(1), flags)
		d.isChecked, j.loose[n.Arg(1).Var()] = d.isChecked || members != nil, n.Arg(1).Var() != nil
	case receiverOf(n, "defineProperty").IsGlobal("Object") && len(n.Args()) == 3 && !hasSpread(n.Args()):
		if flags == ast.Static && n.Arg(1).IsString("prototype") {
			return optionsOf(n.Arg(2), "writable")["writable"].Is(ast.False)
		}
		// tsc made accessors enumerable before 3.9.
		options := optionsOf(n.Arg(2), "get", "set", "enumerable", "configurable")
		if options["configurable"].Is(ast.True) && (options["enumerable"].Is(ast.False) || options["enumerable"].Is(ast.True)) {
			members = j.described(n.Arg(1), options, flags)
		}
	}
	d.members = append(d.members, members...)
	return members != nil
}

// testedLists drops the tests that are left where a minifier has inlined the helper that defines a class's members.
func (j *job) testedLists() {
	j.rewriteLists(func(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
		n := list[index]
		call, b := expressionOf(only(n.Then())), j.local(n.Test().Var())
		if !n.Is(ast.If) || n.Else() != nil || !j.calls(call, helper.DefineMembers, 2, 2) || !isSame(n.Test(), call.Arg(1)) || b == nil {
			return 0, 0, nil
		}
		if b.Keyword == scope.Parameter || b.Writes > 0 && (!isWrittenFirst(b) || !b.Value().Is(ast.Array) && !b.Value().Is(ast.Null)) {
			return 0, 0, nil
		}
		if j.loose[b.Variable] = true; b.Value().Is(ast.Array) {
			with = n.Then().Statements()
		}
		return index, index + 1, with
	})
}
