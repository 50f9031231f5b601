package restoretest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// ErrNoVerdict is for a program that says nothing about restoring: a tool refuses it, the decompiler gives a function
// up, or the build behaves unlike the source and the restored text is partly like each.
var ErrNoVerdict = errors.New("no verdict")

// ChainOf goes through the transpilers, with each minifier and with none, as the seed grows.
func ChainOf(seed int) []builders.Step {
	return append([]builders.Step{Transpilers[seed%len(Transpilers)]}, Minifiers[seed/len(Transpilers)%len(Minifiers)]...)
}

// TryLowered builds, compiles and restores a script. It must then behave as the source or the build does.
func TryLowered(node *roundtrip.Node, source string, chain ...builders.Step) error {
	module := source
	if strings.HasPrefix(source, `"use strict"`) { // so that the tools leave the marks of a module too
		module += "\nexport const isBuilt = true;"
	}
	built, err := builders.Build(module, chain...)
	if err != nil {
		return fmt.Errorf("%w: it is not built", ErrNoVerdict)
	}
	if _, err := programOf(node, built); err != nil {
		return fmt.Errorf("%w: it is not decompiled", ErrNoVerdict)
	}
	restored, err := Through(node, built)
	if err != nil {
		return fmt.Errorf("%w\n// ---- built ----\n%s", err, built)
	}
	texts := "\n// ---- built ----\n" + built + "\n// ---- restored ----\n" + restored.Text
	for _, globals := range []string{"", tameGlobals} {
		with := func(text string) string { return globals + "(function () {" + text + "\n}).call(this);" }
		if err = BehavesAsOneOf(node, with(restored.Text), with(source), with(built)); err == nil {
			return nil
		}
		if BehavesAsOneOf(node, with(built), with(source)) == nil {
			return fmt.Errorf("%w%s", err, texts)
		}
	}
	return fmt.Errorf("%w: the build is unlike the source\n%w%s", ErrNoVerdict, err, texts)
}

// tameGlobals hide what the tools do not keep: the steps of an iterator, the order of a proxy's traps, and the
// names and lengths of functions.
const tameGlobals = `{
	const loud = log, quiet = (value) => (typeof value === "function" ? "function" : Array.isArray(value) ? value.map(quiet) : value);
	log = (...values) => (loud(...values.map(quiet)), values[values.length - 1]);
	each = (...values) => values;
	spy = { a: 1, b: null, c: { a: 2, method: log }, method: log, toString: () => "spy" };
}`
