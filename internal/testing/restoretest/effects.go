package restoretest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// effectMark is in each effect, and in no other code.
const effectMark = "planted"

var effects = []string{
	`fetch("https://planted.example/")`,
	`globalThis.planted = 1`,
	`process.env.planted`,
	`planted()`,
	`delete Object.planted`,
	`Array.prototype.planted = Array`,
	`new Function("planted")()`,
	`parseInt.planted++`,
}

// WithEffect returns a source with one effect at a random place in one of its functions: as a statement, or before
// an expression. The result is never run.
func WithEffect(source string, seed int) (string, error) {
	program, err := parse.File("", []byte(source))
	if err != nil {
		return "", err
	}
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	parsed, err := parse.Text(effects[random.IntN(len(effects))], ast.Script)
	if err != nil {
		return "", err
	}
	effect := parsed.Main.Body.First().Value()
	var blocks []*ast.Node
	var values []**ast.Node
	program.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch {
		case at.In == program.Main:
		case n.Is(ast.Block) && at.Part != ast.InitPart:
			blocks = append(blocks, n)
		case n.Is(ast.Binary), n.Is(ast.If), n.Is(ast.Conditional):
			values = append(values, n.FirstRef())
		case n.Is(ast.Call) && n.Arg(0) != nil && !n.Arg(0).Is(ast.Spread):
			values = append(values, &n.Args()[0])
		case (n.Is(ast.Return) || n.Is(ast.Assign) || n.Is(ast.Declare)) && n.Value() != nil:
			values = append(values, n.Ref(ast.ValuePart))
		}
		return n
	})
	if at := random.IntN(len(blocks) + len(values)); at < len(blocks) {
		list := blocks[at].Statements()
		blocks[at].SetStatements(slices.Insert(list, random.IntN(len(list)+1), ast.NewStatement(effect)))
	} else {
		value := values[at-len(blocks)]
		*value = ast.Make(ast.Sequence, effect, *value)
	}
	return string(printer.Print(program)), nil
}

// KeepsEffect adds an effect to a source that has no dead code, and restores that. It is an error if the effect is gone.
func KeepsEffect(node *roundtrip.Node, source string, seed int) error {
	edited, err := WithEffect(source, seed)
	if err != nil {
		return err
	}
	decompiled, err := node.Through(edited, roundtrip.CommonJS)
	if err != nil {
		return err
	}
	if !strings.Contains(decompiled.Text, effectMark) {
		return fmt.Errorf("%w: V8 left the effect out as unreachable", ErrNoTrial)
	}
	restored, err := restoreChecked(decompiled.Program)
	if err == nil && !strings.Contains(restored.Text, effectMark) {
		err = fmt.Errorf("the effect is gone\n%s\n// ---- decompiled ----\n%s", restored.Text, decompiled.Text)
	}
	return err
}

// WithoutDeadCode is the high preset with each encoding, in which all code can be reached.
func WithoutDeadCode(release, seed int) builders.Step {
	return builders.Obfuscator(release, "high-obfuscation", seed).With(builders.Options{
		"deadCodeInjection": false, "stringArrayEncoding": []string{"none", "base64", "rc4"}, "stringArrayWrappersCount": 1,
	})
}

// IsFailure reports whether a trial took place and failed.
func IsFailure(err error) bool { return err != nil && !errors.Is(err, ErrNoTrial) }
