// Command readonly makes the built-in tables of read-only names, and measures
// how well they name the references of real caches. Run it in the module's root.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "go run ./tools/readonly", SilenceUsage: true}
	root.AddCommand(addCommand(), listCommand(), measureCommand())
	if root.Execute() != nil {
		os.Exit(1)
	}
}

// install returns the executable of a build that tools/get-build knows, or the
// argument itself if it is a path.
func install(build string) (string, error) {
	if _, err := os.Stat(build); err == nil {
		return build, nil
	}
	get := exec.Command("tools/get-build", build)
	get.Stderr = os.Stderr
	out, err := get.Output()
	if err != nil {
		return "", fmt.Errorf("tools/get-build %s: %w", build, err)
	}
	return strings.TrimSpace(string(out)), nil
}
