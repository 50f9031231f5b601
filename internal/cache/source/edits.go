package source

import (
	"strings"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"
)

var plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// TraceBack returns the place in the file that a place in an edited copy of it comes from. One
// in new text gives the place where that was put in.
func (f *File) TraceBack(edited string, place Position) Position {
	saved := plainLineEnds.Replace(f.text)
	edited = plainLineEnds.Replace(strings.TrimPrefix(edited, byteOrderMark))
	at := byteAt(edited, place)
	// Lines first, since characters alone find likenesses all over a file.
	at, edit, inside := across(udiff.Lines(edited, saved), at)
	if edit != nil {
		within, _, _ := across(udiff.Strings(edited[edit.Start:edit.End], edit.New), inside)
		at += within
	}
	before := saved[:min(at, len(saved))]
	return Position{strings.Count(before, "\n"), utf16Length(before[strings.LastIndexByte(before, '\n')+1:])}
}

// across carries an offset through edits. If one replaces the byte there, it gives where that edit
// starts afterwards, the edit together with those that touch it, and how far inside it the byte lay.
func across(edits []udiff.Edit, at int) (after int, edit *udiff.Edit, inside int) {
	shift := 0
	for i := 0; i < len(edits) && edits[i].Start <= at; i++ {
		e := edits[i]
		for ; i+1 < len(edits) && edits[i+1].Start == e.End; i++ {
			e.End, e.New = edits[i+1].End, e.New+edits[i+1].New
		}
		if at < e.End {
			return e.Start + shift, &e, at - e.Start
		}
		shift += len(e.New) - (e.End - e.Start)
	}
	return at + shift, nil, 0
}

func byteAt(text string, place Position) (at int) {
	for range place.Line {
		end := strings.IndexByte(text[at:], '\n')
		if end < 0 {
			break
		}
		at += end + 1
	}
	column := 0
	for i, char := range text[at:] {
		if column >= place.Column || char == '\n' {
			return at + i
		}
		column += utf16.RuneLen(char)
	}
	return len(text)
}
