package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/readonly/table"
	"github.com/jscls/jscls/internal/cache/snapshot"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Print the builds that have a table",
		Run: func(*cobra.Command, []string) {
			for _, name := range table.Families() {
				for i, t := range table.Load(name).Tables {
					for _, b := range t.Builds {
						fmt.Printf("%s\ttable %d\t%v\t%08x\t%08x\t%s\n", name, i, b.V8, b.Magic, b.Checksum, b.Label)
					}
				}
			}
		},
	}
}

func printCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "print BUILD|CHECKSUM",
		Short: "Print the table of a build, named as the command list names it, as page, offset and name",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return printTables(cmd.OutOrStdout(), args[0]) },
	}
}

func printTables(w io.Writer, wanted string) error {
	var text []byte
	for _, name := range table.Families() {
		for _, t := range table.Load(name).Tables {
			i := slices.IndexFunc(t.Builds, func(b table.Build) bool { return b.Label == wanted || fmt.Sprintf("%08x", b.Checksum) == wanted })
			if i < 0 {
				continue
			}
			text = fmt.Appendf(text, "# %s, V8 %v, read-only checksum %08x\n", t.Builds[i].Label, t.Builds[i].V8, t.Builds[i].Checksum)
			for _, e := range t.Layout() {
				value := strconv.Quote(e.Text)
				if e.Kind == snapshot.HeapNumber {
					value = fmt.Sprint(e.Number)
				}
				text = fmt.Appendf(text, "%d\t%d\t%s\n", e.Address.Page(), e.Address.Offset(), value)
			}
		}
	}
	if text == nil {
		return fmt.Errorf("no table for %q", wanted)
	}
	_, err := w.Write(text)
	return err
}
