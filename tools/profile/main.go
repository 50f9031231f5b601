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

	"github.com/jscls/jscls/versions"
)

func main() {
	dir := flag.String("dir", "versions/data/profiles", "the folder of profiles")
	source := flag.String("source", "", "the build's name, where its --version does not give it")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/profile [-source NAME] EXECUTABLE [ARGUMENT...]")
		os.Exit(2)
	}
	p, err := readBuild(flag.Arg(0), flag.Args()[1:], *source)
	if err == nil {
		err = store(*dir, p)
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
	p.Source = r.source
	p.Builds = []versions.Build{{Source: r.source, Version: p.Version, Magic: r.magic()}}
	return p, err
}
