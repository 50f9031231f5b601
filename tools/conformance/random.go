package main

import (
	"fmt"
	"os"
)

func init() { suites["random"] = (*session).random }

// random stops early, as each failure takes long to shrink.
func (s *session) random() {
	must(0, os.RemoveAll(s.work("random")))
	kinds, tried, failed := failures{}, 0, 0
	for ; tried < *count && failed < *top; tried++ {
		if err := s.TryRandom(*seed + tried); err != nil {
			path := s.work("random", fmt.Sprint(*seed+tried, ".txt"))
			save(path, err.Error()+"\n")
			kinds.add(err.Error(), path, len(err.Error()))
			failed++
		}
	}
	kinds.print()
	s.target(failed == 0, "%d of %d random programs behave the same", tried-failed, tried)
}
