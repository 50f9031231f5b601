package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

const manualPage = "docs/performance.md"

// tableRows has what the running group has reported, as Markdown.
var tableRows strings.Builder

func addTableRow(work string, figure float64, unit, detail string) {
	number := fmt.Sprintf("%.0f", figure)
	if figure < 10 {
		number = fmt.Sprintf("%.2f", figure)
	}
	fmt.Fprintf(&tableRows, "| %s | %s %s | %s |\n", work, number, unit, detail)
}

// conditions says what the next figures are measured on. A busy machine shows in its load average.
func conditions() string {
	processor := "an unnamed processor"
	if found := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(must(os.ReadFile("/proc/cpuinfo"))); found != nil {
		processor = string(found[1])
	}
	load, _, _ := strings.Cut(string(must(os.ReadFile("/proc/loadavg"))), " ")
	return fmt.Sprintf("On %d cores of %s, at a load average of %s.", runtime.NumCPU(), processor, load)
}

// writeTable puts the rows between the group's two marks in the page.
func writeTable(group, conditions string) error {
	opening, closing := "<!-- bench "+group+" -->\n", "<!-- end -->"
	before, rest, hasOpening := strings.Cut(string(must(os.ReadFile(manualPage))), opening)
	_, after, hasClosing := strings.Cut(rest, closing)
	if !hasOpening || !hasClosing {
		return fmt.Errorf("%s has no place for the group %s: add the lines %s and %s", manualPage, group, strings.TrimSpace(opening), closing)
	}
	table := "| Measured | Figure | Detail |\n|---|--:|---|\n" + tableRows.String() + "\n" + conditions + "\n"
	return os.WriteFile(manualPage, []byte(before+opening+table+closing+after), 0o600)
}
