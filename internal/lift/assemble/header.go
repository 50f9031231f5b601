package assemble

import (
	"fmt"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// header says what in the text is unknown or inferred.
func (as *assembler) header(order []int) (comments []*node) {
	for _, index := range order {
		for _, ref := range as.Results[index].Doubtful {
			as.Doubtful.Store(ref, true)
		}
	}
	unknown, inferred := 0, 0
	for ref := range as.Doubtful.Range {
		if as.Heap.Constant(ref.(decode.Value)).Kind == heap.Unknown {
			unknown++
		} else if !as.Cache.ReadOnly(ref.(decode.Value)).ByUser {
			inferred++
		}
	}
	add := func(when bool, format string, args ...any) {
		if when {
			comments = append(comments, as.Comment(fmt.Sprintf(format, args...)))
		}
	}
	add(unknown > 0, "Built-in names that are not known: %d. Each is written __unknown_…, so this text does not run as\n"+
		"the cache does. To name them, decompile with --runtime and the app's folder or its Node executable.", unknown)
	add(inferred > 0, "Built-in names that are inferred from other builds, and were not read from this one: %d.\n"+
		"To be certain of them, decompile with --runtime and the app's folder or its Node executable.", inferred)
	program := as.Cache.Program()
	add(program.Opcodes == decode.Inferred, "The instructions of this V8 are inferred from those of %s, which fit all functions.", program.Profile)
	add(program.Opcodes == decode.Known && program.RuntimeNames == decode.Inferred, "The names of this V8's runtime functions are inferred from those of a similar build.")
	add(len(as.givenUp) > 0, "Functions that are not decompiled, and only throw: %d.", len(as.givenUp))
	add(as.strayPrivateNames > 0, "Private names whose declarations could not be read, and were made up for: %d.", as.strayPrivateNames)
	lost := 0
	for index, f := range as.result.Functions {
		if f == nil && as.Cache.Functions[index].Parent < 0 {
			lost++
		}
	}
	add(lost > 0, "Functions of the cache that nothing here creates, and that are left out: %d.", lost)
	return comments
}
