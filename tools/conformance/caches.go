package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

func init() { suites["caches"] = (*session).caches }

// caches decompiles strangers' files, so their text is only ever compiled, never run.
func (s *session) caches() {
	root, kinds := checkout("caches"), failures{}
	var files, parsed, functions, givenUp int
	must(0, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".jsc") || !isChosen(name) {
			return err
		}
		files++
		var result *roundtrip.Result
		cache, err := load.Open(context.Background(), load.Request{Path: filepath.Join(root, name)})
		if err == nil {
			result, err = roundtrip.DecompileLoaded(cache)
		}
		if err == nil {
			save(s.work("caches", name+".txt"), result.Text)
			functions, givenUp = functions+len(cache.Functions), givenUp+len(result.Program.GivenUp)
			for _, f := range result.Program.GivenUp {
				kinds.add("gave up: "+f.Failure, fmt.Sprint(name, ", function ", f.Index), len(cache.Data))
			}
			_, err = s.Compile(result.Text, result.Form())
		}
		if err != nil {
			kinds.add(err.Error(), name, 0)
		} else {
			parsed++
		}
		return nil
	}))
	kinds.print()
	s.target(files > 0 && parsed == files, "%d of %d caches give text that parses", parsed, files)
	s.target(givenUp == 0, "%d of %d functions were given up", givenUp, functions)
}
