package container

import (
	"bytes"
	"fmt"
	"strings"
)

// The packages that jscls does not open are named, with a way to get at the app.
const (
	unpackIt           = "; unpack it with "
	aDiskImage finding = "a macOS disk image (dmg)" + unpackIt + "`7z x`, or mount it, and give jscls the .app inside"
)

var unopenedPackages = []struct {
	magic string
	is    finding
}{
	{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a Windows Installer package (msi) or another compound file" + unpackIt + "`7z x` or `msiexec /a`"},
	{"MSCF\x00\x00\x00\x00", "a Windows cabinet (cab)" + unpackIt + "`7z x` or `expand`"},
	{"\xed\xab\xee\xdb", "an RPM package" + unpackIt + "`bsdtar -xf`"},
	{"xar!\x00", "a macOS installer package (pkg)" + unpackIt + "`pkgutil --expand-full` or `7z x`"},
	{"Rar!\x1a\x07", "a RAR archive" + unpackIt + "`unrar x`"},
	{"flatpak\x00", "a Flatpak bundle" + unpackIt + "`flatpak build-import-bundle` and `ostree checkout`"},
	{"encrcdsa", "an encrypted macOS disk image (dmg)" + unpackIt + "`hdiutil attach`"},
	{"LZIP\x01", "lzip data" + unpackIt + "`lzip -d`"},
	{"\x04\x22\x4d\x18", "LZ4 data" + unpackIt + "`lz4 -d`"},
	{"\x5d\x00\x00\x80\x00\xff\xff", "LZMA data" + unpackIt + "`xz -d`"},
}

func unopenedPackage(head []byte) finding {
	for _, p := range unopenedPackages {
		if bytes.HasPrefix(head, []byte(p.magic)) {
			return p.is
		}
	}
	return ""
}

func (f finding) isUnopenedPackage() bool { return strings.Contains(string(f), unpackIt) }

// isDiskImage looks at the trailer, since an image begins with whatever its first block is.
func isDiskImage(whole region) bool {
	const trailerSize = 512
	return string(whole.bytes(whole.size-trailerSize, 4)) == "koly"
}

func unknownExecutable(whole region, format string) error {
	const stubSize = 4 << 20
	stub := whole.bytes(0, stubSize)
	switch {
	case bytes.Contains(stub, []byte("Inno Setup Setup Data")):
		return fmt.Errorf("not opened: it is an Inno Setup installer%s`innoextract`", unpackIt)
	case bytes.Contains(stub, []byte(".wixburn")):
		return fmt.Errorf("not opened: it is a WiX installer%s`wix burn extract`", unpackIt)
	}
	return fmt.Errorf("not a V8 code cache: it is %s executable, but neither an installer that jscls knows, "+
		"nor one with an app inside it or in a resources folder beside it", format)
}
