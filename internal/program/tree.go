package program

import (
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// Split takes a restored bundle's modules out of it, and gives each file to write. What is left of the
// program is then the entry. The files share variables, so write has to print each before it returns.
func (p *Program) Split(places bundle.Places, write func(path string, file *ast.Program) error) error {
	files := p.Restored.Bundle.Split(p.Program, places)
	for _, file := range files {
		names.Assign(file.Program, names.Restored)
		if err := write(file.Path, file.Program); err != nil {
			return err
		}
	}
	if len(files) > 0 {
		p.Restored.Bundle = nil
		names.Assign(p.Program, names.Restored)
	}
	return nil
}

func sourceSizes(h *heap.Heap) []int32 {
	sizes := make([]int32, len(h.Cache.Functions))
	for index := range sizes {
		if f := &h.Cache.Functions[index]; f.Start >= 0 {
			sizes[index] = f.End - f.Start
		}
	}
	return sizes
}

// sourceSize is 0 where it is not known.
func (p *Program) sourceSize(function int) int {
	if uint(function) >= uint(len(p.sourceSizes)) {
		return 0
	}
	return int(p.sourceSizes[function])
}
