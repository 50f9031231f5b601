package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

func init() { group("apps", apps) }

// appOf makes a folder with copies of a cache, a hundred to a subfolder, unless an earlier run has.
func appOf(cache string, copies int) string {
	app := filepath.Join(folder, fmt.Sprintf("app-%d-%s", copies, filepath.Base(cache)))
	if _, err := os.Stat(app); err == nil {
		return app
	}
	data, unfinished := must(os.ReadFile(cache)), app+".part"
	for i := range copies {
		part := filepath.Join(unfinished, strconv.Itoa(i/100))
		must(0, os.MkdirAll(part, 0o750))
		must(0, os.WriteFile(filepath.Join(part, fmt.Sprintf("%d.jsc", i)), data, 0o600))
	}
	must(0, os.Rename(unfinished, app))
	return app
}

// peakOf runs jscls, and returns the last peak of its memory that /proc showed, in megabytes.
// The peak that wait reports would be at least this process's own, from before the exec.
func peakOf(args ...string) (peak float64) {
	c := command(jscls, args...)
	must(0, c.Start())
	pattern := regexp.MustCompile(`VmHWM:\s*(\d+)`)
	for {
		// The line is gone once the process has ended.
		found := pattern.FindSubmatch(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", c.Process.Pid))))
		if found == nil {
			must(0, c.Wait())
			return peak
		}
		peak = must(strconv.ParseFloat(string(found[1]), 64)) * 1024 / 1e6
		time.Sleep(2 * time.Millisecond)
	}
}

func apps(in inputs) {
	thousand, tenThousand := appOf(smallCache, 1000), appOf(smallCache, 10_000)
	info := medians(2*rounds, wholeProcess(jscls, "info", smallCache))[0]
	for _, row := range []struct {
		args   []string
		target float64
	}{{[]string{"ls"}, 20}, {[]string{"check", "--against", smallCache}, 200}, {[]string{"overview"}, 200}} {
		on := func(app string) func() float64 { return wholeProcess(jscls, append(row.args, app)...) }
		t := medians(3, on(thousand), on(tenThousand))
		report(row.args[0]+", 1,000 caches / info", t[0]/info, "×", "≤", row.target, "%.0f ms; info %.1f ms", t[0], info)
		report(row.args[0]+", 10,000 / 1,000", t[1]/t[0], "×", "≤", 13, "%.0f ms", t[1])
	}
	one, six := peakOf("strings", "--users=false", in.cache), peakOf("strings", "--users=false", appOf(in.cache, 6))
	report("memory, six large caches / one", six/one, "×", "≤", 2, "%.0f MB; one %.0f MB", six, one)
}
