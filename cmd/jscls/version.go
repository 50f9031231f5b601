package main

import (
	"runtime/debug"
	"strings"
)

// version is set by the release build.
var version string

// trueVersion falls back on what the go command records: the module's version after go install, or a checkout's commit.
func trueVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return "dev"
}
