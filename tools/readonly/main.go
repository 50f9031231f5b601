// Command readonly makes the built-in tables of read-only names, and measures
// how well they name the references of real caches. Run it in the module's root.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "go run ./tools/readonly", SilenceUsage: true}
	root.AddCommand(addCommand(), remakeCommand(), listCommand(), printCommand(), rootsCommand(), measureCommand(), cachesCommand())
	if root.Execute() != nil {
		os.Exit(1)
	}
}
