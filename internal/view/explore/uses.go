package explore

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/view/listing"
)

// useList gathers the tags and instructions that use something.
type useList struct {
	*query
	useScope
	code     listing.View // the view that shows instructions
	withTags bool
	targets  []target
}

func (u *useList) collect(s spot) {
	switch s.Kind {
	case listing.AboutTag:
		u.value(u.Tags[s.A].Value())
	case listing.AboutValue:
		u.value(s.Value())
	case listing.AboutFunction, listing.AboutBytecode:
		u.value(decode.ObjectValue(int(u.Functions[s.A].Object)))
	case listing.AboutVariable:
		u.sites(u.index.Variable(s.A, s.B), s.Subject)
	case listing.AboutLabel:
		u.label(s.Subject)
	}
}

func (u *useList) sites(sites []xref.Site, subject listing.Subject) {
	for _, site := range sites {
		u.targets = append(u.targets, u.instructionTarget(u.code, site, subject))
	}
}

// value lists instructions only when asked in the code view, and tags too in the stream view.
func (u *useList) value(v decode.Value) {
	if u.withTags {
		u.tags(v)
		if u.sameView {
			return
		}
	}
	u.sites(u.index.Instructions(v), listing.ValueSubject(v))
	if u.withTags && u.TypeOf(v) == "ScopeInfo" {
		u.sites(u.index.Scope(v.N), listing.Subject{})
	}
	if function := u.FunctionOf(v); function >= 0 && u.TypeOf(v) == "SharedFunctionInfo" {
		u.function(function)
	}
}

func (u *useList) tags(v decode.Value) {
	home := -1
	if v.Kind == decode.ObjectRef {
		if home = u.index.Home(v); u.withDeclaration {
			u.targets = append(u.targets, u.tagTarget(home))
		}
	}
	for _, tag := range u.index.Tags(v) {
		if int(tag) != home {
			u.targets = append(u.targets, u.tagTarget(int(tag)))
		}
		if resolution := u.ForwardPartner(int(tag)); resolution >= 0 && u.withDeclaration {
			u.targets = append(u.targets, u.tagTarget(resolution))
		}
	}
	if v.Kind == decode.ObjectRef && u.withDeclaration {
		if body := u.DeferredBody(int(v.N)); body >= 0 {
			u.targets = append(u.targets, u.tagTarget(body))
		}
	}
	slices.SortFunc(u.targets, func(a, b target) int { return a.line - b.line })
}

// function adds the uses of a method's name, and the lines that declare a function in either view.
func (u *useList) function(function int) {
	if name, isMethod := u.methods().nameOf[int32(function)]; isMethod && !u.withTags {
		u.sites(u.index.Instructions(name), listing.ValueSubject(name))
	}
	if !u.withDeclaration {
		return
	}
	u.targets = append(u.targets, u.functionTarget(u.code, function))
	if !u.withTags {
		u.targets = append(u.targets, u.tagTarget(int(u.Objects[u.Functions[function].Object].Tag)))
	}
}

func (u *useList) label(label listing.Subject) {
	code := u.r.Code(int(label.A))
	for i := range code.Instructions {
		in := &code.Instructions[i]
		leadsThere := func(entry decode.Case) bool { return entry.Target == label.B }
		if in.Target == label.B || in.Offset == label.B && u.withDeclaration ||
			code.Opcode(in).IsSwitch() && slices.ContainsFunc(code.CasesOf(in), leadsThere) {
			u.sites([]xref.Site{{Function: label.A, Instruction: int32(i)}}, label)
		}
	}
	// The rows of cases and then of handlers end a function, before its blank line.
	line := u.listing.FunctionLine(int(label.A)+1) - 1 - len(code.Handlers) - len(code.Cases)
	for i, entry := range code.Cases {
		if entry.Target == label.B {
			u.targets = append(u.targets, target{view: u.code, line: line + i, subject: label})
		}
	}
	for i, handler := range code.Handlers {
		if handler.Target == label.B {
			u.targets = append(u.targets, target{view: u.code, line: line + len(code.Cases) + i, subject: label})
		}
	}
}
