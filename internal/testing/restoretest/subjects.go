package restoretest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/roundtrip"
)

// Subject is real code, in one file, that shows what it does when it is run.
type Subject struct{ Name, entry string }

// App is the sample app, without its dependencies.
var App = Subject{"app", `import "./src/main.ts"`}

// Libraries are some of the sample app's dependencies, each with a few calls.
var Libraries = []Subject{
	{"ms", `const ms = require("ms");
		for (const x of ["2 days", "1.5h", "-3 weeks", "nope", 60000, 2e8, 12]) console.log(ms(x), ms(x, { long: true }));`},
	{"json-schema-traverse", `require("json-schema-traverse")(
		{ properties: { "a/b": { items: [{ type: "string" }, { not: {} }] } }, anyOf: [{ enum: [1] }], other: {} },
		{ allKeys: true, cb: { pre: (...all) => console.log(all[1], all[4]), post: (_, at) => console.log(at) } });`},
	{"semver", `const parse = require("semver/functions/parse");
		for (const x of ["1.2.3", "v2.0.0-rc.1+b7", "1.2", "01.2.3"]) {
			const v = parse(x, { loose: x.length === 6 });
			console.log(v?.version, v?.compare("1.5.0"), v?.inc("prerelease", "beta").version, v?.inc("major").version);
		}`},
	{"lodash.isequal", `const isEqual = require("lodash.isequal");
		const make = () => [1, NaN, "a", [1, [2]], { a: { b: /x/ } }, new Map([[1, {}]]), new Set([2]), new Date(0), new Uint8Array(2)];
		for (const a of make()) console.log(make().map((b) => +isEqual(a, b)).join(""));`},
	{"fast-uri", `const uri = require("fast-uri");
		for (const x of ["https://me@Example.com:443/a/../b?q=%7e#f", "urn:uuid:0-1", "ws://[2001:db8::1]/é", "../c"])
			console.log(uri.parse(x), uri.normalize(x), uri.resolve("http://a/b/c", x), uri.equal(x, x.toLowerCase()));`},
}

func appFolder() (string, error) {
	tools, err := builders.Folder()
	return filepath.Join(filepath.Dir(tools), "app"), err
}

// Source is the subject's text.
func (s Subject) Source() (string, error) {
	folder, err := appFolder()
	if err != nil {
		return "", err
	}
	digest, files := sha256.New(), os.DirFS(folder)
	for _, root := range []string{"package-lock.json", "src"} {
		err = errors.Join(err, fs.WalkDir(files, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(files, path)
			digest.Write(text)
			return err
		}))
	}
	if err != nil {
		return "", err
	}
	options := builders.Options{"digest": fmt.Sprintf("%x", digest.Sum(nil))}
	if s == App {
		options["packages"] = "external"
	}
	return builders.Build(s.entry, builders.Step{Tool: "one-file", Options: options})
}

// Run gives the output of a text of the subject.
func (s Subject) Run(text string) (string, error) {
	folder, err := appFolder()
	scratch, scratchErr := os.MkdirTemp("", "subject")
	if err = errors.Join(err, scratchErr); err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	arguments := []string{filepath.Join(scratch, "main.js")}
	if err := os.WriteFile(arguments[0], []byte(text), 0o600); err != nil {
		return "", err
	}
	if s == App {
		arguments = []string{"--no-warnings", filepath.Join(folder, "driver", "drive.js"), arguments[0]}
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "node", arguments...)
	command.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(folder, "node_modules"))
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("it does not run: %w\n%.1000s", err, output)
	}
	return string(output), nil
}

// Trial compares builds of a subject with the subject.
type Trial struct {
	Subject
	node           *roundtrip.Node
	source, output string
	texts          []string
	remains        []string // of the source itself, which esbuild made
	tokens         int
}

// NewTrial looks at the source. Its strings are those that are left once it is compiled and restored.
func NewTrial(s Subject, node *roundtrip.Node) (t *Trial, err error) {
	t = &Trial{Subject: s, node: node}
	if t.source, err = s.Source(); err != nil {
		return nil, err
	}
	if t.output, err = s.Run(t.source); err != nil {
		return nil, err
	}
	parsed, err := program.Parse("", []byte(t.source))
	plain, plainErr := Through(node, t.source)
	if err = errors.Join(err, plainErr); err != nil {
		return nil, err
	}
	t.tokens, t.texts = tokensIn(string(printer.Print(parsed.Program))), textsIn(plain.Program.Program)
	// The helpers that restoring writes have strings too.
	inSource := strings.Join(textsIn(parsed.Program), "\x00")
	t.texts = slices.DeleteFunc(t.texts, func(text string) bool { return !strings.Contains(inSource, text) })
	t.remains = plain.Restored.Remains
	return t, nil
}

// Try builds and restores the subject. It is an error if a string is missing, if some obfuscation is
// said to remain, or if it behaves otherwise. The ratio is that of its tokens to the source's.
func (t *Trial) Try(chain ...builders.Step) (restored *Restored, ratio float64, err error) {
	built, err := builders.Build(t.source, chain...)
	if err != nil {
		return nil, 0, err
	}
	if restored, err = Through(t.node, built); err != nil {
		return nil, 0, err
	}
	ratio = float64(tokensIn(restored.Text)) / float64(t.tokens)
	all := strings.Join(textsIn(restored.Program.Program), "\x00")
	for _, text := range t.texts {
		if !strings.Contains(all, text) {
			return restored, ratio, fmt.Errorf("a string is missing: «%.80q»", text)
		}
	}
	output, err := t.Run(restored.Text)
	if err == nil && output != t.output {
		err = errors.New("it behaves differently")
	} else if remains := restored.Restored.Remains; err == nil && !slices.Equal(remains, t.remains) && len(remains) > 0 {
		err = fmt.Errorf("not undone: %s", strings.Join(remains, "; "))
	}
	return restored, ratio, err
}

func textsIn(tree *ast.Program) (texts []string) {
	tree.Main.Walk(func(n *ast.Node) bool {
		if n.Kind == ast.String {
			texts = append(texts, n.Text())
		}
		return true
	})
	return texts
}

var (
	commentLine = regexp.MustCompile(`(?m)^\s*//.*`)
	token       = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$]+|\.\.\.|[-+*/%&|^<>=!?]+|\S`)
)

func tokensIn(text string) int {
	return len(token.FindAllStringIndex(commentLine.ReplaceAllString(text, ""), -1))
}
