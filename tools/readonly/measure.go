package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/readonly"
	"github.com/jscls/jscls/internal/cache/readonly/shift"
	"github.com/jscls/jscls/internal/cache/readonly/table"
)

// compile writes a cache to stdout as bytenode makes it.
const compile = `
v8.setFlagsFromString("--no-lazy");
const source = require("module").wrap(fs.readFileSync(process.argv[1], "utf8"));
process.stdout.write(new vm.Script(source).createCachedData());`

func measureCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "measure PROGRAM NODE...",
		Short: "Compile a large program and the small test programs with each Node, and count right and wrong names",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			small, err := filepath.Glob("testdata/programs/*.js")
			if err != nil || len(small) == 0 {
				return errors.New("no programs in testdata/programs")
			}
			fmt.Println("| Build | Program | References (distinct) | Runtime | No runtime | From | No table of this heap | Wrong |")
			fmt.Println("|---|---|---|---|---|---|---|---|")
			wrong := 0
			for _, build := range args[1:] {
				node, err := install(build)
				if err != nil {
					return err
				}
				for i, programs := range [][]string{args[:1], small} {
					var t tally
					for _, program := range programs {
						if err := t.measure(node, program); err != nil {
							return fmt.Errorf("%s, %s: %w", build, program, err)
						}
					}
					fmt.Printf("| %s | %s | %d (%d) | %s | %s | %s | %s | %d |\n", labelOf(build), []string{"large", "small"}[i],
						t.all.uses, t.all.distinct, t.runtime.of(t.all), t.alone.of(t.all), t.from, t.inferred.of(t.all), t.wrong)
					wrong += t.wrong
				}
			}
			if wrong > 0 {
				return fmt.Errorf("%d wrong names", wrong)
			}
			return nil
		},
	}
}

type count struct{ uses, distinct int }

func (c count) of(all count) string {
	if all.uses == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f%% (%d)", float64(1000*c.uses/all.uses)/10, c.distinct)
}

type tally struct {
	all, runtime, alone, inferred count
	wrong                         int
	from                          string
}

func (t *tally) measure(node, program string) error {
	run := exec.Command(node, "-e", compile, program)
	run.Stderr = os.Stderr
	data, err := run.Output()
	if err != nil {
		return err
	}
	c, err := decode.Decode(context.Background(), data)
	if err != nil {
		return err
	}
	q := readonly.QueryFor(c)
	alone, err := readonly.Resolve(q)
	if err != nil {
		return err
	}
	q.Runtime = node
	truth, err := readonly.Resolve(q)
	if err != nil {
		return err
	}
	if err := verify(node, q.Refs, truth); err != nil {
		return err
	}
	inferred := inferFromOtherHeaps(q, truth)
	uses := make([]int, len(q.Refs))
	for i, tag := range c.Tags {
		if c.TagKind(i) == decode.ReadOnlyHeapRef {
			uses[tag.Value().N]++
		}
	}
	for i, ref := range q.Refs {
		right, known := truth.Lookup(ref)
		score := func(c *count, named bool, text string) {
			if named && text == right.Text {
				c.uses, c.distinct = c.uses+uses[i], c.distinct+1
			} else if named {
				t.wrong++
			}
		}
		score(&t.all, true, right.Text)
		score(&t.runtime, known, right.Text)
		o, named := alone.Lookup(ref)
		score(&t.alone, named, o.Text)
		if named {
			t.from = map[bool]string{true: "inference", false: "table"}[o.Inferred]
		}
		e, named := inferred[table.At(ref.Page, ref.Offset)]
		score(&t.inferred, named, e.Text)
	}
	return nil
}

// verify asks the running V8 where each string lies that its snapshot names.
func verify(node string, refs []readonly.Ref, names *readonly.Names) error {
	if names.Mismatch {
		return errors.New(names.Hint)
	}
	var texts []string
	for _, ref := range refs {
		o, _ := names.Lookup(ref)
		texts = append(texts, o.Text)
	}
	offsets, err := probe(node, texts, true)
	if err != nil {
		return err
	}
	for i, ref := range refs {
		if o, _ := names.Lookup(ref); o.IsString && offsets[texts[i]] != ref.Offset {
			return fmt.Errorf("the snapshot has %q at %d, but V8 has it at %d", o.Text, ref.Offset, offsets[texts[i]])
		}
	}
	return nil
}

// inferFromOtherHeaps is the hard case: it leaves out every table that has the
// cache's names at the cache's offsets.
func inferFromOtherHeaps(q readonly.Query, truth *readonly.Names) map[table.Address]table.Entry {
	layouts := slices.DeleteFunc(table.Load(q.Family()).BareLayouts(), func(l table.Layout) bool {
		return !slices.ContainsFunc(q.Refs, func(ref readonly.Ref) bool {
			e, _ := l.Find(table.At(ref.Page, ref.Offset))
			o, _ := truth.Lookup(ref)
			return e.Text != o.Text
		})
	})
	var refs []table.Address
	for _, ref := range q.Refs {
		refs = append(refs, table.At(ref.Page, ref.Offset))
	}
	slices.Sort(refs)
	return shift.Infer(layouts, refs, q.SlotSize)
}
