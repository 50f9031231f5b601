package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	extensionDir = "editors/vscode"
	mainPackage  = "./cmd/jscls"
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
	scratch := filepath.Join("dist", "build")
	var sums strings.Builder
	for _, p := range chosen {
		server, err := p.buildServer(scratch, version)
		if err != nil {
			return err
		}
		base := filepath.Join("dist", "jscls-"+version+"-"+p.vscode)
		archive, err := p.packServer(base, server)
		if err != nil {
			return err
		}
		if err := p.packExtension(base+".vsix", server); err != nil {
			return err
		}
		for _, path := range []string{archive, base + ".vsix"} {
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), filepath.Base(path))
			fmt.Println(path)
		}
	}
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("dist", "SHA256SUMS"), []byte(sums.String()), 0o644)
}
