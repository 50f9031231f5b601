package listing

import (
	"fmt"
	"slices"
	"sort"

	"github.com/jscls/jscls/decode"
)

// The code view begins with a note on its tables, a link to the stream view and a
// blank line. Each function then has its declaration, its instructions, any bytes
// that are no instructions, any problem, its switch cases, its handlers and a blank line.
const (
	firstFunctionLine = 3
	bytesPerRow       = 16
)

// codeRows counts the lines of each part of a function after its declaration.
type codeRows struct{ instructions, bytes, problems, cases, handlers int }

func (l *Listing) rowsOf(function int) codeRows {
	size := l.Cache.CodeSize(function)
	rows := codeRows{int(size.Instructions), (int(size.Undecoded) + bytesPerRow - 1) / bytesPerRow, 0, int(size.Cases), int(size.Handlers)}
	if size.HasProblem {
		rows.problems = 1
	}
	return rows
}

func (l *Listing) numberFunctions() []int32 {
	lines := make([]int32, len(l.Cache.Functions)+1)
	lines[0] = firstFunctionLine
	for i := range l.Cache.Functions {
		rows := l.rowsOf(i)
		lines[i+1] = lines[i] + int32(2+rows.instructions+rows.bytes+rows.problems+rows.cases+rows.handlers)
	}
	return lines
}

// FunctionLine returns the line that declares a function. Its instructions follow,
// one to a line. For the number of functions, it is the line after the last.
func (l *Listing) FunctionLine(function int) int { return int(l.functionLines()[function]) }

// FunctionOnLine returns the function that a line of the code view belongs to, or -1.
func (l *Listing) FunctionOnLine(line int) int {
	lines := l.functionLines()[:len(l.Cache.Functions)]
	return sort.Search(len(lines), func(i int) bool { return int(lines[i]) > line }) - 1
}

// plainRoom bounds the plain view. Only a forged cache, which uses one huge value over
// and over, comes near it.
func (l *Listing) plainRoom() int { return 1<<20 + 64*len(l.Cache.Data) }

func (l *Listing) measurePlain() (fits bool) {
	r, room := l.Renderer(), l.plainRoom()
	r.view = PlainView
	for n, end := firstFunctionLine, l.FunctionLine(len(l.Cache.Functions)); n < end && room > 0; n++ {
		r.line.Reset()
		r.wholeUpTo = room
		r.functionsLine(n)
		room -= len(r.line.Text)
	}
	return room > 0
}

func (r *Renderer) codeLine(n int) {
	if n < firstFunctionLine {
		r.codeHeading(n)
		return
	}
	if r.view == PlainView && r.plainIsWhole() {
		r.wholeUpTo = r.plainRoom()
	}
	r.functionsLine(n)
	r.wholeUpTo = 0
}

func (r *Renderer) functionsLine(n int) {
	if n < r.lines[0] || n >= r.lines[1] {
		r.linesOf = r.FunctionOnLine(n)
		r.lines = [...]int{r.FunctionLine(r.linesOf), r.FunctionLine(r.linesOf + 1)}
	}
	function := r.linesOf
	code, row := r.Code(function), n-r.lines[0]-1
	if row < 0 {
		r.declaration(function)
		return
	}
	if row < len(code.Instructions) {
		r.instructionLine(row)
		return
	}
	rows := r.rowsOf(function)
	row -= rows.instructions
	for _, part := range []struct {
		rows   int
		render func(row int)
	}{{rows.bytes, r.bytesLine}, {rows.problems, r.problemLine}, {rows.cases, r.caseLine}, {rows.handlers, r.handlerLine}} {
		if row < part.rows {
			part.render(row)
			return
		}
		row -= part.rows
	}
}

func (r *Renderer) codeHeading(n int) {
	switch program := r.c.Program(); {
	case r.view == PlainView && n == 0 && !r.plainIsWhole():
		r.line.Put(Doubtful, Subject{}, "; long values are cut short, and may hide a difference: whole, they would take over 64 times the cache")
	case r.view == PlainView:
	case n == 1:
		r.viewLinks(toStream, toJavaScript)
	case n == 0 && program.Opcodes == decode.Inferred:
		r.line.Put(Doubtful, Subject{}, "; every opcode here is inferred: this V8's own are not known, and those of "+program.Profile+" pass all checks")
	case n == 0 && program.Opcodes == decode.Unknown:
		r.line.Put(Doubtful, Subject{}, "; this V8's opcodes are unknown")
	case n == 0:
		r.line.Put(Comment, Subject{}, fmt.Sprintf("; %d functions, %d instructions", len(r.c.Functions), program.Instructions))
	}
}

// parametersShown keeps a declaration short whatever count the file claims.
const parametersShown = 16

func (r *Renderer) declaration(function int) {
	l, f := &r.line, &r.c.Functions[function]
	subject := Subject{Kind: AboutFunction, A: int32(function)}
	l.Put(Keyword, subject, "function")
	l.Plain(" ")
	r.functionName(function, subject)
	l.Plain("(")
	for i := range min(f.Parameters, parametersShown) {
		if i > 0 {
			l.Plain(", ")
		}
		l.numbered(Parameter, subject, "a", int64(i), "")
	}
	if f.Parameters > parametersShown {
		l.numbered(Comment, subject, ", … ", int64(f.Parameters-parametersShown), " more")
	}
	l.Plain(")  ")
	r.objectNumber(decode.ObjectValue(int(f.Object)))
	separator := func() { l.Plain(", ") }
	if r.view == PlainView {
		l.Plain(" ")
	} else {
		separator()
	}
	if kind := r.c.FunctionKind(f); kind != "" {
		l.Put(Type, subject, kind)
		separator()
	}
	if r.Heap.IsStrict(function) {
		l.Put(Type, subject, "strict")
		separator()
	}
	switch start := len(l.Text); {
	case f.IsLazy:
		l.Put(Doubtful, subject, "never compiled")
	case f.Bytecode < 0:
		l.Put(Doubtful, subject, "no bytecode")
	default:
		l.count(r.code.Registers, "register")
		l.mark(start, Comment, subject)
	}
	if f.Start >= 0 && r.view != PlainView {
		separator()
		start := len(l.Text)
		l.Plain("source ")
		l.integer(int64(f.Start))
		l.Plain("–")
		l.integer(int64(f.End))
		l.mark(start, Comment, Subject{Kind: AboutSource, A: int32(function), B: -1})
	}
	if f.Parent >= 0 {
		parent := decode.ObjectValue(int(r.c.Functions[f.Parent].Object))
		separator()
		if f.ParentInferred {
			l.Put(Comment, Subject{}, "somewhere inside")
		} else {
			l.Put(Comment, Subject{}, "created in")
		}
		l.Plain(" ")
		r.functionName(int(f.Parent), ValueSubject(parent))
		if r.objectNumber(parent); f.ParentInferred {
			r.certainty(decode.Inferred, subject)
		}
	}
}

// The columns of an instruction's line.
const (
	labelWidth   = 6
	offsetWidth  = 6
	commentAfter = 44 // from the start of the instruction
)

// labelAt searches only when the lines do not come in order.
func (r *Renderer) labelAt(offset int32) (label int, isTarget bool) {
	labels, next := r.code.Labels, r.nextLabel
	if next > len(labels) || next > 0 && labels[next-1] >= offset || next < len(labels) && labels[next] < offset {
		r.nextLabel, _ = slices.BinarySearch(labels, offset)
	}
	return r.nextLabel, r.nextLabel < len(labels) && labels[r.nextLabel] == offset
}

func (r *Renderer) codeMargin(offset int, bytes []byte, subject Subject) {
	l := &r.line
	if label, isTarget := r.labelAt(int32(offset)); isTarget {
		l.numbered(Label, Subject{Kind: AboutLabel, A: int32(r.function), B: int32(offset)}, "L", int64(label+1), ":")
	}
	if r.view == PlainView {
		l.Plain(" ")
		l.padTo(labelWidth + 1)
		return
	}
	digits := 1
	for rest := offset; rest >= 10; rest /= 10 {
		digits++
	}
	l.padTo(max(labelWidth+offsetWidth-digits, len(l.Text)+1))
	l.numbered(Number, Subject{Kind: AboutSource, A: subject.A, B: subject.B}, "", int64(offset), "")
	l.Plain("  ")
	l.bytesColumn(bytes, subject)
}

func (r *Renderer) label(target int32) {
	label, found := slices.BinarySearch(r.code.Labels, target)
	if !found {
		r.line.numbered(Doubtful, Subject{}, "offset ", int64(target), "")
		return
	}
	r.line.numbered(Label, Subject{Kind: AboutLabel, A: int32(r.function), B: target}, "L", int64(label+1), "")
}

func (r *Renderer) bytesLine(row int) {
	l, start := &r.line, r.code.Decoded+row*bytesPerRow
	l.padTo(labelWidth)
	l.numbered(Number, Subject{}, "", int64(start), "")
	l.Plain("  ")
	from := len(l.Text)
	l.hex(r.code.Bytes[start:min(start+bytesPerRow, len(r.code.Bytes))], true)
	l.mark(from, Doubtful, Subject{Kind: AboutBytecode, A: int32(r.function)})
}

func (r *Renderer) problemLine(int) {
	r.line.padTo(labelWidth)
	r.line.Put(Doubtful, Subject{}, fmt.Sprintf("; damaged at %d: %s", r.code.ProblemAt, r.code.Problem))
}

func (r *Renderer) caseLine(row int) {
	l, entry := &r.line, r.code.Cases[row]
	l.padTo(labelWidth)
	if r.view != PlainView {
		l.numbered(Comment, Subject{}, "switch at ", int64(entry.Switch), ":")
		l.Plain(" ")
	}
	l.Put(Keyword, Subject{}, "case")
	l.Plain(" ")
	r.switchCase(entry)
}

func (r *Renderer) switchCase(entry decode.Case) {
	r.line.numbered(Number, Subject{}, "", int64(entry.Value), "")
	r.line.Plain(" → ")
	r.label(entry.Target)
}

func (r *Renderer) handlerLine(row int) {
	l, h := &r.line, r.code.Handlers[row]
	l.padTo(labelWidth)
	l.Put(Keyword, Subject{}, "try")
	if r.view != PlainView {
		l.Plain(" ")
		l.Put(Number, Subject{}, fmt.Sprintf("%d–%d", h.Start, h.End))
	}
	l.Plain(" ")
	subject := Subject{Kind: AboutHandler, A: int32(r.function), B: int32(row)}
	if r.IsFinally(r.function, row) {
		l.Put(Keyword, subject, "finally")
	} else {
		l.Put(Keyword, subject, "catch")
	}
	l.Plain(" → ")
	r.label(h.Target)
	l.Plain("   ")
	l.Put(Comment, subject, fmt.Sprintf("; context in r%d, prediction %d", h.Context, h.Prediction))
}
