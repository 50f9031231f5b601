//go:build !wine

package lift_test

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

var damagedFixtures = []string{
	"node-24.12.0/features.jsc", "node-16.20.2/features.jsc", "node-20.20.2/module.jsc", "node-26.10.0/classic-script.jsc",
	"node-10.22.0/classic.jsc", "node-20.20.2/sample.jsc",
}

func readFixture(name string) []byte {
	return must(os.ReadFile(filepath.Join(testdata, "caches", name)))
}

// checkParses fails on a panic, or on text that does not compile. The text is never run.
func checkParses(t *testing.T, node *roundtrip.Node, data []byte) {
	result, err := roundtrip.Decompile(data)
	if err != nil {
		if strings.HasPrefix(err.Error(), "panic") {
			t.Error(err)
		}
		return
	}
	if _, err := node.Compile(result.Text, result.Form()); err != nil {
		path := filepath.Join(t.ArtifactDir(), "decompiled.txt")
		t.Errorf("%v in %s (%v)", err, path, os.WriteFile(path, []byte(result.Text), 0o600))
	}
}

// Most changes to a cache stop its stream. These keep it whole, and so reach the passes.
func TestForgedBytecodeAndStringsGiveTextThatParses(t *testing.T) {
	const forgeries = 60
	node, random := startNode(t), rand.New(rand.NewPCG(1, 1))
	for _, name := range damagedFixtures {
		original := readFixture(name)
		cache := must(decode.Decode(context.Background(), original))
		var code decode.Code
		for range forgeries {
			data := append([]byte(nil), original...)
			for range 8 {
				if cache.Disassemble(random.IntN(len(cache.Functions)), &code); len(code.Bytes) > 0 {
					data[code.Offset+random.IntN(len(code.Bytes))] = code.Bytes[random.IntN(len(code.Bytes))] + byte(random.IntN(3)) - 1
				}
			}
			for range 40 {
				const hostile = "`\"'\\/*\n\r${}()[]#;\x00\x1b 1"
				if at := random.IntN(len(data) - 3); strings.Trim(string(data[at:at+3]), "abcdefghijklmnopqrstuvwxyz") == "" {
					data[at+1] = hostile[random.IntN(len(hostile))]
				}
			}
			t.Run(name, func(t *testing.T) { checkParses(t, node, data) })
		}
	}
}

func FuzzDecompile(f *testing.F) {
	node := startNode(f)
	for _, name := range damagedFixtures {
		f.Add(readFixture(name))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkParses(t, node, data) })
}
