package container

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/jscls/jscls/internal/cache/sqlite"
)

func isSQLite(head []byte) bool { return bytes.HasPrefix(head, []byte(sqlite.Magic)) }

// readDenoCache reads the table codecache of Deno's v8_code_cache_v2, whose
// rows are a module's URL, its kind, the hash of its source and its cache.
func (s *scan) readDenoCache(whole region) error {
	const columns = 4
	log := regionOf(nil)
	if s.path != "" {
		// While Deno runs, and after it was killed, the newest rows are there.
		if beside, err := s.open(s.path + "-wal"); err == nil {
			log = beside
		}
	}
	database, err := sqlite.Open(whole.reader(), log.reader())
	var table uint32
	if err == nil {
		table, err = database.Table("codecache")
	}
	if err != nil {
		return otherFile{fmt.Errorf("not a V8 code cache: it is an SQLite database, but not Deno's v8_code_cache (%w)", err)}
	}
	s.file.Kind, s.file.index = DenoCache, true
	kept := s.newSpool()
	err = database.Rows(table, func(row [][]byte) error {
		if len(row) != columns {
			return fmt.Errorf("a row has %d columns", len(row))
		}
		start := kept.size
		if _, err := kept.Write(row[columns-1]); err != nil {
			return err
		}
		content := kept.since(start)
		if s.addApart(content, member{name: named(string(row[0])), size: content.size, owner: DenoCache}); s.stopped {
			return errStopped
		}
		return nil
	})
	if err != nil && !errors.Is(err, errStopped) {
		s.problem("its table cannot be read to the end: %v", err)
	}
	return nil
}
