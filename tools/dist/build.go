package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	extensionDir  = "editors/vscode"
	changelogFile = "CHANGELOG.md"
	npmFolder     = "dist/npm"
	mainPackage   = "./cmd/jscls"
)

// A platform is a GOOS and a GOARCH, with VS Code's name for the pair.
type platform struct{ os, arch, vscode string }

var platforms = []platform{
	{"linux", "amd64", "linux-x64"},
	{"linux", "arm64", "linux-arm64"},
	{"darwin", "amd64", "darwin-x64"},
	{"darwin", "arm64", "darwin-arm64"},
	{"windows", "amd64", "win32-x64"},
	{"windows", "arm64", "win32-arm64"},
}

func (p platform) executable() string {
	if p.os == "windows" {
		return "jscls.exe"
	}
	return "jscls"
}

// goCommand turns cgo off, which makes the binary static.
func (p platform) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	return cmd
}

func (p platform) buildServer(dir, version string) (string, error) {
	path := filepath.Join(dir, p.executable())
	_, err := output(p.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", path, mainPackage))
	return path, err
}

// readVersion returns the extension's version, which is the server's too.
func readVersion() (string, error) {
	var manifest struct{ Version string }
	err := readJSON(filepath.Join(extensionDir, "package.json"), &manifest)
	return manifest.Version, err
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func buildForHost() error {
	version, err := readVersion()
	if err != nil {
		return err
	}
	host := platform{os: runtime.GOOS, arch: runtime.GOARCH}
	server, err := host.buildServer("bin", version)
	if err != nil {
		return err
	}
	return host.packExtension(filepath.Join("bin", "jscls.vsix"), server)
}

// platformsNamed returns them all for no names.
func platformsNamed(names []string) ([]platform, error) {
	if len(names) == 0 {
		return platforms, nil
	}
	var chosen []platform
	for _, name := range names {
		i := slices.IndexFunc(platforms, func(p platform) bool { return p.vscode == name })
		if i < 0 {
			return nil, fmt.Errorf("no platform is named %q; the names are like linux-x64, darwin-arm64 and win32-x64", name)
		}
		chosen = append(chosen, platforms[i])
	}
	return chosen, nil
}

func buildRelease(names []string) error {
	chosen, err := platformsNamed(names)
	if err != nil {
		return err
	}
	version, err := readVersion()
	if err != nil {
		return err
	}
	if err := os.RemoveAll("dist"); err != nil {
		return err
	}
	if err := os.MkdirAll(npmFolder, 0o755); err != nil {
		return err
	}
	launcher, err := packNPMLauncher(npmFolder, version)
	if err != nil {
		return err
	}
	paths, scratch := []string{launcher}, filepath.Join("dist", "build")
	for _, p := range chosen {
		packed, err := p.packAll(scratch, version)
		if err != nil {
			return err
		}
		paths = append(paths, packed...)
	}
	return errors.Join(os.RemoveAll(scratch), writeChecksums(paths))
}

func (p platform) packAll(scratch, version string) ([]string, error) {
	server, err := p.buildServer(scratch, version)
	if err != nil {
		return nil, err
	}
	baseOf := func(p platform) string { return filepath.Join("dist", "jscls-"+version+"-"+p.vscode) }
	archive, archiveErr := p.packServer(baseOf(p), server)
	binary, binaryErr := p.packNPMBinary(npmFolder, version, server)
	paths, err := []string{archive, binary}, errors.Join(archiveErr, binaryErr)
	targets := []platform{p}
	// The binary is static, so it runs on Alpine, which VS Code takes for a platform of its own.
	if processor, isLinux := strings.CutPrefix(p.vscode, "linux-"); isLinux {
		targets = append(targets, platform{p.os, p.arch, "alpine-" + processor})
	}
	for _, target := range targets {
		vsix := baseOf(target) + ".vsix"
		paths, err = append(paths, vsix), errors.Join(err, target.packExtension(vsix, server))
	}
	return paths, err
}

func writeChecksums(paths []string) error {
	var sums strings.Builder
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), strings.TrimPrefix(filepath.ToSlash(path), "dist/"))
		fmt.Println(path)
	}
	return os.WriteFile(filepath.Join("dist", "SHA256SUMS"), []byte(sums.String()), 0o644)
}
