// Package verify checks that each function of a decompiled tree does what its bytecode does, without running either.
//
// The files named bytecode… translate a function's instructions to a list of simple steps, and those named tree…
// translate its tree to the same, by the rules of the language. lockstep.go then follows the two side by side with
// unknown values. The package shares nothing with the decompiler, so that one mistake cannot be made in both.
package verify

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/versions"
)

// Program gives a verdict on each function of a named tree, which it does not change. If ctx ends, those that
// are left stay unverified.
func Program(ctx context.Context, h *heap.Heap, program *ast.Program) Verdicts {
	s := newShared(h, program)
	form := heap.Script
	if program.Form == ast.Module {
		form = heap.ModuleForm
	}
	q := &queue{tasks: []task{{function: program.Functions[0], form: form, isStrict: form == heap.ModuleForm}}, open: 1}
	q.changed.L = &q.mutex
	const functionsPerWorker = 64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(s.verdicts)/functionsPerWorker) - 1 {
		workers.Go(func() { s.work(ctx, q) })
	}
	s.work(ctx, q)
	workers.Wait()
	return s.verdicts
}

// shared is what all workers know of a program.
type shared struct {
	heap        *heap.Heap
	program     *ast.Program
	infos       []heap.Function
	habits      versions.Habits
	scriptScope *heap.Scope // nil if it has no variables
	verdicts    Verdicts
}

func newShared(h *heap.Heap, program *ast.Program) *shared {
	total, version := len(h.Cache.Functions), h.Cache.Build.Version
	s := &shared{
		heap: h, program: program, infos: make([]heap.Function, total), verdicts: make(Verdicts, total),
		habits: versions.HabitsOf(version),
	}
	parallel.Halves(total, func(first, end int) {
		for index := first; index < end; index++ {
			s.infos[index] = h.Function(index)
		}
	})
	for index := range total {
		s.verdicts[index] = Verdict{Offset: ast.NoOffset, Reason: "it lies in a function that was not decompiled or could not be followed"}
		if f := program.Functions[index]; f == nil || f.Failure != "" {
			s.verdicts[index] = Verdict{Status: Absent, Offset: ast.NoOffset}
		}
	}
	if top := s.infos[0].Scope; top != nil && top.Type == heap.ScriptScope {
		for _, v := range top.Slots {
			if v.Mode == heap.Let || v.Mode == heap.Const {
				s.scriptScope = top
			}
		}
	}
	return s
}

// queue holds the functions whose surroundings are known.
type queue struct {
	mutex   sync.Mutex
	changed sync.Cond
	tasks   []task
	open    int // that are not yet translated, and so may add more
}

func (q *queue) take() (job task, ok bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for len(q.tasks) == 0 && q.open > 0 {
		q.changed.Wait()
	}
	if last := len(q.tasks) - 1; last >= 0 {
		job, q.tasks, ok = q.tasks[last], q.tasks[:last], true
	}
	return job, ok
}

// replace ends a task that was taken, with those inside it.
func (q *queue) replace(inner []task) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.tasks, q.open = append(q.tasks, inner...), q.open+len(inner)-1
	q.changed.Broadcast()
}

func (s *shared) work(ctx context.Context, q *queue) {
	w := newWorker(s)
	for job, ok := q.take(); ok; job, ok = q.take() {
		verdict := &s.verdicts[job.function.Index]
		if verdict.Status == Absent || ctx.Err() != nil {
			q.replace(nil)
			continue
		}
		inner, isOpen := w.translate(job, verdict)
		if q.replace(inner); isOpen {
			*verdict = w.compare()
		}
	}
}

// worker verifies one function after another, and reuses its memory.
type worker struct {
	cache
	doubts
	bytecode bytecode
	tree     tree
	lockstep lockstep
}

func newWorker(s *shared) *worker {
	w := &worker{cache: cache{shared: s}}
	w.bytecode.cache, w.bytecode.doubts = &w.cache, &w.doubts
	w.tree.cache, w.tree.doubts, w.tree.bytecode = &w.cache, &w.doubts, &w.bytecode
	return w
}

const tooLargeReason = "it is past the verifier's budget"

func unverified(reason string) Verdict { return Verdict{Offset: ast.NoOffset, Reason: reason} }

// translate makes the steps of both sides. It returns the functions inside, and whether the verdict is still open.
func (w *worker) translate(job task, verdict *Verdict) (inner []task, isOpen bool) {
	defer func() {
		// Forged bytecode can break any assumption about instructions.
		if reason := recover(); reason == tooLargeReason {
			*verdict = unverified(tooLargeReason)
		} else if reason != nil {
			*verdict = unverified(fmt.Sprintf("it is not as V8 or the decompiler writes functions (%v)", reason))
		}
	}()
	info := w.infos[job.function.Index]
	w.doubts = doubts{isOld: w.habits.HasOldIdioms}
	if info.DefaultConstructor {
		// It has no text, and its class is compared.
		*verdict = Verdict{Status: Verified, Offset: ast.NoOffset}
		return nil, false
	}
	if err := w.bytecode.open(job.function.Index, info); err != nil {
		*verdict = unverified(err.Error())
		return nil, false
	}
	if w.habits.IsNewerThanKnown {
		w.doubt("its V8 is newer than those whose ways are known")
	}
	w.tree.translate(job, 0)
	w.bytecode.translate()
	return w.withoutRepeats(w.tree.inner), true
}

// withoutRepeats leaves each function to one worker.
func (w *worker) withoutRepeats(inner []task) []task {
	if len(inner) > 1 && w.seenBy == nil {
		w.seenBy = make([]int32, len(w.verdicts))
	}
	mark, kept := int32(w.tree.function.Index)+1, inner[:0]
	for _, job := range inner {
		if index := job.function.Index; len(inner) == 1 {
			kept = inner
		} else if w.seenBy[index] != mark {
			w.seenBy[index], kept = mark, append(kept, job)
		} else {
			w.tree.differs("the text has a function of the cache twice")
		}
	}
	return kept
}

func (w *worker) compare() (verdict Verdict) {
	defer func() {
		if reason := recover(); reason != nil {
			verdict, w.lockstep = unverified(fmt.Sprintf("it cannot be followed (%v)", reason)), lockstep{}
		}
	}()
	switch {
	case w.unmodelled != "":
		return unverified(w.unmodelled)
	case w.tree.flaw != nil:
		return w.suspect(*w.tree.flaw)
	}
	verdict = w.follow()
	met := w.tree.quirksMet
	for quirks := met; quirks != 0 && verdict.Status != Verified; quirks = (quirks - 1) & met {
		w.tree.translate(w.tree.task, quirks)
		// The quirks of the cache's own V8 take it furthest.
		if other := w.follow(); other.Status != Differs || verdict.Status == Differs && other.Offset > verdict.Offset {
			verdict = other
		}
	}
	switch {
	case verdict.Status == Differs:
		return w.suspect(verdict)
	case verdict.Status == Verified && w.unconfirmed != "":
		return unverified(w.unconfirmed)
	}
	return verdict
}

func (w *worker) follow() Verdict {
	switch w.lockstep.compare(&w.bytecode.code, &w.tree.code) {
	case different:
		if w.repeatsKey && w.lockstep.difference.isInLiteral {
			return unverified("an object literal has a key twice")
		}
		return w.describe(w.lockstep.difference)
	case undecided:
		return unverified("its paths can neither be shown to agree nor to differ")
	case tooLarge:
		return unverified(tooLargeReason)
	}
	return Verdict{Status: Verified, Offset: ast.NoOffset}
}

func (w *worker) describe(d *difference) Verdict {
	verdict := Verdict{Status: Differs, Offset: d.sources[ofBytecode], Reason: d.text}
	if source := d.sources[ofTree]; source >= 0 {
		verdict.Node = w.tree.nodes[source]
	}
	if verdict.Offset >= 0 {
		verdict.Reason = fmt.Sprintf("at offset %d, %s", verdict.Offset, d.text)
	}
	return verdict
}

// suspect takes back a difference that may come from the verifier's own model.
func (w *worker) suspect(verdict Verdict) Verdict {
	switch {
	case w.approximate != "":
		return unverified(w.approximate)
	case w.unconfirmed != "":
		return unverified(w.unconfirmed)
	}
	return verdict
}

// doubts are the reasons not to trust a comparison of the function at hand.
type doubts struct {
	unmodelled, approximate, unconfirmed string
	isOld                                bool
	// repeatsKey says that an object literal has a key twice, whose members V8 defines in an order of its own.
	repeatsKey bool
}

// cannotModel says that no comparison is possible.
func (d *doubts) cannotModel(reason string) { keepFirst(&d.unmodelled, reason) }

// doubt says that agreement can be trusted, but a difference cannot.
func (d *doubts) doubt(reason string) { keepFirst(&d.approximate, reason) }

// cannotConfirm says that part of what is compared is not known.
func (d *doubts) cannotConfirm(reason string) { keepFirst(&d.unconfirmed, reason) }

// doubtIfOld is for the constructs that the oldest versions compile in other ways.
func (d *doubts) doubtIfOld() {
	if d.isOld {
		d.doubt("its V8 compiles some of its constructs in a way that the verifier does not model")
	}
}

func keepFirst(kept *string, reason string) {
	if *kept == "" {
		*kept = reason
	}
}

// cache is one worker's view of the program.
type cache struct {
	*shared
	names  map[*heap.Scope]map[string]slot
	other  decode.Code
	seenBy []int32 // by function: one more than the index of the function whose text was last seen to hold it
}

func (c *cache) slotNamed(scope *heap.Scope, name string) slot {
	const few = 16
	switch {
	case scope == nil || name == "":
		return slot{}
	case len(scope.Slots) <= few && scope.Cells == nil:
		for index := range scope.Slots {
			if scope.Slots[index].Name.Text == name {
				return slot{scope: scope, index: int32(index)}
			}
		}
		return slot{}
	case c.names[scope] == nil:
		names := make(map[string]slot, len(scope.Slots)+len(scope.Cells))
		for index := len(scope.Slots) - 1; index >= 0; index-- {
			names[scope.Slots[index].Name.Text] = slot{scope: scope, index: int32(index)}
		}
		for index, cell := range scope.Cells {
			names[cell.Name.Text] = slot{scope: scope, index: index, isCell: true}
		}
		put(&c.names, scope, names)
	}
	return c.names[scope][name]
}

// isEmptyInitializer reports whether a function is a class's initializer that only returns.
func (c *cache) isEmptyInitializer(function int) bool {
	if function < 0 || c.infos[function].Form != heap.MemberInitializer && c.infos[function].Form != heap.StaticInitializer {
		return false
	}
	const loadAndReturn = 2
	c.heap.Cache.Disassemble(function, &c.other)
	return len(c.other.Instructions) == loadAndReturn
}
