package ir

import (
	"fmt"
	"io"
	"strings"
)

// Dump writes the instructions as text. privateOps names the operations that passes add.
func (f *Function) Dump(w io.Writer, privateOps []string) {
	for i := range f.Length {
		if in := &f.Values[i]; in.Op != Nop {
			_, _ = fmt.Fprintf(w, "%6d  v%d = %s\n", f.Code.Instructions[i].Offset, i, f.describe(in, privateOps))
		}
	}
}

func (f *Function) describe(in *Instruction, privateOps []string) string {
	words := []string{in.Op.String()}
	if in.Op >= FirstPrivateOp {
		words[0] = privateOps[in.Op-FirstPrivateOp]
	}
	if in.Not {
		words = append(words, "unless")
	}
	words = append(words, in.Mode.String(), in.Name)
	for _, arg := range in.Args {
		if arg < f.Length {
			words = append(words, fmt.Sprintf("v%d", arg))
		} else {
			words = append(words, fmt.Sprintf("v%d(%s)", arg, f.describe(&f.Values[arg], privateOps)))
		}
	}
	if in.Op != Phi && (in.A != 0 || in.B != 0 || in.Op == Constant) {
		words = append(words, fmt.Sprintf("#%d #%d", in.A, in.B))
	}
	if in.Target != None {
		words = append(words, fmt.Sprintf("@v%d", in.Target))
	}
	if in.Dest != NoRegister && in.Dest != f.Accumulator() {
		words = append(words, fmt.Sprintf("in r%d", in.Dest))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
