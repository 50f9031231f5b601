package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// buildClass makes the class's node from its heritage and computed keys.
func (b *builder) buildClass(i value, operands []*node) *node {
	class := b.classes[i]
	n := b.make(ast.Class, b.offset(i), nil)
	if class.hasHeritage {
		n.SetHeritage(operands[0])
	}
	n.SetFunc(b.create(class.constructor))
	n.SetVar(class.name)
	for k := range class.members {
		if m := &class.members[k]; m.computed > 0 {
			m.node.SetKey(withoutConversion(operands[m.computed-1]))
			n.Append(m.node)
		}
	}
	for _, initializer := range []int{class.instance, class.static} {
		if initializer >= 0 {
			b.create(initializer)
		}
	}
	class.node = n
	b.result.classes = append(b.result.classes, class)
	return n
}

// withoutConversion leaves it to the brackets around a key to make it one.
func withoutConversion(key *node) *node {
	switch key.Kind {
	case ast.Sequence:
		key.Elements()[len(key.Elements())-1] = withoutConversion(last(key.Elements()))
	case kindKey:
		return key.Operand()
	}
	return key
}

// finishClass puts all members in order, now that the initializers are decompiled.
func (p *program) finishClass(class *class) {
	constructor := p.infos[class.constructor]
	lists := [][]member{nil, p.fields(class, class.instance, false), p.fields(class, class.static, true), nil, class.privateMethods}
	for _, m := range class.members {
		if m.function >= 0 {
			lists[3] = append(lists[3], m)
		}
	}
	if !constructor.DefaultConstructor {
		closure := p.make(ast.Closure, class.node.Origin.Offset)
		closure.SetFunc(p.functions[class.constructor])
		key := p.text("constructor", class.node.Origin.Offset)
		lists[0] = []member{{node: p.property(ast.Method, key, closure, class.node.Origin.Offset), position: p.constructorPosition(class)}}
	}
	slices.SortStableFunc(lists[4], func(x, y member) int { return int(x.position - y.position) })
	lists[0], lists[2] = lists[2], lists[0]
	class.node.SetParts(append(class.node.Parts()[:1:1], mergeMembers(lists)...))
}

// constructorPosition is that of its parameters. Some versions give it the class's range.
func (p *program) constructorPosition(class *class) int32 {
	return max(p.cache.Functions[class.constructor].Start, p.units[class.constructor].firstPosition)
}

// mergeMembers goes by the positions in the source, as far as the order of computed keys allows.
func mergeMembers(lists [][]member) (merged []*node) {
	nextKey := func(list []member) int {
		for _, m := range list {
			if m.computed > 0 {
				return m.computed
			}
		}
		return 0
	}
	keys := make([]int, len(lists))
	for k, list := range lists {
		keys[k] = nextKey(list)
	}
	for {
		best := -1
		for k, list := range lists {
			isTooEarly := len(list) > 0 && list[0].computed > 0 && slices.ContainsFunc(keys, func(key int) bool { return key > 0 && key < list[0].computed })
			if len(list) > 0 && !isTooEarly && (best < 0 || list[0].position < lists[best][0].position) {
				best = k
			}
		}
		if best < 0 {
			return merged
		}
		m := lists[best][0]
		if merged, lists[best] = append(merged, m.node), lists[best][1:]; m.computed > 0 {
			keys[best] = nextKey(lists[best])
		}
	}
}

// fields takes the members from an initializer, and gives computed ones their keys.
func (p *program) fields(class *class, initializer int, static bool) (fields []member) {
	if initializer < 0 {
		return nil
	}
	fields = p.units[initializer].fields
	if failure := p.units[initializer].failure; failure != "" {
		fields = []member{p.failedField(initializer, failure, static)}
	}
	keys := map[*ast.Variable]member{}
	for _, m := range class.members {
		keys[m.key] = m
	}
	for k := range fields {
		field := &fields[k]
		if key, ok := keys[field.key]; ok && field.key != nil {
			field.node.SetKey(key.node.Key())
			field.computed = key.computed
		} else if field.key != nil {
			field.node.SetKey(p.identifier(field.key, nowhere))
		}
		if static {
			field.node.Flags |= ast.Static
		}
	}
	return fields
}

// failedField stands for all the fields of an initializer that was given up.
func (p *program) failedField(initializer int, failure string, static bool) member {
	f := p.functions[initializer]
	closure := p.make(ast.Closure, ast.NoOffset)
	closure.SetFunc(&ast.Function{Index: initializer, Parent: f, Arrow: true, Strict: true, Body: p.failedBody(initializer, failure)})
	field := p.property(ast.Field, p.text("notDecompiled", ast.NoOffset), p.make(ast.Call, ast.NoOffset, closure), ast.NoOffset)
	field.SetFunc(f)
	return member{node: field, function: -1, position: -1}
}

// splitFields turns an initializer's statements into fields and static blocks.
func (b *builder) splitFields() {
	var pending []*node
	for _, statement := range b.body.Statements() {
		if !statement.Is(ast.Expression) || statement.Value().Kind != kindField {
			pending = append(pending, statement)
			continue
		}
		field := statement.Value()
		key, initial := field.Key(), field.Value()
		// Statements before a field are a static block, unless they work out its value.
		own := len(pending)
		for own > 0 && (b.info.Form != heap.StaticInitializer || b.feedsTemporary(pending[own-1])) {
			own--
		}
		own = firstFeeding(pending, own, initial)
		b.addStaticBlocks(pending[:own])
		m := member{function: -1, position: b.facts[b.f.At(field.Origin.Offset)].position}
		if key.Kind == ast.Identifier && !isRegister(key.Var()) {
			m.key, key = key.Var(), nil
		} else if !key.Kind.IsLiteral() && key.Kind != ast.PrivateName {
			b.giveUp("a field's key is worked out for each instance")
		}
		if initial = b.selfContained(pending[own:], initial); initial.Kind == ast.Undefined {
			initial = nil
		}
		m.node, pending = b.property(ast.Field, key, initial, field.Origin.Offset), nil
		if m.node.SetFunc(b.functions[b.index]); m.key != nil {
			m.node.Flags |= ast.Computed
		}
		b.result.fields = append(b.result.fields, m)
	}
	if len(pending) > 0 && b.info.Form != heap.StaticInitializer {
		b.giveUp("a field initializer does more than set fields")
	}
	b.addStaticBlocks(pending)
}

func (b *builder) feedsTemporary(statement *node) bool {
	a := assignment(statement)
	return a != nil && a.Target().Kind == ast.Identifier && a.Target().Var().Key.Kind == ast.Temporary
}

// firstFeeding goes back from list[own] to the first statement with a register that a field's value needs.
func firstFeeding(list []*node, own int, initial *node) int {
	needed := map[*ast.Variable]bool{}
	need := func(n *node) bool {
		if n.Kind == ast.Identifier && isRegister(n.Var()) {
			needed[n.Var()] = true
		}
		return false
	}
	contains(initial, everything, need)
	for k, noted := len(list)-1, len(list); k >= 0; k-- {
		if k >= own || contains(list[k], everything, func(n *node) bool { return needed[n.Var()] }) {
			for own = min(own, k); noted > k; noted-- {
				contains(list[noted-1], everything, need)
			}
		}
	}
	return own
}

// addStaticBlocks gives each block with a scope of its own a member, since its `var`s are its own too.
func (b *builder) addStaticBlocks(statements []*node) {
	for len(statements) > 0 {
		length := max(slices.IndexFunc(statements, b.isDeclarationScope), 0)
		if length == 0 && b.isDeclarationScope(statements[0]) {
			length = 1
		} else if length == 0 {
			length = len(statements)
		}
		block := &ast.Function{Index: b.index, Parent: b.functions[b.index], Strict: true, Body: b.bodyOf(statements[:length:length])}
		at := b.f.At(firstOffset(block.Body))
		b.declareIn(block.Body)
		closure := b.make(ast.Closure, ast.NoOffset)
		closure.SetFunc(block)
		m := member{node: b.operator(ast.Property, ast.StaticBlock, ast.NoOffset, nil, closure), function: -1, position: -1}
		if at >= 0 {
			m.position = b.facts[at].position
		}
		b.result.fields, statements = append(b.result.fields, m), statements[length:]
	}
}

func firstOffset(n *node) (offset int32) {
	offset = ast.NoOffset
	contains(n, 16, func(n *node) bool {
		offset = n.Origin.Offset
		return offset >= 0
	})
	return offset
}
