package program

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/names/lengths"
)

// placesIn says where each function of a cache and its instructions were in the source.
func placesIn(h *heap.Heap) []lengths.Places {
	all := make([]lengths.Places, len(h.Cache.Functions))
	parallel.Halves(len(all), func(first, end int) {
		var code decode.Code
		for index := first; index < end; index++ {
			h.Cache.Disassemble(index, &code)
			positions := code.SourcePositions()
			all[index] = lengths.Places{Start: h.Cache.Functions[index].Start, Positions: make([]lengths.Position, len(positions))}
			for at, p := range positions {
				all[index].Positions[at] = lengths.Position(p)
			}
		}
	})
	return all
}
