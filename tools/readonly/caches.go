package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/readonly"
	"github.com/jscls/jscls/internal/cache/readonly/table"
)

func cachesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "caches FOLDER",
		Short: "Count the named references of the Electron caches in a folder, each alone and without a runtime",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			s := survey{rows: map[string]*row{}, seen: map[[sha256.Size]byte]bool{}}
			if err := filepath.WalkDir(args[0], s.visit); err != nil {
				return err
			}
			return s.print()
		},
	}
}

type survey struct {
	rows map[string]*row // by family
	seen map[[sha256.Size]byte]bool
}

// A row counts distinct references. The last four are of the caches that have a
// table, which is then the truth.
type row struct {
	milestone                                  int
	caches, refs, named                        int
	known, withoutHeap, withoutPlatform, wrong int
}

func (r *row) add(o *row) {
	r.caches, r.refs, r.named, r.known = r.caches+o.caches, r.refs+o.refs, r.named+o.named, r.known+o.known
	r.withoutHeap, r.withoutPlatform, r.wrong = r.withoutHeap+o.withoutHeap, r.withoutPlatform+o.withoutPlatform, r.wrong+o.wrong
}

func (s survey) visit(path string, _ fs.DirEntry, err error) error {
	if err != nil || !strings.HasSuffix(path, "jsc") {
		return err
	}
	data, err := os.ReadFile(path)
	if sum := sha256.Sum256(data); err != nil || s.seen[sum] {
		return err
	}
	s.seen[sha256.Sum256(data)] = true
	c, err := decode.Decode(context.Background(), data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if q := readonly.QueryFor(c); q.SlotSize == 4 && len(q.Refs) > 0 {
		if s.rows[q.Family()] == nil {
			s.rows[q.Family()] = &row{milestone: 10*q.V8.Major + q.V8.Minor}
		}
		s.rows[q.Family()].add(countNames(q))
	}
	return nil
}

func countNames(q readonly.Query) *row {
	family := table.Load(q.Family())
	makers := readonly.Makers(q)
	names := readonly.ResolveFrom(q, family)
	withoutHeap := readonly.ResolveFrom(q, family.Without(func(b table.Build) bool {
		return q.HasChecksum && b.Checksum == q.Checksum || slices.Contains(makers, b.Label)
	}))
	withoutPlatform := readonly.ResolveFrom(q, family.Without(func(b table.Build) bool {
		_, platform, _ := strings.Cut(b.Label, "(")
		system, _, _ := strings.Cut(platform, "-")
		return q.HasChecksum && b.Checksum == q.Checksum ||
			slices.ContainsFunc(makers, func(maker string) bool { return strings.Contains(maker, "("+system) })
	}))
	r := &row{caches: 1, refs: len(q.Refs)}
	for _, ref := range q.Refs {
		truth, ok := names.Lookup(ref)
		if ok {
			r.named++
		}
		if !ok || truth.Inferred {
			continue
		}
		r.known++
		for count, others := range map[*int]*readonly.Names{&r.withoutHeap: withoutHeap, &r.withoutPlatform: withoutPlatform} {
			if o, ok := others.Lookup(ref); ok && o.Text == truth.Text && o.Number == truth.Number {
				*count++
			} else if ok {
				r.wrong++
			}
		}
	}
	return r
}

func (s survey) print() error {
	fmt.Println("| V8 | Caches | References | Named | From their own table | Of those, named without it | And without their system's | Wrong |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	line := func(name string, r *row) {
		fmt.Printf("| %s | %d | %d | %d | %d | %d | %d | %d |\n", name, r.caches, r.refs, r.named, r.known, r.withoutHeap, r.withoutPlatform, r.wrong)
	}
	var total row
	for _, name := range slices.SortedFunc(maps.Keys(s.rows), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.rows[a].milestone, s.rows[b].milestone), cmp.Compare(a, b))
	}) {
		line(name, s.rows[name])
		total.add(s.rows[name])
	}
	line("All", &total)
	if total.wrong > 0 {
		return fmt.Errorf("%d wrong names", total.wrong)
	}
	return nil
}
