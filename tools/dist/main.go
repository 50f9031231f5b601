// Command dist packages jscls. Run it from the repository's root, through make, which builds the extension first.
//
//	dist vsix            bin/jscls, and bin/jscls.vsix around it, for this machine
//	dist release [NAME]  dist/: an archive, a .vsix and an npm package for each platform, or those named, and their checksums
//	dist notices         rewrite THIRD-PARTY-NOTICES.md
//	dist check-notices   fail if that file is out of date
package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

func main() {
	jobs := map[string]func() error{
		"vsix":          buildForHost,
		"release":       func() error { return buildRelease(os.Args[2:]) },
		"notices":       writeNotices,
		"check-notices": checkNotices,
	}
	if len(os.Args) < 2 || len(os.Args) > 2 && os.Args[1] != "release" || jobs[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/dist vsix|release|notices|check-notices")
		os.Exit(2)
	}
	if err := jobs[os.Args[1]](); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// output runs a command and returns what it printed, which is shown only if it fails.
func output(cmd *exec.Cmd) (string, error) {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &complaint)
	}
	return string(out), nil
}
