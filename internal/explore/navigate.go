package explore

import (
	"context"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/parallel"
	"github.com/jscls/jscls/internal/xref"
)

// Definition returns where what is at a position comes from.
func (d *Document) Definition(page Page, position Position) (Location, bool) {
	r, release := d.renderer()
	defer release()
	s, ok := d.spotAt(r, page, position)
	switch {
	case !ok:
		return Location{}, false
	case s.Kind == listing.AboutView:
		return Location{Page: Page{listing.View(s.A), int(s.B)}}, true
	case s.Kind == listing.AboutSource:
		return d.sourceLocation(r, int(s.A), int(s.B))
	}
	t, ok := d.definition(r, s)
	if !ok {
		return Location{}, false
	}
	return d.locate(r, t), true
}

func (d *Document) definition(r *listing.Renderer, s spot) (target, bool) {
	switch s = d.widen(r, s); s.Kind {
	case listing.AboutTag:
		return d.tagDefinition(int(s.A))
	case listing.AboutValue:
		if function := d.FunctionOf(s.Value()); function >= 0 && s.view != listing.StreamView {
			return d.functionTarget(function), true
		}
		home := d.index.Home(s.Value())
		return d.tagTarget(max(home, 0)), home >= 0
	case listing.AboutFunction:
		return d.tagTarget(int(d.Objects[d.Functions[s.A].Object].Tag)), true
	case listing.AboutBytecode:
		return d.functionTarget(int(s.A)), true
	case listing.AboutVariable:
		return d.tagTarget(int(d.Objects[s.A].Tag)), true
	case listing.AboutLabel:
		i := r.Code(int(s.A)).InstructionAt(s.B)
		return d.instructionTarget(xref.Site{Function: s.A, Instruction: int32(i)}, s.Subject), i >= 0
	}
	return target{}, false
}

// widen makes the parts of a line stand for what the line as a whole refers to:
// a tag for its field's name and its value, and an instruction's label, variable
// or constant for its opcode and operands.
func (d *Document) widen(r *listing.Renderer, s spot) spot {
	switch s.Kind {
	case listing.AboutField:
		if s.B < 0 {
			s.Subject = listing.Subject{Kind: listing.AboutTag, A: s.A}
		}
	case listing.AboutValue:
		if s.view != listing.StreamView {
			break
		}
		if tag := d.listing.TagOnLine(s.line); d.listing.TagLine(tag) == s.line {
			s.Subject = listing.Subject{Kind: listing.AboutTag, A: int32(tag)}
		}
	case listing.AboutInstruction, listing.AboutOperand:
		s.Subject = d.instructionSubject(r, s.Subject)
	}
	return s
}

func (d *Document) instructionSubject(r *listing.Renderer, s listing.Subject) listing.Subject {
	code := r.Code(int(s.A))
	in := &code.Instructions[s.B]
	op := code.Opcode(in)
	if variable := r.Variable(int(s.A), int(s.B)); variable.Name.Kind != decode.NoValue {
		return listing.Subject{Kind: listing.AboutVariable, A: variable.Scope, B: variable.Slot}
	}
	if op.IsJump() {
		return listing.Subject{Kind: listing.AboutLabel, A: s.A, B: in.Target}
	}
	for j := range op.Operands {
		if op.Roles[j] == decode.ConstantOperand && !op.IsSwitch() && (s.Kind == listing.AboutInstruction || int(s.C) == j) {
			return listing.ValueSubject(code.Constant(in.Operands[j]))
		}
	}
	return s
}

func (d *Document) tagDefinition(tag int) (target, bool) {
	value, kind := d.Tags[tag].Value(), d.TagKind(tag)
	switch function := d.FunctionOf(value); {
	case d.ForwardPartner(tag) >= 0:
		return d.tagTarget(d.ForwardPartner(tag)), true
	case function >= 0 && int(d.Objects[value.N].Tag) == tag:
		return d.functionTarget(function), true
	case value.Kind == decode.ObjectRef:
		return d.tagTarget(int(d.Objects[value.N].Tag)), true
	case kind == decode.HotObject:
		entry := d.Ring(tag)[d.RingIndex(tag)]
		return d.tagTarget(max(entry, 0)), entry >= 0
	}
	// Something in the runtime is defined nowhere in the file but where it is named.
	return d.tagTarget(tag), d.index.Home(value) >= 0
}

// More places than these are of no use in an editor, which would stall on them.
const (
	mostReferences = 100_000
	mostHighlights = 10_000
)

// References returns the uses of what is at a position, in all pages.
func (d *Document) References(ctx context.Context, page Page, position Position, withDeclaration bool) ([]Location, error) {
	return d.uses(ctx, page, position, withDeclaration, false)
}

// Highlights returns those that are on the same page.
func (d *Document) Highlights(ctx context.Context, page Page, position Position) ([]Location, error) {
	return d.uses(ctx, page, position, true, true)
}

func (d *Document) uses(ctx context.Context, page Page, position Position, withDeclaration, onPage bool) ([]Location, error) {
	r, release := d.renderer()
	defer release()
	s, ok := d.spotAt(r, page, position)
	if !ok {
		return nil, nil
	}
	u := useList{Document: d, r: r, view: page.View, withDeclaration: withDeclaration, sameView: onPage}
	u.collect(d.widen(r, s))
	first, end := d.pages(page.View).Span(page.Number)
	shown := u.targets[:0]
	for _, t := range u.targets {
		if page.View == listing.PlainView && t.view == listing.CodeView {
			t.view = listing.PlainView
		}
		if !onPage || t.view == page.View && first <= t.line && t.line < end {
			shown = append(shown, t)
		}
	}
	most := map[bool]int{false: mostReferences, true: mostHighlights}[onPage]
	return d.locateAll(ctx, shown[:min(len(shown), most)])
}

func (d *Document) locateAll(ctx context.Context, targets []target) ([]Location, error) {
	locations := make([]Location, len(targets))
	parallel.Halves(len(targets), func(first, end int) {
		r, release := d.renderer()
		defer release()
		for i := first; i < end && ctx.Err() == nil; i++ {
			locations[i] = d.locate(r, targets[i])
		}
	})
	return locations, ctx.Err()
}

type useList struct {
	*Document
	r               *listing.Renderer
	view            listing.View // where the question was asked
	withDeclaration bool
	sameView        bool // other views are not wanted
	targets         []target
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
		u.targets = append(u.targets, u.instructionTarget(site, subject))
	}
}

// value lists instructions only when asked in the code view, and tags too in the stream view.
func (u *useList) value(v decode.Value) {
	if u.view == listing.StreamView {
		u.tags(v)
		if u.sameView {
			return
		}
	}
	u.sites(u.index.Instructions(v), listing.ValueSubject(v))
	if u.view == listing.StreamView && u.TypeOf(v) == "ScopeInfo" {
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

// function adds the lines that declare a function, in either view.
func (u *useList) function(function int) {
	if !u.withDeclaration {
		return
	}
	u.targets = append(u.targets, u.functionTarget(function))
	if u.view != listing.StreamView {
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
			u.targets = append(u.targets, target{listing.CodeView, line + i, label})
		}
	}
	for i, handler := range code.Handlers {
		if handler.Target == label.B {
			u.targets = append(u.targets, target{listing.CodeView, line + len(code.Cases) + i, label})
		}
	}
}

// Locate returns the line of the stream view that shows the byte at an offset.
func (d *Document) Locate(offset int) Location {
	r, release := d.renderer()
	defer release()
	return d.locate(r, target{view: listing.StreamView, line: r.OffsetLine(offset)})
}

// Counterpart returns the place in the other view that shows the same thing.
func (d *Document) Counterpart(page Page, position Position) Location {
	r, release := d.renderer()
	defer release()
	line := d.pages(page.View).LineAt(page.Number, position.Row)
	if page.View == listing.StreamView {
		if function := d.functionAround(d.listing.TagOnLine(line)); function >= 0 {
			return d.locate(r, d.functionTarget(function))
		}
		return Location{Page: Page{View: listing.CodeView}}
	}
	function := d.listing.FunctionOnLine(line)
	if function < 0 {
		return Location{}
	}
	if i, code := line-d.listing.FunctionLine(function)-1, r.Code(function); i >= 0 && i < len(code.Instructions) {
		return d.locate(r, target{view: listing.StreamView, line: r.OffsetLine(code.Offset + int(code.Instructions[i].Offset))})
	}
	return d.locate(r, d.tagTarget(int(d.Objects[d.Functions[function].Object].Tag)))
}

// functionAround returns the innermost function that a tag makes or lies in, or -1.
func (d *Document) functionAround(tag int) int {
	if tag < 0 || tag >= len(d.Tags) {
		return -1
	}
	if function := d.FunctionOf(d.Tags[tag].Value()); function >= 0 {
		return function
	}
	for owner := d.Tags[tag].Owner; owner >= 0; owner = d.Tags[d.Objects[owner].Tag].Owner {
		if function := d.FunctionOf(decode.ObjectValue(int(owner))); function >= 0 {
			return function
		}
	}
	return -1
}
