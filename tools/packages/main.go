// Command packages makes the built-in table of packages from the node_modules beside it: see `make package-table`.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/jscls/jscls/internal/restore/packages"
)

const (
	installed = "tools/packages/node_modules"
	table     = "internal/restore/packages/table.zst"
)

func main() {
	files, err := packages.FilesIn(installed)
	if err != nil {
		log.Fatal(err)
	}
	var data bytes.Buffer
	releases, unread, err := packages.WriteTable(&data, files)
	if err == nil {
		err = os.WriteFile(table, data.Bytes(), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range unread {
		fmt.Println("not parsed:", name)
	}
	fmt.Printf("%s: %d releases, %d bytes\n", table, releases, data.Len())
}
