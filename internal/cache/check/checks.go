package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/versions"
)

const recompile = "Compile the source again with the very runtime that will load it, or load the cache with the build that made it."

// judgement gathers the checks of one cache against one target.
type judgement struct {
	*Result
	cache  *load.Cache
	kind   kind
	damage string
	rules  versions.LoadRules
	target *target
	advice map[string]string // by check
	// undecided is a check on which the verdict hangs.
	undecided *Check
}

func judge(c *load.Cache, t *target) *Result {
	j := &judgement{cache: c, kind: kindOf(c.Cache), damage: damage(c), rules: versions.LoadRulesOf(c.Build.Version), target: t, advice: map[string]string{},
		Result: &Result{V8: versionOf(c.Cache), MadeBy: maker(c.Cache), Target: t.name, Assumes: []string{}, Warnings: []Warning{}}}
	steps := []func(){j.magic, j.version, j.source, j.cpuFeatures, j.flags, j.readOnlyChecksum, j.length, j.checksum}
	switch {
	case c.Header.Size > len(c.Data):
		steps = []func(){j.header}
	case t.isAbsent:
		steps = []func(){j.source, j.length, j.checksum}
	case j.rules.ChecksSourceLast:
		steps = append(slices.Delete(steps, 2, 3), j.source)
	}
	j.container()
	for _, step := range steps {
		step()
	}
	j.conclude()
	return j.Result
}

func status(passes bool) Status {
	if passes {
		return Pass
	}
	return Fail
}

func hex(word uint32) string { return fmt.Sprintf("%08x", word) }

// add records a check. The message is for any status but Pass.
func (j *judgement) add(name string, s Status, own, expected, message, advice string) {
	c := Check{Name: name, Status: s, Offset: -1, Cache: own, Expected: expected, Message: message}
	if field, ok := j.cache.Header.Field(name); ok {
		c.Offset = field.Offset
	}
	if s == Pass {
		c.Message = "As V8 expects."
	}
	j.Checks = append(j.Checks, c)
	j.advice[name] = advice
}

// decides marks the last check as one without which there is no verdict.
func (j *judgement) decides() {
	if last := j.Checks[len(j.Checks)-1]; last.Status == Unknown && j.undecided == nil {
		j.undecided = &last
	}
}

const rebuild = "Build the app again."

const copyAgain = "Copy or build the file again, and move it as binary: text mode and Git's line-ending conversion damage it."

func (j *judgement) header() {
	j.add("header", Fail, strconv.Itoa(len(j.cache.Data)), strconv.Itoa(j.cache.Header.Size),
		"The file ends inside its header.", copyAgain)
}

func (j *judgement) magic() {
	message := "The runtime is another build: the magic number counts V8's external references, which change with V8's version, patches and build options."
	if j.target.sameVersion == Fail {
		message = j.otherVersion()
	}
	own := j.cache.Header.Magic
	j.add("magic", status(own == j.target.magic), hex(own), hex(j.target.magic), message, recompile)
}

func (j *judgement) otherVersion() string {
	return fmt.Sprintf("The cache is from V8 %s, and the runtime has V8 %s.", versionOf(j.cache.Cache), j.target.version)
}

func (j *judgement) version() {
	message := j.otherVersion()
	if j.target.sameVersion == Unknown {
		message = "The version hash fits no known V8 and embedder, so it cannot be compared with the runtime's version."
	}
	j.add("version_hash", j.target.sameVersion, versionOf(j.cache.Cache), j.target.version, message, recompile)
	j.decides()
}

// container is the check of a container that verifies its own files, before V8 sees them.
func (j *judgement) container() {
	stored := j.cache.Stored
	discarder := map[string]string{container.CompileCache: "Node", container.ChromiumEntry: "Chromium"}[stored.Owner]
	if discarder == "" {
		return
	}
	j.add("container", status(len(stored.Problems) == 0), "", "",
		fmt.Sprintf("%s discards this file and compiles the source instead: %s.", discarder, strings.Join(stored.Problems, "; ")),
		"Nothing: the file is written anew.")
}

func (j *judgement) source() {
	const name = "source_hash"
	h := &j.cache.Header
	own, wanted := "a digest", "the loader passes the very source that was compiled"
	if h.SourceLength >= 0 {
		own = strconv.Itoa(h.SourceLength)
		wanted = fmt.Sprintf("the loader passes a source of %d UTF-16 units", h.SourceLength)
	}
	if j.kind == module || j.kind == functionBody {
		wanted += ", as " + string(j.kind)
	}
	hasPrefix, declared := j.cache.Stored.Wrapping == container.VitePrefix, int64(j.cache.Stored.PrefixLength)
	switch {
	case hasPrefix && j.kind.differsFrom(functionBody):
		j.add(name, Fail, own, "", fmt.Sprintf("The cache is of %s, and the prefix has electron-vite load it as %s.", j.kind, functionBody), rebuild)
	case hasPrefix && h.SourceLength >= 0 && declared != int64(h.SourceLength):
		j.add(name, Fail, own, strconv.FormatInt(declared, 10), "electron-vite's prefix gives another length for the source than the cache does.", rebuild)
	case !hasPrefix && j.cache.Stored.Owner == "" && j.kind.differsFrom(j.target.kind):
		j.otherKind(own)
	default:
		j.Assumes = append(j.Assumes, wanted)
		j.add(name, Unknown, own, "", "Passes if "+wanted+".", "")
	}
}

// otherKind is for a cache that was not compiled in the way that the other cache was.
func (j *judgement) otherKind(own string) {
	const advice = "Compile it as the loader does (vm.Script, vm.compileFunction or a module), or compare it with a cache of its own kind."
	message := fmt.Sprintf("The cache is of %s, and the other of %s.", j.kind, j.target.kind)
	ours, theirs := &j.cache.Header, &j.target.other.Header
	if ours.IsModule != theirs.IsModule || ours.IsWrapped != theirs.IsWrapped {
		j.add("source_hash", Fail, own, "", message+" V8 rejects it if it is loaded as the other is.", advice)
		return
	}
	message += " This V8 does not notice if it is loaded as the other is, and then runs it wrongly or aborts."
	j.add("source_hash", Unknown, own, "", message, advice)
	j.decides()
	j.addWarning(OtherKind, message)
}

// compareSetting checks a word that only a running process knows.
func (j *judgement) compareSetting(name, assumption, differs, advice string) {
	own, _ := j.cache.Header.Field(name)
	if other := j.target.other; other != nil {
		if theirs, ok := other.Header.Field(name); ok {
			j.add(name, status(own.Value == theirs.Value), hex(own.Value), hex(theirs.Value), differs, advice)
			return
		}
	}
	j.Assumes = append(j.Assumes, assumption)
	j.add(name, Unknown, hex(own.Value), "",
		"Cannot be known without running the runtime; passes if "+assumption+". Compare with a cache that it wrote (--against).", "")
}

func (j *judgement) cpuFeatures() {
	if _, ok := j.cache.Header.Field("cpu_features"); ok {
		j.compareSetting("cpu_features", "the processor has the same features as the one that compiled it",
			"The cache was compiled on a processor with other features.", "Compile on the machine that loads it, or load it with bytenode.")
	}
}

// slotsDiffer does not trust a damaged stream, from which the slot size is worked out.
func (j *judgement) slotsDiffer() bool {
	return j.damage == "" && j.target.slotSize != 0 && j.target.slotSize != j.cache.Build.SlotSize
}

func (j *judgement) flags() {
	if j.slotsDiffer() && j.target.other == nil {
		j.add("flag_hash", Fail, hex(j.cache.Header.FlagHash), "",
			"One of the two builds compresses pointers, as Electron does and Node does not, and V8 counts that among its flags.", recompile)
		return
	}
	j.compareSetting("flag_hash", "the runtime has the same V8 flags as when the cache was made",
		"The two caches were made with different V8 flags.",
		"Set the same V8 flags when compiling and loading: look at the command line, NODE_OPTIONS, --js-flags and v8.setFlagsFromString.")
}

func (j *judgement) length() {
	h := &j.cache.Header
	room := len(j.cache.Data) - h.Size
	j.add("payload_length", status(h.PayloadLength <= room), strconv.Itoa(h.PayloadLength), "at most "+strconv.Itoa(room),
		fmt.Sprintf("The file is cut short: %d bytes are missing.", h.PayloadLength-room), copyAgain)
}

func (j *judgement) checksum() {
	field, _ := j.cache.Header.Field("checksum")
	matches, present := j.cache.ChecksumMatches()
	trailing := int64(len(j.cache.Data)-j.cache.Header.Size-j.cache.Header.PayloadLength) + j.cache.Stored.Unread
	switch h := &j.cache.Header; {
	case j.rules.SkipsChecksum, j.rules.SkipsZeroChecksum && field.Value == 0:
		j.add("checksum", NotChecked, hex(field.Value), "", "This V8 verifies it only with --verify-snapshot-checksum, so a change that leaves the stream well-formed goes unseen.", "")
	case trailing < 0:
		j.add("checksum", Unknown, hex(field.Value), "", "Part of the payload is missing.", "")
	case trailing > 0:
		j.add("checksum", Fail, hex(field.Value), "the payload's",
			fmt.Sprintf("%d bytes follow the payload, and this V8 counts them into the checksum.", trailing),
			fmt.Sprintf("Cut the file to %d bytes.", h.Size+h.PayloadLength))
	default:
		j.add("checksum", status(present && matches), hex(field.Value), "the payload's", "The file is damaged: it was changed after V8 wrote it.", copyAgain)
	}
}
