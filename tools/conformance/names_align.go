package main

import (
	"fmt"
	"slices"
	"unicode/utf16"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// variablePair is a decompiled variable, and an identifier of the source's variable that it stands for.
type variablePair struct {
	decompiled *ast.Variable
	written    *ast.Node
}

// variableUses is a variable and how it is used, which says nothing of its name.
type variableUses struct {
	identifier *ast.Node
	variable   *ast.Variable
	uses       map[string]int
}

// alignVariables pairs functions by their place in the source, and their variables by order and use.
func alignVariables(result *roundtrip.Result, parsed *ast.Program) (pairs []variablePair) {
	ours, theirs := usesByFunction(result.Program.Main), usesByFunction(parsed.Main)
	starts := startsOf(parsed)
	shift := int32(0)
	if result.Program.Form == ast.CommonJS {
		shift = int32(len("(function (exports, require, module, __filename, __dirname) { "))
	}
	for index, f := range result.Program.Functions {
		if f == nil || f == result.Program.Main.Parent {
			continue
		}
		counterpart, start := parsed.Main, result.Heap.Cache.Functions[index].Start-shift
		for _, candidate := range parsed.Functions {
			if f != result.Program.Main && candidate.Body != nil && starts[candidate.Index] <= start {
				counterpart = candidate
			}
		}
		pairs = append(pairs, alignInOrder(ours[f], theirs[counterpart])...)
	}
	return pairs
}

// startsOf gives where each function begins, in UTF-16 units as V8 counts.
func startsOf(parsed *ast.Program) (starts []int32) {
	units, count := make([]int32, len(parsed.Source.Text)+1), int32(0)
	for offset, char := range parsed.Source.Text {
		units[offset], count = count, count+int32(utf16.RuneLen(char))
	}
	for _, start := range parsed.Source.Starts {
		starts = append(starts, units[start])
	}
	return starts
}

// usesByFunction lists each function's variables in the order in which they are first given a value or read.
func usesByFunction(main *ast.Function) map[*ast.Function][]variableUses {
	analysis, usages, seen := scope.Analyze(main), map[*ast.Function][]variableUses{}, map[*ast.Variable]bool{}
	for _, first := range analysis.UsesIn(analysis.Root) {
		b := analysis.Of(first.Variable())
		isHere := b.Scope != nil && first.Scope.Function == b.Scope.Function && first.Access&scope.Writes != 0
		if !isHere || seen[b.Variable] || b.Keyword == scope.LabelName {
			continue
		}
		u := variableUses{variable: b.Variable, uses: map[string]int{fmt.Sprint(b.Keyword == scope.Parameter): 2}}
		for use := range b.Uses() {
			if use.Node.Is(ast.Identifier) && u.identifier == nil {
				u.identifier = use.Node
			}
			u.uses[describeUse(use)]++
		}
		if seen[b.Variable] = true; u.identifier != nil {
			usages[b.Scope.Function] = append(usages[b.Scope.Function], u)
		}
	}
	return usages
}

func describeUse(u scope.Use) string {
	parent := u.Parent
	switch {
	case parent == nil:
		return "parameter"
	case parent.Target() == u.Node && parent.Value() != nil:
		value := parent.Value()
		return fmt.Sprint("set ", value.Kind, value.Key().Text(), value.Callee().Key().Text(), value.Arg(0).Text())
	}
	return fmt.Sprint(parent.Kind, slices.Index(parent.Parts(), u.Node), parent.Key().Text(), parent.Callee().Key().Text())
}

func overlap(a, b variableUses) float64 {
	shared, all := 0, 0
	for use, count := range a.uses {
		shared, all = shared+min(count, b.uses[use]), all+max(count-b.uses[use], 0)
	}
	for _, count := range b.uses {
		all += count
	}
	return float64(shared) / float64(all)
}

// alignInOrder finds the pairs, none crossing another, that are most alike in sum.
func alignInOrder(ours, theirs []variableUses) (pairs []variablePair) {
	const leastOverlap = 0.4
	best := make([][]float64, len(ours)+1)
	for i := range best {
		best[i] = make([]float64, len(theirs)+1)
	}
	for i, a := range slices.Backward(ours) {
		for j, b := range slices.Backward(theirs) {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+overlap(a, b)-leastOverlap)
		}
	}
	for i, j := 0, 0; i < len(ours) && j < len(theirs); {
		switch best[i][j] {
		case best[i+1][j+1] + overlap(ours[i], theirs[j]) - leastOverlap:
			pairs = append(pairs, variablePair{ours[i].variable, theirs[j].identifier})
			i, j = i+1, j+1
		case best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}
