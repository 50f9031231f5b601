package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func (s *session) tryFile(path string) {
	request := roundtrip.Request{Source: read(path), File: must(filepath.Abs(path)), Form: roundtrip.FormOf(path)}
	result, err := s.Through(request.Source, request.Form)
	if err != nil {
		s.target(false, "%v", err)
		return
	}
	fmt.Print(result.Text)
	if err := s.Compare(request, result); err != nil {
		s.target(false, "%v", err)
		return
	}
	functions, mismatches := must2(s.recompile(result))
	for _, mismatch := range mismatches[:min(len(mismatches), *top)] {
		fmt.Print(difference(result, mismatch))
	}
	s.target(true, "behaves the same; %d of %d functions recompile to the same instructions", functions-len(mismatches), functions)
}

func must2[A, B any](a A, b B, err error) (A, B) { return must(a, err), b }

func difference(result *roundtrip.Result, m roundtrip.Mismatch) string {
	lines := func(list []string) string { return strings.Join(list, "\n") + "\n" }
	name := fmt.Sprintf("function %d %q", m.Function, result.Heap.Function(m.Function).Name.Text)
	return udiff.Unified(name, "recompiled", lines(m.Want), lines(m.Got))
}
