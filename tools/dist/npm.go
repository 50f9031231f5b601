package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

const npmDir = "tools/dist/npm"

type manifest = map[string]any

func (p platform) npmName() string { return "jscls-" + p.vscode }

// packNPMBinary writes the package that holds one platform's binary into a folder, and returns its path.
func (p platform) packNPMBinary(folder, version, server string) (string, error) {
	system, processor, _ := strings.Cut(p.vscode, "-")
	return packNPM(folder, p.npmName(), version, manifest{
		"description": "The jscls binary for " + p.vscode, "os": []string{system}, "cpu": []string{processor}, "preferUnplugged": true,
	}, map[string]string{p.executable(): server, noticesFile: noticesFile})
}

// packNPMLauncher writes the package that users install.
func packNPMLauncher(folder, version string) (string, error) {
	binaries := map[string]string{}
	for _, p := range platforms {
		binaries[p.npmName()] = version
	}
	return packNPM(folder, "jscls", version, manifest{
		"description": "Decompiler and language server for V8 code caches (.jsc) of bytenode and Electron apps",
		"keywords":    []string{"v8", "jsc", "bytenode", "electron", "decompiler"},
		"bin":         manifest{"jscls": "jscls.js"}, "engines": manifest{"node": ">=16"}, "optionalDependencies": binaries,
	}, map[string]string{"jscls.js": npmDir + "/jscls.js", "README.md": npmDir + "/README.md", changelogFile: changelogFile})
}

func packNPM(folder, name, version string, fields manifest, files map[string]string) (string, error) {
	maps.Copy(fields, manifest{"name": name, "version": version, "license": "MIT"})
	text, err := json.MarshalIndent(fields, "", "  ")
	if err != nil {
		return "", err
	}
	staged := map[string]string{"package/LICENSE": "LICENSE"}
	for name, source := range files {
		staged["package/"+name] = source
	}
	path := filepath.Join(folder, name+"-"+version+".tgz")
	return path, withStaged(staged, func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, "package", "package.json"), text, 0o644); err != nil {
			return err
		}
		var archive bytes.Buffer
		if err := tarGz(&archive, os.DirFS(dir)); err != nil {
			return err
		}
		return os.WriteFile(path, archive.Bytes(), 0o644)
	})
}
