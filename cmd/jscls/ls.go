package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

type entryJSON struct {
	Entry    safetext.JSON `json:"entry"`
	Size     int64         `json:"size"`
	Wrapping string        `json:"wrapping,omitempty"`
	File     safetext.JSON `json:"file"`
	V8       string        `json:"v8"`
}

func lsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "ls PATH...",
		Short:   "List the caches in folders, archives, executables and compile caches",
		Example: "  jscls ls /opt/App\n  jscls ls app.asar\n  jscls info --entry out/main.jsc app.asar",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			a, err := findApp(command, args, "")
			if err != nil {
				return err
			}
			return a.end(a.list(asJSON))
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) list(asJSON bool) (err error) {
	out, names, byV8 := a.command.OutOrStdout(), workspace.V8Names{}, map[string][]string{}
	// Scripts read the two columns that a single file has always had.
	hasV8Column := !a.IsOneFile() || isTerminal(os.Stdout)
	for _, found := range a.Caches {
		v8, entry := names.Of(found), found.Entry
		if entry == "" && (a.IsOneFile() || found.Owner != "") {
			entry = found.File().Entries[0].Name
		}
		name := found.Origin(true).String()
		if a.IsOneFile() {
			name = safetext.Line(entry)
		}
		switch byV8[v8] = append(byV8[v8], name); {
		case asJSON:
			err = report.NewEncoder(out).Encode(entryJSON{safetext.JSON(entry), found.Size, found.Wrapping, safetext.JSON(found.Path), v8})
		case hasV8Column:
			_, err = fmt.Fprintf(out, "%10d  %-13s  %s\n", found.Size, v8, name)
		default:
			_, err = fmt.Fprintf(out, "%10d  %s\n", found.Size, name)
		}
		if err != nil {
			return err
		}
	}
	if err = flushed(a.command, nil); err == nil && len(byV8) > 1 && !asJSON {
		tell(a.command, describeMix(byV8))
	}
	return err
}

// describeMix counts the caches of each V8, and names those of a rare one.
func describeMix(byV8 map[string][]string) string {
	const mostNamed, mostVersions = 3, 5
	order := slices.SortedFunc(maps.Keys(byV8), func(a, b string) int { return cmp.Or(len(byV8[b])-len(byV8[a]), cmp.Compare(a, b)) })
	if len(order) > mostVersions {
		return fmt.Sprintf("the caches are of %d versions of V8", len(order))
	}
	var parts []string
	for i, v8 := range order {
		part := fmt.Sprintf("%d of V8 %s", len(byV8[v8]), v8)
		if i > 0 && len(byV8[v8]) <= mostNamed {
			part += " (" + strings.Join(byV8[v8], ", ") + ")"
		}
		parts = append(parts, part)
	}
	return "the caches differ: " + strings.Join(parts, "; ")
}
