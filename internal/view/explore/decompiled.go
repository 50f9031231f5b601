package explore

import (
	"context"

	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

// decompiled is a cache's JavaScript and its indexes, without the user's notes. It never changes.
type decompiled struct {
	*listing.Script
	tree   *notes.Tree
	labels []string
	calls  *callIndex
	// outlined has the spans of the functions and classes, in order.
	outlined []int32
	claims   claimIndex
}

func (d *Document) decompile(ctx context.Context) (*decompiled, error) {
	if ready := d.now.Load().decompiled; ready != nil {
		return ready, nil
	}
	program, err := d.program.get(ctx, func(ctx context.Context) (*decompiled, error) {
		js, err := program.Decompile(ctx, d.listing.Heap, program.Options{})
		if err != nil {
			return nil, err
		}
		return d.indexProgram(ctx, js.Program)
	})
	if err != nil {
		return nil, err
	}
	d.renewing.Lock()
	defer d.renewing.Unlock()
	if now := d.now.Load(); now.decompiled == nil {
		d.now.Store(d.newState(now.notes, program))
		d.grown.Add(int64(program.Weight()))
	}
	return program, nil
}

func (d *Document) indexProgram(ctx context.Context, program *ast.Program) (*decompiled, error) {
	x := &decompiled{}
	inTurn := func(steps ...func()) func() {
		return func() {
			for _, step := range steps {
				if ctx.Err() == nil {
					step()
				}
			}
		}
	}
	parallel.Both(
		inTurn(func() { x.Script = listing.NewScript(program) }, x.findOutlined, func() { x.calls = newCallIndex(x.Script) }),
		inTurn(func() { x.tree = notes.NewTree(program) }, func() { x.labels = names.Labels(program) }, d.store.Prepare, d.listing.KeepLongFunctions))
	return x, ctx.Err()
}

// Program returns the decompiled tree, which must not be changed. The user's names are not in it.
func (d *Document) Program(ctx context.Context) (*ast.Program, error) {
	program, err := d.decompile(ctx)
	if err != nil {
		return nil, err
	}
	return program.Program, nil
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
	return q.r.Name(function)
}

// name is label, except that a function with a name of its own keeps it: `add`, and not `Cart.add`.
func (q *query) name(function int) string {
	if _, hasName := q.FunctionName(&q.Functions[function]); hasName && q.usersName(function) == "" {
		return q.r.Name(function)
	}
	return q.label(function)
}

// Label is what a row of results calls a function.
func (d *Document) Label(function int) string {
	q := d.begin()
	defer q.end()
	return q.label(function)
}
