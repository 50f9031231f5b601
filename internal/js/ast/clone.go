package ast

// Clone copies a node and all below it, with their origins. The copy uses the same variables, so
// use a Cloner for code that declares any and stays in the tree too.
func Clone(n *Node) *Node { return new(Cloner).Node(n) }

// Cloner copies trees. It copies each function only once.
type Cloner struct {
	// Variable, if set, gives the variable that a copy uses in place of one.
	Variable func(*Variable) *Variable

	functions map[*Function]*Function
}

// Node copies a node and all below it.
func (c *Cloner) Node(n *Node) *Node {
	if n == nil {
		return nil
	}
	copied := &Node{Kind: n.Kind, Op: n.Op, Flags: n.Flags, Origin: n.Origin, parts: c.nodes(n.parts), held: n.held}
	if v := n.Var(); v != nil && c.Variable != nil {
		copied.SetVar(c.Variable(v))
	}
	if f := n.Func(); f != nil {
		copied.SetFunc(c.Function(f))
	}
	return copied
}

func (c *Cloner) nodes(list []*Node) []*Node {
	if len(list) == 0 {
		return nil
	}
	copied := make([]*Node, len(list))
	for index, n := range list {
		copied[index] = c.Node(n)
	}
	return copied
}

// Function copies a function.
func (c *Cloner) Function(f *Function) *Function {
	if copied := c.functions[f]; copied != nil {
		return copied
	}
	if c.functions == nil {
		c.functions = map[*Function]*Function{}
	}
	copied := new(*f)
	c.functions[f] = copied
	if parent := c.functions[f.Parent]; parent != nil {
		copied.Parent = parent
	}
	if f.Self != nil && c.Variable != nil {
		copied.Self = c.Variable(f.Self)
	}
	copied.Params, copied.Body = c.nodes(f.Params), c.Node(f.Body)
	return copied
}

// Clone copies a whole program and its variables, so that neither sees what is done to the other.
func (p *Program) Clone() *Program {
	variables := map[*Variable]*Variable{}
	c := &Cloner{Variable: func(v *Variable) *Variable {
		if variables[v] == nil {
			variables[v] = new(*v)
		}
		return variables[v]
	}}
	copied := &Program{Form: p.Form, Source: p.Source, Header: c.nodes(p.Header), Functions: make([]*Function, len(p.Functions))}
	copied.SourceSize = p.SourceSize
	if wrapped := p.Main.Parent; wrapped != nil {
		c.Function(wrapped)
	}
	copied.Main = c.Function(p.Main)
	for index, f := range p.Functions {
		if f != nil {
			copied.Functions[index] = c.Function(f)
		}
	}
	return copied
}
