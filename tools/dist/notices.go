package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesFile = "THIRD-PARTY-NOTICES.md"

const noticesIntro = `# Third-party notices

The jscls binary and its VS Code extension contain the software below. The embedded tables of names and numbers
were read from builds of V8, which is © the V8 project authors, under the BSD 3-Clause licence.
Each Go module is used unchanged, and its source is at the address that is its name.
` + "`make notices` writes this file.\n"

var licenceFileName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(-(bsd|mit))?(\.(md|txt))?$`)

// licenceKinds names a licence by a phrase that only its text has. One file may hold several.
var licenceKinds = []struct{ phrase, name string }{
	{"Permission is hereby granted, free of charge", "MIT"},
	{"Permission to use, copy, modify, and/or distribute", "ISC"},
	{"TERMS AND CONDITIONS FOR USE, REPRODUCTION", "Apache-2.0"},
	{"Mozilla Public License, version 2.0", "MPL-2.0"},
	{"Blue Oak Model License", "BlueOak-1.0.0"},
	{"free and unencumbered software released into the public domain", "Unlicense"},
	{"Redistributions in binary form", "BSD-2-Clause"},
	{"endorse or promote products", "BSD-3-Clause"},
}

func licenceKind(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	var kinds []string
	for _, kind := range licenceKinds {
		if strings.Contains(text, kind.phrase) {
			kinds = append(kinds, kind.name)
		}
	}
	if slices.Contains(kinds, "BSD-3-Clause") {
		kinds = slices.DeleteFunc(kinds, func(name string) bool { return name == "BSD-2-Clause" })
	}
	return strings.Join(kinds, ", ")
}

// shipped maps the name of each dependency that ends up in a release to its folder.
func shipped() (map[string]string, error) {
	root, err := output(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return nil, err
	}
	dirs := map[string]string{"Go standard library": strings.TrimSpace(root)}
	for _, p := range platforms {
		list, err := output(p.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", mainPackage))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(list) {
			if name, dir, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				dirs[name] = dir
			}
		}
	}
	var lock struct{ Packages map[string]struct{ Dev bool } }
	if err := readJSON(filepath.Join(extensionDir, "package-lock.json"), &lock); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(lock.Packages)) {
		if path != "" && !lock.Packages[path].Dev {
			parts := strings.Split(path, "node_modules/")
			dirs[parts[len(parts)-1]+" (npm)"] = filepath.Join(extensionDir, path)
		}
	}
	return dirs, nil
}

func readLicence(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var texts []string
	for _, entry := range entries {
		if licenceFileName.MatchString(entry.Name()) {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return "", err
			}
			texts = append(texts, strings.Trim(strings.ReplaceAll(string(data), "\r", ""), "\n"))
		}
	}
	return strings.Join(texts, "\n\n"), nil
}

func notices() (string, error) {
	dirs, err := shipped()
	if err != nil {
		return "", err
	}
	var table, texts strings.Builder
	for _, name := range slices.Sorted(maps.Keys(dirs)) {
		text, err := readLicence(dirs[name])
		if err != nil {
			return "", err
		}
		kind := licenceKind(text)
		if kind == "" {
			return "", fmt.Errorf("%s has no licence that tools/dist knows, in %s", name, dirs[name])
		}
		fmt.Fprintf(&table, "| %s | %s |\n", name, kind)
		fmt.Fprintf(&texts, "\n## %s\n\n````text\n%s\n````\n", name, text)
	}
	return noticesIntro + "\n| Software | Licence |\n|---|---|\n" + table.String() + texts.String(), nil
}

func writeNotices() error {
	text, err := notices()
	if err != nil {
		return err
	}
	return os.WriteFile(noticesFile, []byte(text), 0o644)
}

func checkNotices() error {
	want, err := notices()
	if err != nil {
		return err
	}
	have, err := os.ReadFile(noticesFile)
	if err == nil && string(have) != want {
		return errors.New(noticesFile + " is out of date: run make notices")
	}
	return err
}
