package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

const originsFile = "tools/readonly/origins.txt"

// An origin says where a build's tables come from. It is a line of originsFile.
type origin struct {
	label string
	// source is a name for tools/get-build, or a file in a git repository as
	// "URL COMMIT PATH", or byHand and a description.
	source string
	options
}

// byHand begins a source that cannot be fetched, such as a Debian package that has been replaced.
const byHand = "by hand: "

type options struct {
	pageHeaders                  []uint
	probe, is32Bit, alignNumbers bool
}

func (o *options) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("options", pflag.ContinueOnError)
	flags.UintSliceVar(&o.pageHeaders, "page-header", nil, "where a page's objects begin, for the first build of a V8 whose snapshot is a tag stream, unless it is a Node for Linux; several, if it is only known to be one of them")
	flags.BoolVar(&o.is32Bit, "32-bit", false, "the build is a 32-bit one, which its snapshot does not tell from a compressed one")
	flags.BoolVar(&o.alignNumbers, "align-numbers", false, "the build aligns heap numbers, as the 32-bit V8 10.2 does and 11.3 does not")
	flags.BoolVar(&o.probe, "probe", false, "run a Node that has no read-only snapshot, and ask it where the names of older V8s lie")
	return flags
}

func (o origin) String() string {
	var words []string
	for _, header := range o.pageHeaders {
		words = append(words, fmt.Sprint("--page-header=", header))
	}
	for _, flag := range []struct {
		name  string
		isSet bool
	}{{"--32-bit", o.is32Bit}, {"--align-numbers", o.alignNumbers}, {"--probe", o.probe}} {
		if flag.isSet {
			words = append(words, flag.name)
		}
	}
	return strings.TrimSpace(o.label + "\t" + o.source + "\t" + strings.Join(words, " "))
}

func readOrigins(path string) ([]origin, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var origins []origin
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		var o origin
		o.label, line, _ = strings.Cut(line, "\t")
		o.source, line, _ = strings.Cut(line, "\t")
		if err := o.flags().Parse(strings.Fields(line)); err != nil {
			return nil, fmt.Errorf("%s, %s: %w", path, o.label, err)
		}
		origins = append(origins, o)
	}
	return origins, nil
}

func (o origin) isInGit() bool { return strings.Contains(o.source, "://") && !o.isByHand() }

func (o origin) isByHand() bool { return strings.HasPrefix(o.source, byHand) }

// fetch returns the path of the build, which it downloads the first time.
func (o origin) fetch() (string, error) {
	switch {
	case o.isByHand():
		return "", errors.New("cannot be fetched: give its path to the command add")
	case !o.isInGit():
		return install(o.source)
	}
	words := strings.SplitN(o.source, " ", 3)
	if len(words) < 3 {
		return "", errors.New(`a file in a repository is named as "URL COMMIT PATH"`)
	}
	return getBuild(append([]string{"--git"}, words...)...)
}

// install returns the executable of a build that tools/get-build knows, or the
// argument itself if it is a path.
func install(build string) (string, error) {
	if _, err := os.Stat(build); err == nil {
		return build, nil
	}
	return getBuild(build)
}

func getBuild(args ...string) (string, error) {
	get := exec.Command(filepath.Join("tools", "get-build"), args...)
	get.Stderr = os.Stderr
	out, err := get.Output()
	if err != nil {
		return "", fmt.Errorf("tools/get-build %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}
