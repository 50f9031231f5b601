package program

import (
	"slices"
	"testing"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/verify"
)

func TestPlainerFormIsKeptOnlyWhereItIsVerified(t *testing.T) {
	const same, differs, unknown = verify.Verified, verify.Differs, verify.Unverified
	for _, c := range []struct {
		first, plain, want []verify.Status
		tries              int
	}{
		{[]verify.Status{same, unknown}, []verify.Status{differs, same}, []verify.Status{same, unknown}, 1},
		{[]verify.Status{same, differs}, []verify.Status{differs, same}, []verify.Status{same, same}, 2},
		{[]verify.Status{differs, differs}, []verify.Status{unknown, verify.Absent}, []verify.Status{differs, differs}, 2},
		{[]verify.Status{differs, differs}, []verify.Status{unknown, same}, []verify.Status{differs, same}, 3},
	} {
		tries := 0
		result, _ := mended(func(plain []int) (made verified, _ error) {
			tries++
			for index, status := range c.first {
				if slices.Contains(plain, index) {
					status = c.plain[index]
				}
				made.verdicts = append(made.verdicts, verify.Verdict{Status: status})
			}
			return made, nil
		})
		if !slices.EqualFunc(result.verdicts, c.want, func(v verify.Verdict, s verify.Status) bool { return v.Status == s }) || tries != c.tries {
			t.Errorf("%+v gives %v in %d tries", c, result.verdicts, tries)
		}
	}
}

func TestMarksAndVerdictsAgree(t *testing.T) {
	functions := []*ast.Function{{Index: 0}, {Index: 1}, {Index: 2, Warning: "it reads its text"}}
	v := verified{
		&lift.Program{Program: &ast.Program{Main: functions[0], Functions: functions}},
		verify.Verdicts{{Status: verify.Verified}, {Status: verify.Differs, Reason: "another call"}, {Status: verify.Verified}},
	}
	v.mark()
	if functions[0].Warning != "" || functions[1].Warning != "another call" || !slices.Equal(v.differing(), []int{1, 2}) {
		t.Errorf("the warnings are %q and %q, and the verdicts %v", functions[0].Warning, functions[1].Warning, v.verdicts)
	}
}
