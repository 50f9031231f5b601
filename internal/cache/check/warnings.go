package check

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
)

const (
	maxListed     = 10
	maxNameLength = 80
)

// warn adds what goes wrong after V8 has accepted the cache, if it can get that far.
func (j *judgement) warn(canBeAccepted bool) {
	if canBeAccepted {
		j.warnOfHeap()
		j.warnOfDamage()
	}
	// The other containers that load their caches have the sources too.
	if owner := j.cache.Stored.Owner; owner == "" || owner == container.PkgExecutable {
		j.Warnings = append(j.Warnings, Stripped(j.cache.Cache)...)
	}
	if j.cache.Stored.Owner == "" && j.kind != module {
		j.warnOfImports()
	}
}

func (j *judgement) warnOfHeap() {
	const outcome = " V8 will then read other objects in place of the built-in names, and may crash. "
	switch {
	case j.slotsDiffer():
		j.addWarning(ForeignHeap, "The two builds have slots of different sizes, and bytenode hides that from V8."+outcome+recompile)
	case j.target.foreignHeap && j.damage == "":
		j.addWarning(ForeignHeap, "The cache was made by another build of this V8, with another read-only heap, which its header does not show."+outcome+recompile)
	}
}

// damage says what in the file cannot be as it was written, or returns "".
func damage(c *load.Cache) string {
	// A tail that was not read is the last problem, and does no harm.
	if problems := c.Stored.Problems; len(problems) > int(min(c.Stored.Unread, 1)) {
		return "The file around the cache is damaged: " + problems[0] + "."
	}
	// A cache that is only beyond our tables must not be called damaged.
	for _, p := range c.Problems() {
		if p.Severity == decode.Damage && c.Build.Identified {
			return fmt.Sprintf("The stream is damaged at offset %08x (%s). V8 does not check the stream, and may crash on it.", p.Offset, p.Message)
		}
	}
	return ""
}

func (j *judgement) warnOfDamage() {
	if j.damage != "" {
		j.addWarning(Damaged, j.damage)
	} else if matches, checked := j.cache.ChecksumMatches(); checked && !matches {
		j.addWarning(Damaged, "The checksum does not match, so the file was changed after V8 wrote it; this V8 will load it all the same.")
	}
}

func (j *judgement) warnOfImports() {
	c, w := j.cache.Cache, Warning{Kind: DynamicImport}
	var code decode.Code
	for i := range c.Functions {
		if c.Disassemble(i, &code); callsRuntime(c, &code, "DynamicImportCall") {
			w.add(c, &c.Functions[i])
		}
	}
	if w.Count > 0 {
		w.Message = count(w.Count, "function") + " found to call import(). That throws under bytenode and electron-vite, " +
			"whose loaders give V8 no way to import. Use require(), or keep the import() in a file that is not compiled."
		j.Warnings = append(j.Warnings, w)
	}
}

func callsRuntime(c *decode.Cache, code *decode.Code, function string) bool {
	for i := range code.Instructions {
		if in := &code.Instructions[i]; code.Opcode(in).Roles[0] == decode.RuntimeOperand {
			if name, _ := c.OperandName(decode.RuntimeOperand, in.Operands[0]); name == function {
				return true
			}
		}
	}
	return false
}

func (j *judgement) addWarning(kind, message string) {
	j.Warnings = append(j.Warnings, Warning{Kind: kind, Message: message})
}

// Stripped returns what breaks when a cache is loaded without its source. It
// needs no runtime.
func Stripped(c *decode.Cache) []Warning {
	lazy, arrows := Warning{Kind: NeverCompiled}, Warning{Kind: AsyncArrow}
	for i := range c.Functions {
		f := &c.Functions[i]
		if f.IsLazy {
			lazy.add(c, f)
		}
		if c.FunctionKind(f) == "AsyncArrowFunction" {
			arrows.add(c, f)
		}
	}
	lazy.Message = count(lazy.Count, "function") + " never compiled. V8 compiles such a function from the source " +
		"when it is first called, so it fails if the source is stripped. Compile with --no-lazy, as bytenode does."
	arrows.Message = count(arrows.Count, "async arrow function") + " found. bytenode reports that these crash Electron " +
		"and Puppeteer when the source is stripped. Turn them into ordinary async functions before compiling."
	var warnings []Warning
	for _, w := range []Warning{lazy, arrows} {
		if w.Count > 0 {
			warnings = append(warnings, w)
		}
	}
	return warnings
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun + " was"
	}
	return fmt.Sprintf("%d %ss were", n, noun)
}

func (w *Warning) add(c *decode.Cache, f *decode.Function) {
	if w.Count++; w.Count <= maxListed {
		w.Functions = append(w.Functions, Function{nameOf(c, f), int(c.Tags[c.Objects[f.Object].Tag].Offset)})
	}
}

func nameOf(c *decode.Cache, f *decode.Function) string {
	for _, v := range []decode.Value{f.Name, f.InferredName} {
		text := c.Text(nil, v, maxNameLength)
		switch {
		case text.Certainty == decode.Unknown && v.Kind == decode.ReadOnlyHeap:
			return "(unresolved name)"
		case len(text.Bytes) > 0:
			name := strings.ToValidUTF8(string(text.Bytes), "\uFFFD")
			if text.Cut {
				name += "…"
			}
			if text.Certainty == decode.Inferred {
				name += " (inferred)"
			}
			return name
		}
	}
	return "(anonymous)"
}
