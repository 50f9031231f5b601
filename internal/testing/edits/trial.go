package edits

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/testing/roundtrip"
	"github.com/jscls/jscls/internal/verify"
)

// Subject is a program whose functions are all verified, and what it logs.
type Subject struct {
	node    *roundtrip.Node
	request roundtrip.Request
	result  *roundtrip.Result
	log     []string
}

// timeout ends the loops that an edit has made endless, in milliseconds.
const timeout = 500

// NewSubject fails for a program on which an edit could not be told from what is there already.
func NewSubject(node *roundtrip.Node, request roundtrip.Request) (*Subject, error) {
	result, err := node.Through(request.Source, request.Form)
	if err != nil {
		return nil, err
	}
	if worst(result.Program.Verdicts) != verify.Verified || result.GivenUp() != nil {
		return nil, errors.New("not all of its functions are verified")
	}
	request.Source, request.Timeout = result.Text, timeout
	log, err := node.Run(request)
	return &Subject{node, request, result, log}, err
}

func worst(verdicts verify.Verdicts) verify.Status {
	for _, status := range []verify.Status{verify.Differs, verify.Unverified} {
		if verdicts.Count(status) > 0 {
			return status
		}
	}
	return verify.Verified
}

// Trial is an edit that changes what its program does.
type Trial struct {
	Kind string
	// Status is the worst of the verdicts on the edited tree: Differs if the edit is caught.
	Status verify.Status
	// Report shows an edit that is not caught.
	Report string
}

// Try makes a random edit. It returns nil if the text then does not parse, or logs what it did before.
func (s *Subject) Try(random *rand.Rand) *Trial {
	tree := s.result.Program.Program.Clone()
	kind, ok := One(tree, random)
	if !ok {
		return nil
	}
	edited := s.request
	edited.Source = string(printer.Print(tree))
	if _, err := s.node.Compile(edited.Source, edited.Form); err != nil {
		return nil
	}
	log, err := s.node.Run(edited)
	if err == nil && slices.Equal(log, s.log) {
		return nil
	}
	verdicts := verify.Program(context.Background(), s.result.Heap, tree)
	trial := &Trial{Kind: kind, Status: worst(verdicts)}
	if trial.Status != verify.Differs {
		const linesAround = 8
		change, _ := udiff.ToUnified("decompiled", "edited", s.result.Text, udiff.Strings(s.result.Text, edited.Source), linesAround)
		trial.Report = fmt.Sprintf("%s\n%s%s", change, firstDifference(s.log, log), doubts(verdicts))
	}
	return trial
}

func firstDifference(want, got []string) string {
	want, got = append(slices.Clip(want), "the end"), append(got, "the end")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("line %d of the log is %.200s\ninstead of %.200s\n", i+1, got[i], want[i])
		}
	}
	return ""
}

func doubts(verdicts verify.Verdicts) (text string) {
	for index, verdict := range verdicts {
		if verdict.Status == verify.Unverified {
			text += fmt.Sprintf("function %d is unverified: %s\n", index, verdict.Reason)
		}
	}
	return text
}
