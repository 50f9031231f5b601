package names

import "github.com/jscls/jscls/internal/js/ast"

// score is how well a name is thought to fit.
type score uint8

const (
	weak     score = iota + 1 // says nothing
	shape                     // says what type of value it is
	habit                     // is what people call a value that is used so
	likely                    // is a word that the program has for a related thing
	strong                    // is a word that the program has for this value
	exact                     // is expected by anyone who reads the line
	certain                   // is the cache's own
	shortest = 3              // of the program's names that are worth passing on
)

type hint struct {
	name   string
	score  score
	reason string
}

// The reasons, each of which completes "named after".
const (
	neutral    = "nothing: its uses suggest no name"
	byValue    = "the value that it is given"
	byUse      = "how it is used"
	byKey      = "the key that it is read from"
	byStore    = "the key that it is stored under"
	byCall     = "the call that gives its value"
	byModule   = "the module that it holds"
	byPosition = "its place among the parameters"
	byCallback = "what such a callback is usually given"
	byElements = "the collection that it is an element of"
	byVariable = "a variable that has the same value"
)

func (b *binding) suggest(name string, score score, reason string) {
	h := hint{name, score, reason}
	switch {
	case b == nil || name == "":
	case score > b.best.score:
		if name != b.best.name {
			b.second = b.best
		}
		b.best = h
	case score > b.second.score && name != b.best.name:
		b.second = h
	}
}

// nameless gives the binding of an identifier, or of one with a default, if it needs a name.
func (n *namer) nameless(node *ast.Node) *binding {
	if node.Is(ast.Default) || node.Is(ast.Declare) {
		node = node.Target()
	}
	if !node.Is(ast.Identifier) || node.Var().Name != "" {
		return nil
	}
	return n.bindingOf(node.Var())
}

// flow says that a binding has the value, or an element of the value, of an expression.
// It is followed once the walk is over, as the expression may hold nameless variables too.
type flow struct {
	to        *binding
	from      *ast.Node
	isElement bool
}

func (n *namer) noteFlow(to *binding, from *ast.Node, isElement bool) {
	if to != nil && from != nil {
		n.flows = append(n.flows, flow{to, from, isElement})
	}
}

func (n *namer) hintParameters(list []*ast.Node) {
	const letters = "abcdefgh"
	for i, parameter := range list {
		switch {
		case parameter.Is(ast.Spread):
			n.nameless(parameter.Operand()).suggest("args", strong, byPosition)
		case len(list) == 1:
			n.nameless(parameter).suggest("value", weak, neutral)
		case i < len(letters):
			n.nameless(parameter).suggest(letters[i:i+1], weak, byPosition)
		default:
			n.nameless(parameter).suggest("arg", weak, byPosition)
		}
		if parameter.Is(ast.Default) && parameter.Value().Is(ast.Object) {
			n.nameless(parameter).suggest("options", habit, byValue)
		}
	}
}

func (n *namer) gatherHints(node *ast.Node) {
	first := node.First()
	switch node.Kind {
	case ast.Declare, ast.Assign, ast.Default:
		n.hintAssignment(node)
	case ast.Property:
		if first.Is(ast.String) {
			n.nameless(node.Value()).suggest(first.Text(), strong, byStore)
			n.noteMethod(first.Text(), node.Value())
		}
	case ast.ObjectPattern, ast.ArrayPattern:
		n.hintPattern(node)
	case ast.Member:
		n.hintMember(first, node.Key())
	case ast.Call, ast.New:
		n.hintCall(node)
	case ast.Binary:
		n.hintOperands(node)
	case ast.Update:
		n.nameless(first).suggest("count", shape, byUse)
	case ast.Await:
		n.nameless(first).suggest("promise", shape, byUse)
	case ast.Spread:
		n.nameless(first).suggest("items", shape, byUse)
	case ast.Throw:
		n.nameless(first).suggest("error", likely, byUse)
	case ast.Return:
		if b := n.nameless(first); b != nil && first.Var().Key.Kind != ast.Parameter {
			b.suggest("result", habit, "being returned")
		}
	case ast.Try:
		n.nameless(node.CatchParam()).suggest("error", exact, "being caught")
	case ast.For:
		if update := node.Step(); update.Is(ast.Update) || update.Is(ast.Assign) && (update.Op == ast.Add || update.Op == ast.Subtract) {
			n.nameless(update.Target()).suggest("i", exact, "counting a loop's turns")
		}
	case ast.ForIn:
		n.nameless(first).suggest("key", exact, byUse)
		n.nameless(node.Object()).suggest("object", shape, byUse)
	case ast.ForOf:
		if first.Is(ast.Declare) {
			first = first.Target()
		}
		n.hintElement(first, node.Object())
	case ast.Import:
		for _, specifier := range node.Specifiers() {
			n.nameless(specifier.NewName()).suggest(n.word(first.Text(), asModule), strong, byModule)
			if name := specifier.OldName(); name != nil && name.Text() != "default" {
				n.nameless(specifier.NewName()).suggest(name.Text(), exact, byKey)
			}
		}
	}
}

func (n *namer) hintAssignment(node *ast.Node) {
	target, value := node.Target(), node.Value()
	if value == nil {
		return
	}
	if node.Kind == ast.Assign && node.Op != ast.NoOp && !node.Op.IsLogical() {
		if node.Op == ast.Add && isText(value) {
			n.nameless(target).suggest("text", habit, byUse)
		} else if node.Op == ast.Add {
			n.nameless(target).suggest("total", shape, byUse)
		} else if node.Op == ast.BitOr || node.Op == ast.BitAnd {
			n.nameless(target).suggest("flags", shape, byUse)
		}
		return
	}
	switch {
	case target.Is(ast.Member):
		if value.Is(ast.Assign) && value.Op == ast.NoOp {
			value = value.Target()
		}
		if key := target.Key(); key.Is(ast.PrivateName) {
			n.nameless(value).suggest(key.Var().Name, strong, byStore)
		} else if key.Is(ast.String) && key.Text() != "exports" && key.Text() != "default" && key.Text() != "prototype" {
			n.nameless(value).suggest(n.word(key.Text(), asKey), strong, byStore)
			n.noteMethod(key.Text(), node.Value())
		}
	case target.Is(ast.ObjectPattern):
		n.nameless(value).suggest("options", shape, byUse)
	case target.Is(ast.Identifier):
		b := n.bindingOf(target.Var())
		if value.Is(ast.Closure) || value.Is(ast.Class) {
			b.holds = value.Func()
		}
		if value.IsAnonymous() && value.Func().Name != "" {
			if v := target.Var(); v.Name == "" && ast.IsIdentifier(value.Func().Name) {
				v.Name, v.Source = value.Func().Name, ast.FromCache
			}
			b.namesFunction = b.namesFunction || target.Var().Name == value.Func().Name
		}
		n.noteFlow(n.nameless(target), value, false)
		if target.Var().Name != "" {
			n.noteFlow(n.nameless(value), target, false)
		}
	}
}

func isText(n *ast.Node) bool {
	const patience = 8
	for range patience {
		if !n.Is(ast.Binary) || n.Op != ast.Add {
			break
		}
		if n.Right().Is(ast.String) {
			return true
		}
		n = n.Left()
	}
	return n.Is(ast.String) || n.Is(ast.Template)
}

var ordinals = [...]string{"first", "second", "third", "fourth"}

func (n *namer) hintPattern(pattern *ast.Node) {
	for i, kid := range pattern.Parts() {
		switch {
		case kid.Is(ast.Spread):
			n.nameless(kid.Operand()).suggest("rest", strong, byPosition)
		case kid.Is(ast.Property) && kid.Key().Is(ast.String):
			n.nameless(kid.Value()).suggest(kid.Key().Text(), exact, byKey)
		case i < len(ordinals):
			n.nameless(kid).suggest(ordinals[i], weak, "its place in the pattern")
		}
	}
}

func (n *namer) hintMember(object, key *ast.Node) {
	b := n.nameless(object)
	if key.Is(ast.String) {
		n.noteProperty(object, b, key.Text())
		return
	}
	n.nameless(key).suggest("key", shape, byUse)
	if key.Is(ast.Number) {
		b.suggest("list", shape, byUse)
	}
}

func (n *namer) hintOperands(node *ast.Node) {
	left, right := node.Left(), node.Right()
	switch node.Op {
	case ast.In:
		n.nameless(left).suggest("key", habit, byUse)
		n.nameless(right).suggest("object", shape, byUse)
	case ast.Less, ast.GreaterOrEqual:
		if keyOf(right) == "length" {
			n.nameless(left).suggest("index", habit, byUse)
		}
	case ast.StrictEqual, ast.StrictNotEqual, ast.Equal, ast.NotEqual:
		if key := keyOf(left); left.Is(ast.Member) && right.Is(ast.Identifier) && right.Var().Key.Kind == ast.Parameter {
			n.nameless(right).suggest(n.word(key, asKey), habit, "the key that it is compared with")
		}
	}
}

// keyOf is the last word of `a.b` or `b`, or "".
func keyOf(n *ast.Node) string {
	switch {
	case n.Is(ast.Identifier), n.Is(ast.PrivateName):
		return n.Var().Name
	case n.Is(ast.Member) && n.Key().Is(ast.String):
		return n.Key().Text()
	case n.Is(ast.Member) && n.Key().Is(ast.PrivateName):
		return n.Key().Var().Name
	case n.Is(ast.Sequence) && len(n.Elements()) == 2:
		return keyOf(n.Elements()[1])
	}
	return ""
}

// hintElement names what stands for each element of a collection.
func (n *namer) hintElement(target, collection *ast.Node) {
	if target.Is(ast.ArrayPattern) && len(target.Elements()) == 2 && collection.Is(ast.Call) && keyOf(collection.Callee()) == "entries" {
		n.nameless(target.Elements()[0]).suggest("key", likely, byCall)
		n.nameless(target.Elements()[1]).suggest("value", likely, byCall)
	}
	n.nameless(collection).suggest("items", shape, byUse)
	n.noteFlow(n.nameless(target), collection, true)
}

func (n *namer) hintCall(call *ast.Node) {
	callee, arguments := call.Callee(), call.Args()
	if len(arguments) > 0 {
		n.calls = append(n.calls, call)
	}
	if call.Kind == ast.New {
		n.nameless(callee).suggest("Class", habit, byUse)
	} else if b := n.nameless(callee); b != nil && callee.Var().Key.Kind == ast.Parameter {
		b.suggest("callback", habit, "being called")
	} else {
		b.suggest("fn", shape, "being called")
	}
	if len(arguments) == 0 {
		return
	}
	method := keyOf(callee)
	for i, name := range usualArguments[method] {
		if i < len(arguments) {
			n.nameless(arguments[i]).suggest(name, habit, "the call that it is passed to")
		}
	}
	for i, argument := range arguments {
		if !argument.Is(ast.Closure) || len(argument.Func().Params) == 0 {
			continue
		}
		parameters := argument.Func().Params
		for j, name := range callbackParameters(call, i) {
			switch {
			case j >= len(parameters):
			case name == element && callee.Is(ast.Member) && i == 0:
				n.hintElement(parameters[j], callee.Object())
			case name == element:
				n.hintElement(parameters[j], arguments[0])
			case name == settled && callee.Is(ast.Member):
				n.noteFlow(n.nameless(parameters[j]), callee.Object(), false)
				n.nameless(parameters[j]).suggest("result", shape, byCallback)
			case name[0] == '?':
				n.nameless(parameters[j]).suggest(name[1:], shape, byCallback)
			default:
				n.nameless(parameters[j]).suggest(name, exact, byCallback)
			}
		}
	}
}
