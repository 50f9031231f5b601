// Command profile reads the tables of one real V8 build and writes them to
// versions/data/profiles.
//
//	go run ./tools/profile [-source NAME] EXECUTABLE [ARGUMENT...]
//
// It starts the program, reads the tables from the file that holds V8, with or
// without symbols, and reads the roots' values from the live heap. It needs
// Linux on x86-64. See docs/adding-a-version.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/jscls/jscls/versions"
)

func main() {
	dir := flag.String("dir", "versions/data/profiles", "the folder of profiles")
	source := flag.String("source", "", "the build's name, where its --version does not give it")
	like := flag.String("like", "", "take what the build does not name from this `profile`, not from the neighbours")
	kinds := flag.String("kinds", "", "take the function kinds from this `header` of V8's source")
	from := flag.String("derive", "", "read no build: copy this `profile`, without the roots and runtime functions named as arguments")
	minor := flag.String("as", "", "with -derive, the V8 `minor` that the copy is for")
	adopted := flag.String("adopt", "", "with -derive, a `profile` and those of its runtime functions to add, with commas")
	roots := flag.String("roots", "", "with -derive and -between, take the read-only roots from this `snapshot` of the real build")
	between := flag.String("between", "", "the two `profiles`, with a comma, whose names those roots get")
	replaced := flag.String("replace", "", "write the result in place of this `profile`")
	printed := flag.String("print", "", "print this `profile` whole, and change nothing")
	flag.Parse()
	var p *versions.Profile
	var err error
	switch {
	case *printed != "":
		if p, err = readProfile(*dir, *printed); err == nil {
			fmt.Print(formatHead(p), formatTables(p))
			return
		}
	case *from != "":
		if p, err = derive(*dir, *from, *minor, flag.Args()); err == nil && *adopted != "" {
			err = adopt(*dir, p, strings.Split(*adopted, ","))
		}
		if err == nil && *roots != "" {
			older, newer, _ := strings.Cut(*between, ",")
			a, errA := readProfile(*dir, older)
			b, errB := readProfile(*dir, newer)
			if err = errors.Join(errA, errB); err == nil {
				err = takeRoots(p, *roots, [2]*versions.Profile{a, b})
			}
		}
	case flag.NArg() > 0:
		p, err = readBuild(flag.Arg(0), flag.Args()[1:], *source)
	default:
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/profile [FLAG...] EXECUTABLE [ARGUMENT...]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err == nil && *kinds != "" {
		p.FunctionKinds, err = readFunctionKindEnum(*kinds)
	}
	if err == nil {
		err = borrowMissing(*dir, p, *like)
	}
	if err == nil {
		err = store(*dir, p, *replaced)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "profile:", err)
		os.Exit(1)
	}
	fmt.Printf("%s: %s, V8 %s: %d roots, %d opcodes, %d runtime functions, %d intrinsics, %d context slots, %d function kinds\n",
		p.Name, p.Source, p.Version, len(p.Roots), len(p.Opcodes), len(p.Runtime), len(p.Intrinsics), len(p.ContextSlots), len(p.FunctionKinds))
}

func readBuild(executable string, args []string, source string) (*versions.Profile, error) {
	r, err := startRuntime(executable, args, source)
	if err != nil {
		return nil, err
	}
	defer r.stop()
	path, err := r.findV8()
	if err != nil {
		return nil, err
	}
	m, err := openImage(path)
	if err != nil {
		return nil, err
	}
	p, err := readTables(m)
	if err != nil {
		return nil, err
	}
	if p.Roots == nil {
		return nil, errors.New("found no root names")
	}
	err = r.withHeap(func(h *heap) bool { return h.fitsNames(p.Roots) }, func(h *heap) error {
		p.Compressed = h.slotSize == 4
		return h.fillRoots(p.Roots)
	})
	if strings.HasPrefix(r.source, "workerd") {
		drop(p, workerdOnly)
	}
	p.Source = r.source
	p.Builds = []versions.Build{{Source: r.source, Version: p.Version, Magic: r.magic()}}
	return p, err
}
