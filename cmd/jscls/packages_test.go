//go:build !wine

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// bundleOfMS compiles a minified bundle of the package ms, 2.1.3, after an edit.
func bundleOfMS(t *testing.T, edit *strings.Replacer) string {
	t.Helper()
	app := builders.Files{"src/main.js": `import ms from "ms"; fetch("https://own.example/" + ms(1));`}
	text := must(builders.Bundle(app, builders.Bundling{Bundler: "esbuild", Minify: true, Packages: "app"}))["main.js"]
	node := roundtrip.NewNode("node", "node")
	defer node.Close()
	path := filepath.Join(t.TempDir(), "main.jsc")
	must(0, os.WriteFile(path, must(node.Compile(edit.Replace(text), roundtrip.CommonJS)), 0o600))
	return path
}

func TestPackagesWritesABillOfMaterials(t *testing.T) {
	var bill struct {
		BOMFormat  string
		Components []struct{ PURL string }
	}
	must(0, json.Unmarshal([]byte(output(t, "packages", "--cyclonedx", bundleOfMS(t, strings.NewReplacer()))), &bill))
	if bill.BOMFormat != "CycloneDX" || len(bill.Components) != 1 || !strings.HasPrefix(bill.Components[0].PURL, "pkg:npm/ms") {
		t.Errorf("%+v", bill)
	}
}

func TestAModifiedFunctionIsListedAndShownAsTheAppsOwn(t *testing.T) {
	path := bundleOfMS(t, strings.NewReplacer("throw new Error(", `fetch("https://hidden.example/"); throw new Error(`))
	var row struct {
		Name     string
		Modified []struct{ Added []string }
	}
	must(0, json.Unmarshal([]byte(output(t, "packages", "--json", "--packages", filepath.Join(testdata, "app"), path)), &row))
	if row.Name != "ms" || len(row.Modified) != 1 || strings.Join(row.Modified[0].Added, " ") != "fetch https://hidden.example/" {
		t.Errorf("%+v", row)
	}
	own := output(t, "strings", "--own", path)
	if !strings.Contains(own, "hidden.example") || !strings.Contains(own, "own.example") || strings.Contains(own, "milliseconds") {
		t.Errorf("strings --own gives:\n%s", own)
	}
}
