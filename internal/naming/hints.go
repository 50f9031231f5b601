package naming

import "github.com/jscls/jscls/internal/jsast"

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
func (n *namer) nameless(node *jsast.Node) *binding {
	if node.Is(jsast.Default) || node.Is(jsast.Declare) {
		node = node.Kids[0]
	}
	if !node.Is(jsast.Identifier) || node.Var.Name != "" {
		return nil
	}
	return n.bindingOf(node.Var)
}

// flow says that a binding has the value, or an element of the value, of an expression.
// It is followed once the walk is over, as the expression may hold nameless variables too.
type flow struct {
	to        *binding
	from      *jsast.Node
	isElement bool
}

func (n *namer) noteFlow(to *binding, from *jsast.Node, isElement bool) {
	if to != nil && from != nil {
		n.flows = append(n.flows, flow{to, from, isElement})
	}
}

func (n *namer) hintParameters(list []*jsast.Node) {
	const letters = "abcdefgh"
	for i, parameter := range list {
		switch {
		case parameter.Is(jsast.Spread):
			n.nameless(parameter.Kids[0]).suggest("args", strong, byPosition)
		case len(list) == 1:
			n.nameless(parameter).suggest("value", weak, neutral)
		case i < len(letters):
			n.nameless(parameter).suggest(letters[i:i+1], weak, byPosition)
		default:
			n.nameless(parameter).suggest("arg", weak, byPosition)
		}
		if parameter.Is(jsast.Default) && parameter.Kids[1].Is(jsast.Object) {
			n.nameless(parameter).suggest("options", habit, byValue)
		}
	}
}

func (n *namer) gatherHints(node *jsast.Node) {
	first := node.Kid(0)
	switch node.Kind {
	case jsast.Declare, jsast.Assign, jsast.Default:
		n.hintAssignment(node)
	case jsast.Property:
		if first.Is(jsast.String) {
			n.nameless(node.Kid(1)).suggest(first.Text, strong, byStore)
			n.noteMethod(first.Text, node.Kid(1))
		}
	case jsast.ObjectPattern, jsast.ArrayPattern:
		n.hintPattern(node)
	case jsast.Member:
		n.hintMember(first, node.Kids[1])
	case jsast.Call, jsast.New:
		n.hintCall(node)
	case jsast.Binary:
		n.hintOperands(node)
	case jsast.Update:
		n.nameless(first).suggest("count", shape, byUse)
	case jsast.Await:
		n.nameless(first).suggest("promise", shape, byUse)
	case jsast.Spread:
		n.nameless(first).suggest("items", shape, byUse)
	case jsast.Throw:
		n.nameless(first).suggest("error", likely, byUse)
	case jsast.Return:
		if b := n.nameless(first); b != nil && first.Var.Key.Kind != jsast.Parameter {
			b.suggest("result", habit, "being returned")
		}
	case jsast.Try:
		n.nameless(node.Kid(1)).suggest("error", exact, "being caught")
	case jsast.For:
		if update := node.Kids[2]; update.Is(jsast.Update) || update.Is(jsast.Assign) && (update.Op == jsast.Add || update.Op == jsast.Subtract) {
			n.nameless(update.Kids[0]).suggest("i", exact, "counting a loop's turns")
		}
	case jsast.ForIn:
		n.nameless(first).suggest("key", exact, byUse)
		n.nameless(node.Kids[1]).suggest("object", shape, byUse)
	case jsast.ForOf:
		if first.Is(jsast.Declare) {
			first = first.Kids[0]
		}
		n.hintElement(first, node.Kids[1])
	case jsast.Import:
		for _, specifier := range node.Kids[min(2, len(node.Kids)):] {
			n.nameless(specifier.Kids[1]).suggest(n.word(first.Text, asModule), strong, byModule)
			if name := specifier.Kids[0]; name != nil && name.Text != "default" {
				n.nameless(specifier.Kids[1]).suggest(name.Text, exact, byKey)
			}
		}
	}
}

func (n *namer) hintAssignment(node *jsast.Node) {
	target, value := node.Kids[0], node.Kid(1)
	if value == nil {
		return
	}
	if node.Kind == jsast.Assign && node.Op != jsast.NoOp && !node.Op.IsLogical() {
		if node.Op == jsast.Add && isText(value) {
			n.nameless(target).suggest("text", habit, byUse)
		} else if node.Op == jsast.Add {
			n.nameless(target).suggest("total", shape, byUse)
		} else if node.Op == jsast.BitOr || node.Op == jsast.BitAnd {
			n.nameless(target).suggest("flags", shape, byUse)
		}
		return
	}
	switch {
	case target.Is(jsast.Member):
		if value.Is(jsast.Assign) && value.Op == jsast.NoOp {
			value = value.Kids[0]
		}
		if key := target.Kids[1]; key.Is(jsast.PrivateName) {
			n.nameless(value).suggest(key.Var.Name, strong, byStore)
		} else if key.Is(jsast.String) && key.Text != "exports" && key.Text != "default" && key.Text != "prototype" {
			n.nameless(value).suggest(n.word(key.Text, asKey), strong, byStore)
			n.noteMethod(key.Text, node.Kids[1])
		}
	case target.Is(jsast.ObjectPattern):
		n.nameless(value).suggest("options", shape, byUse)
	case target.Is(jsast.Identifier):
		b := n.bindingOf(target.Var)
		if value.Is(jsast.Closure) || value.Is(jsast.Class) {
			b.holds = value.Func
		}
		if isAnonymous(value) && value.Func.Name != "" {
			if v := target.Var; v.Name == "" && jsast.IsIdentifier(value.Func.Name) {
				v.Name, v.Origin = value.Func.Name, jsast.FromCache
			}
			b.namesFunction = b.namesFunction || target.Var.Name == value.Func.Name
		}
		n.noteFlow(n.nameless(target), value, false)
		if target.Var.Name != "" {
			n.noteFlow(n.nameless(value), target, false)
		}
	}
}

func isText(n *jsast.Node) bool {
	const patience = 8
	for range patience {
		if !n.Is(jsast.Binary) || n.Op != jsast.Add {
			break
		}
		if n.Kids[1].Is(jsast.String) {
			return true
		}
		n = n.Kids[0]
	}
	return n.Is(jsast.String) || n.Is(jsast.Template)
}

var ordinals = [...]string{"first", "second", "third", "fourth"}

func (n *namer) hintPattern(pattern *jsast.Node) {
	for i, kid := range pattern.Kids {
		switch {
		case kid.Is(jsast.Spread):
			n.nameless(kid.Kids[0]).suggest("rest", strong, byPosition)
		case kid.Is(jsast.Property) && kid.Kids[0].Is(jsast.String):
			n.nameless(kid.Kids[1]).suggest(kid.Kids[0].Text, exact, byKey)
		case i < len(ordinals):
			n.nameless(kid).suggest(ordinals[i], weak, "its place in the pattern")
		}
	}
}

func (n *namer) hintMember(object, key *jsast.Node) {
	b := n.nameless(object)
	if key.Is(jsast.String) {
		n.noteProperty(object, b, key.Text)
		return
	}
	n.nameless(key).suggest("key", shape, byUse)
	if key.Is(jsast.Number) {
		b.suggest("list", shape, byUse)
	}
}

func (n *namer) hintOperands(node *jsast.Node) {
	left, right := node.Kids[0], node.Kids[1]
	switch node.Op {
	case jsast.In:
		n.nameless(left).suggest("key", habit, byUse)
		n.nameless(right).suggest("object", shape, byUse)
	case jsast.Less, jsast.GreaterOrEqual:
		if keyOf(right) == "length" {
			n.nameless(left).suggest("index", habit, byUse)
		}
	case jsast.StrictEqual, jsast.StrictNotEqual, jsast.Equal, jsast.NotEqual:
		if key := keyOf(left); left.Is(jsast.Member) && right.Is(jsast.Identifier) && right.Var.Key.Kind == jsast.Parameter {
			n.nameless(right).suggest(n.word(key, asKey), habit, "the key that it is compared with")
		}
	}
}

// keyOf is the last word of `a.b` or `b`, or "".
func keyOf(n *jsast.Node) string {
	switch {
	case n.Is(jsast.Identifier), n.Is(jsast.PrivateName):
		return n.Var.Name
	case n.Is(jsast.Member) && n.Kids[1].Is(jsast.String):
		return n.Kids[1].Text
	case n.Is(jsast.Member) && n.Kids[1].Is(jsast.PrivateName):
		return n.Kids[1].Var.Name
	case n.Is(jsast.Sequence) && len(n.Kids) == 2:
		return keyOf(n.Kids[1])
	}
	return ""
}

// hintElement names what stands for each element of a collection.
func (n *namer) hintElement(target, collection *jsast.Node) {
	if target.Is(jsast.ArrayPattern) && len(target.Kids) == 2 && collection.Is(jsast.Call) && keyOf(collection.Kids[0]) == "entries" {
		n.nameless(target.Kids[0]).suggest("key", likely, byCall)
		n.nameless(target.Kids[1]).suggest("value", likely, byCall)
	}
	n.nameless(collection).suggest("items", shape, byUse)
	n.noteFlow(n.nameless(target), collection, true)
}

func (n *namer) hintCall(call *jsast.Node) {
	callee, arguments := call.Kids[0], call.Kids[1:]
	if len(arguments) > 0 {
		n.calls = append(n.calls, call)
	}
	if call.Kind == jsast.New {
		n.nameless(callee).suggest("Class", habit, byUse)
	} else if b := n.nameless(callee); b != nil && callee.Var.Key.Kind == jsast.Parameter {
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
		if !argument.Is(jsast.Closure) || len(argument.Func.Params) == 0 {
			continue
		}
		parameters := argument.Func.Params
		for j, name := range callbackParameters(call, i) {
			switch {
			case j >= len(parameters):
			case name == element && callee.Is(jsast.Member) && i == 0:
				n.hintElement(parameters[j], callee.Kids[0])
			case name == element:
				n.hintElement(parameters[j], arguments[0])
			case name == settled && callee.Is(jsast.Member):
				n.noteFlow(n.nameless(parameters[j]), callee.Kids[0], false)
				n.nameless(parameters[j]).suggest("result", shape, byCallback)
			case name[0] == '?':
				n.nameless(parameters[j]).suggest(name[1:], shape, byCallback)
			default:
				n.nameless(parameters[j]).suggest(name, exact, byCallback)
			}
		}
	}
}
