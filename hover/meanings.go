package hover

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed data/stream.txt
var meaningsFile string

// meanings is keyed by kind and name, as in "tag Backref".
var meanings = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	for line := range strings.Lines(meaningsFile) {
		if words := strings.SplitN(strings.TrimSpace(line), " ", 3); len(words) == 3 && line[0] != '#' {
			for name := range strings.SplitSeq(words[1], ",") {
				texts[words[0]+" "+name] = words[2]
			}
		}
	}
	return texts
})

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}
