package explore

import (
	"bytes"
	"context"
	"sync"

	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

// decompiled is one form of a cache's JavaScript and its indexes, without the user's notes. Its text never changes.
type decompiled struct {
	*listing.Script
	made   *program.Program
	tree   *notes.Tree
	labels []string
	words  wordIndex
	values shared[*valueIndex]
	// outlined has the spans of the functions and classes, in order.
	outlined   []int32
	claims     claimIndex
	seemsBuilt func() bool
}

// form is the decompiled or the restored JavaScript with the user's notes. Both fields are nil until it is ready.
type form struct {
	decompiled *decompiled
	js         *listing.JavaScript
}

func (d *Document) decompile(ctx context.Context) (*decompiled, error) {
	return d.prepareForm(ctx, listing.JavaScriptView, func(ctx context.Context) (*decompiled, error) {
		made, err := program.Decompile(ctx, d.listing.Heap, d.options)
		if err != nil {
			return nil, err
		}
		x, err := index(ctx, made, d.store.Prepare, d.listing.KeepLongFunctions)
		if err == nil {
			d.store.UseTree(x.tree)
		}
		return x, err
	})
}

// restore gives the decompiled form itself if no build tool has touched the code.
func (d *Document) restore(ctx context.Context) (*decompiled, error) {
	return d.prepareForm(ctx, listing.RestoredView, func(ctx context.Context) (*decompiled, error) {
		compiled, err := d.decompile(ctx)
		if err != nil {
			return nil, err
		}
		made := compiled.made.Clone()
		if err := made.Restore(ctx, d.options); err != nil {
			return nil, err
		}
		if !wasBuilt(made) && bytes.Equal(printer.Print(made.Program), compiled.Text) {
			return compiled, nil
		}
		return index(ctx, made)
	})
}

func wasBuilt(made *program.Program) bool {
	found := made.Restored
	return found != nil && (len(found.Tools) > 0 || len(found.Remains) > 0 || found.Bundle != nil)
}

// formFor prepares the form that a view takes its names from.
func (d *Document) formFor(ctx context.Context, view listing.View) (*decompiled, error) {
	if view == listing.RestoredView {
		return d.restore(ctx)
	}
	return d.decompile(ctx)
}

func (d *Document) prepareForm(ctx context.Context, view listing.View, work func(context.Context) (*decompiled, error)) (*decompiled, error) {
	if ready := d.now.Load().forms[view].decompiled; ready != nil {
		return ready, nil
	}
	x, err := d.programs[view].get(ctx, work)
	if err != nil {
		return nil, err
	}
	d.renewing.Lock()
	defer d.renewing.Unlock()
	if now := *d.now.Load(); now.forms[view].decompiled == nil {
		if x != now.forms[listing.JavaScriptView].decompiled {
			d.grown.Add(int64(x.Weight()))
		}
		now.forms[view] = x.with(view, now.notes)
		d.now.Store(&now)
	}
	return x, nil
}

func (x *decompiled) with(view listing.View, set *notes.Set) form {
	return form{x, x.With(view, set, x.tree.Lay(set))}
}

func index(ctx context.Context, made *program.Program, meanwhile ...func()) (*decompiled, error) {
	x := &decompiled{made: made, seemsBuilt: sync.OnceValue(func() bool { return len(made.BuiltWith()) > 0 })}
	inTurn := func(steps ...func()) func() {
		return func() {
			for _, step := range steps {
				if ctx.Err() == nil {
					step()
				}
			}
		}
	}
	print := func() {
		if x.Script = listing.NewScript(made.Program); made.Restored != nil {
			x.Bundle = made.Restored.Bundle
		}
	}
	parallel.Both(
		inTurn(print, x.findOutlined, func() { x.words = indexWords(x.Script) }),
		inTurn(func() { x.tree = notes.NewTree(made.Program) }, func() { x.labels = labelsOf(made) }, inTurn(meanwhile...)))
	return x, ctx.Err()
}

// labelsOf calls the function that wraps a bundled module after that module.
func labelsOf(made *program.Program) []string {
	labels := names.Labels(made.Program)
	if made.Restored != nil && made.Restored.Bundle != nil {
		for _, module := range made.Restored.Bundle.Modules {
			if module.Loader != nil && module.In.Index != made.Main.Index {
				labels[module.In.Index] = safetext.Line("module " + module.Path)
			}
		}
	}
	return labels
}

// Program returns the decompiled tree, which must not be changed. The user's names are not in it.
func (d *Document) Program(ctx context.Context) (*ast.Program, error) {
	made, err := d.Form(ctx, listing.JavaScriptView)
	if err != nil {
		return nil, err
	}
	return made.Program, nil
}

// Form is Program for either view of the JavaScript. If there was nothing to restore, both have the decompiled one.
func (d *Document) Form(ctx context.Context, view listing.View) (*program.Program, error) {
	x, err := d.formFor(ctx, view)
	if err != nil {
		return nil, err
	}
	return x.made, nil
}

// BestView returns the view in which the JavaScript reads best: the restored one if the code was built.
func (d *Document) BestView(ctx context.Context) listing.View {
	compiled, err := d.decompile(ctx)
	if err != nil {
		return listing.JavaScriptView // whose page says why
	}
	// Restoring a large cache takes too long to do for nothing.
	if len(d.Data) > quicklyDecompiled && !d.IsReady(listing.RestoredView) && !compiled.seemsBuilt() {
		return listing.JavaScriptView
	}
	if x, err := d.restore(ctx); err == nil && wasBuilt(x.made) {
		return listing.RestoredView
	}
	return listing.JavaScriptView
}

// quicklyDecompiled is the size, in bytes, up to which a cache is decompiled for its labels alone.
// A larger one has them once its JavaScript was asked for.
const quicklyDecompiled = 2 << 20

func (d *Document) wantLabels(ctx context.Context) {
	if len(d.Data) <= quicklyDecompiled {
		_, _ = d.decompile(ctx) // functions keep their own names if it fails
	}
}

// usersName returns the user's name for a function, or "".
func (q *query) usersName(function int) string {
	return safetext.Line(q.notes.Text(notes.Name, notes.FunctionTarget(function)))
}

// label returns the best that a function can be called: by the user's name, by its use, or by its own.
func (q *query) label(function int) string {
	switch name := q.usersName(function); {
	case name != "":
		return name
	case q.decompiled != nil && q.decompiled.labels[function] != "":
		return q.decompiled.labels[function]
	}
	return q.ownName(function)
}

// name is label, except that a function with a name of its own keeps it: `add`, and not `Cart.add`.
func (q *query) name(function int) string {
	if _, hasName := q.FunctionName(&q.Functions[function]); hasName && q.usersName(function) == "" {
		return q.ownName(function)
	}
	return q.label(function)
}

func (q *query) isRestored() bool { return q.decompiled != nil && q.decompiled.made.Restored != nil }

// ownName is the cache's name for a function or, in restored code, the one that it is written under.
func (q *query) ownName(function int) string {
	if q.isRestored() {
		if v := q.decompiled.tree.Variable(notes.FunctionTarget(function)); v != nil {
			return safetext.Line(v.Name)
		}
	}
	return q.r.Name(function)
}

// Label is what a row of results calls a function, after the restored form if that is ready.
func (d *Document) Label(function int) string {
	q := d.beginIn(listing.RestoredView)
	defer q.end()
	if q.js != nil && function == q.js.Program.Main.Index && q.usersName(function) == "" {
		return place.TopLevel
	}
	return q.label(function)
}
