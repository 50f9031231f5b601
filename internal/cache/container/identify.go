package container

import (
	"bytes"
	"math"
	"unicode/utf8"
)

// A finding says what some bytes are, in words that follow "it is".
type finding string

const (
	aCache        finding = "a V8 code cache"
	anAsar        finding = "an asar archive"
	emptyFile     finding = "empty"
	plainText     finding = "text, such as JavaScript source, not compiled code"
	tooShort      finding = "under 4 bytes long"
	tooManyLayers finding = "more than the limit of 4 layers of compression"
	unknownData   finding = "data of an unknown kind; a cache's third and fourth bytes are de c0"
	randomData    finding = "data that looks encrypted or compressed"
	spiderMonkey  finding = "SpiderMonkey bytecode"
)

func (f finding) isCertain() bool { return f != unknownData && f != randomData && f != tooShort }

// hintFor tells what else is called so, if the file is named like a cache.
func (f finding) hintFor(path string) string {
	if !isNamedAsCache(path) {
		return ""
	}
	return map[finding]string{
		unknownData:  " (Cocos2d games also name their encrypted scripts .jsc)",
		randomData:   "; Cocos2d and Cocos Creator write such .jsc files (XXTEA), and some apps encrypt their caches",
		spiderMonkey: ", as in a Cocos2d .jsc file",
	}[f]
}

// identify names what a file that is not a cache is, from its head.
func identify(head []byte) finding {
	has := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case len(head) == 0:
		return emptyFile
	case isText(head):
		return plainText
	case len(head) < 4:
		return tooShort
	case isAsar(head):
		return anAsar
	case isCompileCache(head):
		return "a " + CompileCache
	case isChromiumEntry(head):
		return "a " + ChromiumEntry
	case isSEABlob(head):
		return "a " + SingleBlob
	case executableFormat(head) != "":
		return finding(executableFormat(head) + " executable")
	case isSnapshot(head):
		return "a V8 snapshot blob, which is part of a runtime"
	case has("\x19\xda\x43\x01"):
		return "a Node startup snapshot"
	case le.Uint16(head[2:]) == 0xB973, bytes.HasPrefix(head[4:], []byte("cocos_xdr")):
		return spiderMonkey
	case isJavaScriptCore(head):
		return "JavaScriptCore bytecode, as in a .jsc file from Bun or WebKit"
	case has("\xc6\x1f\xbc\x03\xc1\x03\x19\x1f"):
		return "Hermes bytecode, as in a React Native app"
	case has("\x00asm"):
		return "a WebAssembly module"
	case isArchive(head):
		return "an archive"
	case isSQLite(head):
		return "an SQLite database"
	case unopenedPackage(head) != "":
		return unopenedPackage(head)
	case bytes.Contains(head[:min(len(head), 10)], []byte("\uFFFD\uFFFD")):
		return "binary data that was saved as UTF-8 text, which destroys a cache"
	case looksRandom(head):
		return randomData
	default:
		return unknownData
	}
}

// executableFormat names the format with its article, or returns "".
func executableFormat(head []byte) string {
	if len(head) < 64 {
		return ""
	}
	switch string(head[:4]) {
	case "\x7fELF":
		return "an ELF"
	case "\xce\xfa\xed\xfe", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "\xca\xfe\xba\xbf":
		return "a Mach-O"
	}
	if string(head[:2]) == "MZ" && !isText(head) {
		return "a Windows"
	}
	return ""
}

func isText(head []byte) bool {
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return true // UTF-16
	}
	for len(head) > 0 && utf8.FullRune(head) {
		r, size := utf8.DecodeRune(head)
		if r == utf8.RuneError && size == 1 || r < ' ' && (r < '\t' || r > '\r') {
			return false
		}
		head = head[size:]
	}
	return true
}

// isSnapshot looks for V8's version, which follows a small count of contexts
// and two or three more words.
func isSnapshot(head []byte) bool {
	if len(head) < 80 || le.Uint32(head) > 64 {
		return false
	}
	for _, offset := range []int{12, 16} {
		version, _, _ := bytes.Cut(head[offset:offset+64], []byte{0})
		if bytes.Count(version, []byte(".")) >= 2 && '0' <= version[0] && version[0] <= '9' && isText(version) {
			return true
		}
	}
	return false
}

// isJavaScriptCore counts absent pointers, which that format writes as the
// largest 64-bit integer. It has no magic.
func isJavaScriptCore(head []byte) bool {
	absent := 0
	for ; len(head) >= 8; head = head[8:] {
		if le.Uint64(head) == math.MaxInt64 {
			absent++
		}
	}
	return absent >= 4
}

// looksRandom counts distinct bytes: chance gives about 220 in 512, and 57 in 64.
func looksRandom(head []byte) bool {
	var seen [256]bool
	distinct := 0
	for _, b := range head {
		if !seen[b] {
			seen[b] = true
			distinct++
		}
	}
	return len(head) >= 32 && distinct >= 200*len(head)/(len(head)/2+256)
}
