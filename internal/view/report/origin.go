package report

import "github.com/jscls/jscls/internal/base/safetext"

// Origin says which cache a row is about. JSON rows embed it.
type Origin struct {
	File  safetext.JSON `json:"file"`
	Entry safetext.JSON `json:"entry"`
	// Many says that the command was given several caches, or a folder, so that text names the cache too.
	Many bool `json:"-"`
}

// String names the cache in one safe line, as if a container were a folder.
func (o Origin) String() string {
	if len(o.Entry) == 0 {
		return safetext.Line(string(o.File))
	}
	return safetext.Line(string(o.File) + "/" + string(o.Entry))
}

// prefix begins a line of text as grep would.
func (o Origin) prefix() string {
	if !o.Many {
		return ""
	}
	return o.String() + ": "
}
