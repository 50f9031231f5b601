package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/heap"
)

// Loader is the code that hands a cache to V8.
type Loader string

// The loaders. NoLoader passes the cache as it is, with its real source.
const (
	NoLoader     Loader = "none"
	Bytenode     Loader = "bytenode"
	ElectronVite Loader = "electron-vite"
)

// Loaders lists them.
var Loaders = []Loader{Bytenode, ElectronVite, NoLoader}

// kind is what a cache's source was compiled as; "" if that is not known.
type kind string

const (
	script       kind = "a script"
	functionBody kind = "a function's body"
	module       kind = "a module"
)

func (k kind) differsFrom(other kind) bool { return k != "" && other != "" && k != other }

func kindOf(c *decode.Cache) kind {
	switch {
	case c.Header.IsModule:
		return module
	case c.Header.IsWrapped:
		return functionBody
	}
	// Older headers do not tell a function's body from a script. The body is the
	// only function that its top level creates, and spans the same source.
	h, found := heap.Of(c), kind("")
	for i := range min(len(c.Functions), functionsAtStart) {
		switch syntax := h.Function(i).Syntax; {
		case syntax == heap.Wrapped:
			return functionBody
		case syntax != heap.UnknownSyntax:
			found = script
		}
	}
	return found
}

// Functions are in source order, so those that begin at the source's start come first.
const functionsAtStart = 4

// outcome is a verdict with its cause.
type outcome struct {
	verdict                 Verdict
	reason, summary, advice string
}

// patched are the checks whose words bytenode overwrites.
var patched = []string{"flag_hash", "cpu_features"}

func (j *judgement) conclude() {
	plain, lenient := j.outcomeWithout(), j.outcomeWithout(patched...)
	bytenode, vite := j.underBytenode(lenient), j.underVite(plain, lenient)
	j.Verdict, j.Reason, j.Summary, j.Advice = plain.verdict, plain.reason, plain.summary, plain.advice
	j.WithBytenode, j.WithElectronVite = bytenode.verdict, vite.verdict
	j.outcomes = map[Loader]outcome{Bytenode: bytenode, ElectronVite: vite}
	j.warn(lenient.verdict != Rejected)
}

// outcomeWithout takes the first failure, as V8 does.
func (j *judgement) outcomeWithout(ignored ...string) outcome {
	failure := slices.IndexFunc(j.Checks, func(c Check) bool { return c.Status == Fail && !slices.Contains(ignored, c.Name) })
	switch {
	case failure >= 0:
		c := j.Checks[failure]
		return outcome{Rejected, c.Name, c.Message, j.advice[c.Name]}
	case j.damage != "":
		return outcome{Broken, "", j.damage, copyAgain}
	case j.target.misfit != "":
		return outcome{CannotKnow, "", j.target.misfit, "Compile once for each architecture, and let the app choose by process.arch."}
	case j.undecided != nil:
		return outcome{CannotKnow, "", j.undecided.Message, j.advice[j.undecided.Name]}
	case j.target.isAbsent:
		return outcome{CannotKnow, "", "No runtime was given or found, so only the file itself was checked.", "Name the runtime with --runtime, or a cache that it wrote with --against."}
	}
	return outcome{Accepted, "", "Every check that the files can answer passes.", ""}
}

func (j *judgement) underBytenode(lenient outcome) outcome {
	o, note := j.underScriptLoader("bytenode", lenient, "", container.Brotli)
	if o.reason != loaderReason && slices.ContainsFunc(j.Checks, func(c Check) bool {
		return c.Name == "read_only_checksum" && (c.Status == Fail || c.Status == Unknown)
	}) {
		note += " On Node 24 and later, older bytenodes (such as 1.5.7) overwrite the read-only checksum too, which can turn the rejection into a crash."
	}
	j.Bytenode = note
	return o
}

// underVite goes by the prefix, since electron-vite writes its loader beside the caches.
func (j *judgement) underVite(plain, lenient outcome) outcome {
	if j.cache.Stored.Wrapping == container.VitePrefix {
		j.ElectronVite = "From release 6, which writes this prefix, it patches nothing, and passes a dummy function body of the prefix's length."
		if j.cache.Header.SourceLength < 0 && plain.verdict != Rejected {
			return outcome{CannotKnow, "", digestMessage, ""}
		}
		return plain
	}
	o, note := j.underScriptLoader("electron-vite", lenient, "")
	if j.ElectronVite = note; o.reason != loaderReason {
		j.ElectronVite = "Up to release 5 it loads as bytenode does. Release 6 refuses a file without its prefix."
	}
	return o
}

const (
	loaderReason  = "loader"
	digestMessage = "The header holds a digest of the source, which a loader's dummy source does not have."
)

// underScriptLoader is for a loader that reads a file in one of these wrappings,
// overwrites its flag hash, and runs it as a script with a dummy source.
func (j *judgement) underScriptLoader(name string, lenient outcome, wrappings ...string) (o outcome, note string) {
	refuse := func(advice, format string, args ...any) (outcome, string) {
		message := fmt.Sprintf(format, args...)
		return outcome{Rejected, loaderReason, message, advice}, message
	}
	stored := j.cache.Stored
	field, _ := j.cache.Header.Field("source_hash")
	switch {
	case stored.Owner != "":
		return refuse("Leave out --loader.", "The cache is part of a %s, which %s cannot read.", stored.Owner, name)
	case !slices.Contains(wrappings, stored.Wrapping) && strings.HasPrefix(stored.Wrapping, container.VitePrefix):
		return refuse("Load it with electron-vite's loader.", "The file has electron-vite's prefix, on which %s throws.", name)
	case !slices.Contains(wrappings, stored.Wrapping):
		return refuse("Decompress the file.", "The file is wrapped in %s, on which %s throws.", stored.Wrapping, name)
	case j.kind.differsFrom(script):
		return refuse("Compile it with "+name+", as CommonJS.", "The cache is of %s, and %s throws on all but a script's.", j.kind, name)
	case field.Size > 4:
		note = "It overwrites offset 12 at load, which in this V8 is not the flag hash but part of the source hash; that needs a " + name + " that knows this header."
		if lenient.verdict == Accepted {
			return outcome{CannotKnow, "", note, ""}, note
		}
		return lenient, note
	}
	return lenient, "It overwrites the flag hash at load, and passes a dummy source of the right length."
}
