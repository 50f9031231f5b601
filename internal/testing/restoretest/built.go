package restoretest

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/check"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/restore/transform"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// Restored is a program that went through the whole pipeline.
type Restored struct {
	*program.Program
	Text string
}

// Through compiles CommonJS to a cache and restores that. Without a Node, it restores the text itself.
// It is an error if a function is given up, or if a transform breaks the tree.
func Through(node *roundtrip.Node, source string) (_ *Restored, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("it panics: %v\n%s", thrown, debug.Stack())
		}
	}()
	js, err := programOf(node, source)
	if err != nil {
		return nil, err
	}
	return restoreChecked(js)
}

func restoreChecked(js *program.Program) (*Restored, error) {
	var broken error
	after := func(step transform.Transform, tree *ast.Program) {
		if broken != nil {
			return
		}
		if err := check.Program(tree); err != nil {
			broken = fmt.Errorf("after %q: %w", step.Name, err)
		}
	}
	err := js.Restore(context.Background(), program.Options{Restore: restore.Options{After: after}})
	if err = errors.Join(err, broken); err != nil {
		return nil, err
	}
	return &Restored{js, string(printer.Print(js.Program))}, nil
}

func programOf(node *roundtrip.Node, source string) (*program.Program, error) {
	if node == nil {
		return program.Parse("", []byte(source))
	}
	result, err := node.Through(source, roundtrip.CommonJS)
	if err != nil {
		return nil, err
	}
	// A guard is marked for testing its own text, so marks do not count.
	if givenUp := result.Program.GivenUp; len(givenUp) > 0 {
		return nil, fmt.Errorf("%w: %s", roundtrip.ErrDeclared, givenUp[0].Failure)
	}
	return result.Program, nil
}
