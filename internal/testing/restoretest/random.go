package restoretest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// ErrNoTrial says that restoring was not put to the test: a tool refused the program or broke its syntax, or
// the decompiled text is not right in the first place.
var ErrNoTrial = errors.New("not tried")

// Unguarded is an obfuscator whose output can be run with a prelude that hides the text of functions.
func Unguarded(release int, preset string, seed int) builders.Step {
	return builders.Obfuscator(release, preset, seed).With(builders.Options{
		"selfDefending": false, "debugProtection": false, "disableConsoleOutput": false,
	})
}

var loggedName = regexp.MustCompile(`function '[^']*'/`)

func logOf(node *roundtrip.Node, source string, hasNames bool) ([]string, error) {
	log, err := node.Run(roundtrip.Request{Source: source, Form: roundtrip.CommonJS})
	for index := 0; index < len(log) && !hasNames; index++ {
		log[index] = loggedName.ReplaceAllString(log[index], "function /")
	}
	return append(log, "the end"), err
}

// Behaves builds a random program, restores it and runs it. Tools change what some programs do, so the log may be
// the source's or the build's. The names of functions count only if there is no tool.
func Behaves(node *roundtrip.Node, source string, chain ...builders.Step) error {
	hasNames := len(chain) == 0
	built, err := builders.Build(source, chain...)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoTrial, err)
	}
	want, err := logOf(node, built, hasNames)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoTrial, err)
	}
	decompiled, err := node.Through(built, roundtrip.CommonJS)
	if err == nil {
		err = decompiled.GivenUp()
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoTrial, err)
	}
	restored, err := restoreChecked(decompiled.Program)
	if err != nil {
		return err
	}
	got, err := logOf(node, restored.Text, hasNames)
	if err != nil || slices.Equal(got, want) {
		return err
	}
	if original, _ := logOf(node, source, hasNames); slices.Equal(got, original) {
		return nil
	}
	if lifted, _ := logOf(node, decompiled.Text, hasNames); !slices.Equal(lifted, want) {
		return fmt.Errorf("%w: the decompiled text behaves differently", ErrNoTrial)
	}
	line := 0
	for line < min(len(got), len(want))-1 && got[line] == want[line] {
		line++
	}
	return fmt.Errorf("it behaves differently\nline %d of the log is %.300s\ninstead of %.300s\n// ---- restored ----\n%s\n// ---- decompiled ----\n%s",
		line+1, got[line], want[line], restored.Text, decompiled.Text)
}
