package server

import (
	"os"
	"strings"
	"testing"
)

func TestDriveLettersAndLetterCase(t *testing.T) {
	s, path := start(t, nil), put(t.TempDir(), "Dist/App.jsc", node24Cache)
	rest := strings.ReplaceAll(path[2:], `\`, "/")
	var pages []string
	for _, spelling := range []string{path[:1] + ":" + rest, strings.ToLower(path[:1]) + "%3A" + rest, strings.ToUpper(path[:2] + rest)} {
		page := s.goTo("view", "file:///"+spelling, "stream").URI
		s.find(page, "parsePrice")
		pages = append(pages, page)
	}
	must(0, os.WriteFile(path, node18Cache, 0o600))
	s.follow(pages[0], node18V8)
	s.follow(pages[2], node18V8)
}
