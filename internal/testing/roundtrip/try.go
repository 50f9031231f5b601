package roundtrip

import (
	"cmp"
	"fmt"
	"regexp"
)

// Random gives the random program of a seed, in the language that this Node has.
func (n *Node) Random(seed int) *Piece {
	compiles := func(source string) bool {
		_, err := n.Compile(source, Script)
		return err == nil
	}
	n.askedForUsing.Do(func() { n.hasUsing = compiles("{ using a = null; }") })
	return RandomProgram(seed, n.hasUsing, compiles)
}

// Try returns an error, with the decompiled text, if a script does not come back right.
func (n *Node) Try(source string) error {
	result, err := n.Through(source, Script)
	if err != nil {
		return err
	}
	if err := n.Compare(Request{Source: source, Form: Script}, result); err != nil {
		return fmt.Errorf("%w\n// ---- decompiled ----\n%s", err, result.Text)
	}
	return nil
}

var particulars = regexp.MustCompile(`(?s)\d+|\n.*`)

// Shrunken makes a program smaller while it fails in the same way, and returns that failure with the source.
func (n *Node) Shrunken(program *Piece, failure error) error {
	kind := func(err error) string { return fmt.Sprintf("%.50s", particulars.ReplaceAllString(err.Error(), "")) }
	program.Shrink(func(source string) bool {
		err := n.Try(source)
		return err != nil && kind(err) == kind(failure)
	})
	return fmt.Errorf("%w\n// ---- source ----\n%s", cmp.Or(n.Try(program.String()), failure), program)
}
