package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// withStaged copies files (name in the package → source) into a new folder for the length of one call.
func withStaged(files map[string]string, pack func(dir string) error) (err error) {
	dir, err := os.MkdirTemp("", "jscls-dist-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for name, source := range files {
		if err := copyFile(filepath.Join(dir, name), source); err != nil {
			return err
		}
	}
	return pack(dir)
}

func copyFile(to, from string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode())
}

// packExtension writes a .vsix. Without a VS Code platform it installs anywhere.
func (p platform) packExtension(path, server string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	vsce, err := filepath.Abs(filepath.Join(extensionDir, "node_modules/@vscode/vsce/vsce"))
	if err != nil {
		return err
	}
	files := map[string]string{"bin/" + p.executable(): server, "LICENSE.txt": "LICENSE", noticesFile: noticesFile, changelogFile: changelogFile}
	names, err := extensionFiles()
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, isOurs := files[name]; !isOurs && name != "bin" {
			files[name] = filepath.Join(extensionDir, name)
		}
	}
	return withStaged(files, func(dir string) error {
		if err := errors.Join(withoutLinks(filepath.Join(dir, "README.md")), withoutLinks(filepath.Join(dir, changelogFile))); err != nil {
			return err
		}
		cmd := exec.Command("node", vsce, "package", "--no-dependencies", "--allow-missing-repository", "--out", path)
		if p.vscode != "" {
			cmd.Args = append(cmd.Args, "--target", p.vscode)
		}
		cmd.Dir = dir
		if _, err := output(cmd); err != nil {
			return err
		}
		return addPictures(path)
	})
}

// extensionFiles returns what the extension's manifest says to pack.
func extensionFiles() ([]string, error) {
	text, err := os.ReadFile(filepath.Join(extensionDir, "package.json"))
	if err != nil {
		return nil, err
	}
	var manifest struct{ Files []string }
	err = json.Unmarshal(text, &manifest)
	return append(manifest.Files, "package.json"), err
}

// packServer writes the binary, the licences and the other editors' files as one folder in the platform's
// usual kind of archive, and returns its path.
func (p platform) packServer(base, server string) (string, error) {
	files := map[string]string{p.executable(): server}
	for _, pattern := range []string{
		"LICENSE", noticesFile, "editors/helix/languages.toml", "editors/nvim/plugin/*", "editors/nvim/lua/jscls/*",
	} {
		paths, err := filepath.Glob(pattern)
		if err != nil {
			return "", err
		}
		for _, path := range paths {
			files[path] = path
		}
	}
	inFolder := map[string]string{}
	for name, source := range files {
		inFolder[filepath.Join(filepath.Base(base), name)] = source
	}
	path, encode := base+".tar.gz", tarGz
	if p.os == "windows" {
		path, encode = base+".zip", zipped
	}
	return path, withStaged(inFolder, func(dir string) error {
		var archive bytes.Buffer
		if err := encode(&archive, os.DirFS(dir)); err != nil {
			return err
		}
		return os.WriteFile(path, archive.Bytes(), 0o644)
	})
}

func tarGz(out *bytes.Buffer, files fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func zipped(out *bytes.Buffer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close())
}
