package check

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/versions"
)

// When V8's checks changed. V8 10.2 verifies the checksum and 10.7 does not; in
// between, a cache's own checksum shows whether its V8 does.
var (
	sourceLastSince        = versions.Version{Major: 9, Minor: 5}
	checksumOptionalSince  = versions.Version{Major: 10, Minor: 3}
	checksumUncheckedSince = versions.Version{Major: 10, Minor: 7}
)

const recompile = "Compile the source again with the very runtime that will load it, or load the cache with the build that made it."

// judgement gathers the checks of one cache against one target.
type judgement struct {
	*Result
	cache  *decode.Cache
	target *target
	advice map[string]string // by check
	// undecided is a check on which the verdict hangs.
	undecided *Check
}

func judge(c *decode.Cache, t *target) *Result {
	j := &judgement{cache: c, target: t, advice: map[string]string{},
		Result: &Result{MadeBy: maker(c), Target: t.name, Assumes: []string{}, Warnings: []Warning{}}}
	steps := []func(){j.magic, j.version, j.source, j.cpuFeatures, j.flags, j.readOnlyChecksum, j.length, j.checksum}
	if j.since(sourceLastSince) {
		steps = append(slices.Delete(steps, 2, 3), j.source)
	}
	if c.Header.Size > len(c.Data) {
		steps = []func(){j.header}
	}
	for _, step := range steps {
		step()
	}
	j.conclude()
	j.warn()
	return j.Result
}

func (j *judgement) since(v versions.Version) bool {
	own := j.cache.Build.Version
	return own.Major > v.Major || own.Major == v.Major && own.Minor >= v.Minor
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
	return fmt.Sprintf("The cache is from V8 %s, and the runtime has V8 %s.", versionOf(j.cache), j.target.version)
}

func (j *judgement) version() {
	message := j.otherVersion()
	if j.target.sameVersion == Unknown {
		message = "The version hash fits no known V8 and embedder, so it cannot be compared with the runtime's version."
	}
	j.add("version_hash", j.target.sameVersion, versionOf(j.cache), j.target.version, message, recompile)
	j.decides()
}

func (j *judgement) source() {
	h := &j.cache.Header
	own, wanted := "a digest", "the loader passes the very source that was compiled"
	if h.SourceLength >= 0 {
		own = strconv.Itoa(h.SourceLength)
		wanted = fmt.Sprintf("the loader passes a source of %d UTF-16 units", h.SourceLength)
	}
	switch {
	case h.IsModule:
		wanted += ", as a module"
	case h.IsWrapped:
		wanted += ", as a function's body"
	}
	j.Assumes = append(j.Assumes, wanted)
	j.add("source_hash", Unknown, own, "", "Passes if "+wanted+".", "")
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

func (j *judgement) slotsDiffer() bool {
	return j.target.slotSize != 0 && j.target.slotSize != j.cache.Build.SlotSize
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

func (j *judgement) readOnlyChecksum() {
	const name = "read_only_checksum"
	if _, ok := j.cache.Header.Field(name); !ok {
		j.add(name, NotChecked, "", "", "This V8 has none: it trusts that the read-only heap is the same.", "")
		return
	}
	own := j.cache.Header.ReadOnlyChecksum
	var matching, differing []start
	var spare *start
	for _, s := range j.target.starts {
		s.Matches = s.checksum == own
		if s.File != "" {
			j.Snapshots = append(j.Snapshots, s.Snapshot)
		}
		switch {
		case s.isSpare && s.Matches:
			spare = &s
		case s.isSpare:
		case s.Matches:
			matching = append(matching, s)
		default:
			differing = append(differing, s)
		}
	}
	switch {
	case len(matching)+len(differing) == 0:
		j.add(name, Unknown, hex(own), "", "The runtime's V8 is too old to have one.", "")
	case len(differing) == 0:
		j.add(name, Pass, hex(own), hex(own), "", "")
	case len(matching) > 0 && !slices.ContainsFunc(differing, func(s start) bool { return !s.runsAsNode }):
		j.add(name, Pass, hex(own), hex(own), "", "")
		j.Assumes = append(j.Assumes, "the app itself loads the cache, and not the app run as Node")
	case len(matching) > 0:
		j.add(name, Unknown, hex(own), hex(own),
			fmt.Sprintf("The app has several snapshots, and the cache was made for the one used by %s. Processes that start from another reject it, or crash.", matching[0].UsedBy),
			"Load the cache only in that kind of process, or compile it in the kind that loads it (bytenode's options electron, electronMain and electronRenderer).")
		j.decides()
	case spare != nil:
		j.add(name, Fail, hex(own), hex(differing[0].checksum),
			"The cache was made by this runtime, but in "+spare.UsedBy+".", "Start the runtime in the same way when compiling and loading.")
	default:
		j.add(name, Fail, hex(own), hex(differing[0].checksum),
			"The cache was made with another read-only heap: by another build, for another platform or, in Electron, in another kind of process.", recompile)
	}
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
	switch h := &j.cache.Header; {
	case j.since(checksumUncheckedSince), j.since(checksumOptionalSince) && field.Value == 0:
		j.add("checksum", NotChecked, hex(field.Value), "", "This V8 verifies it only with --verify-snapshot-checksum.", "")
	case h.Size+h.PayloadLength > len(j.cache.Data):
		j.add("checksum", Unknown, hex(field.Value), "", "Part of the payload is missing.", "")
	case h.Size+h.PayloadLength < len(j.cache.Data):
		j.add("checksum", Fail, hex(field.Value), "the payload's",
			fmt.Sprintf("%d bytes follow the payload, and this V8 counts them into the checksum.", len(j.cache.Data)-h.Size-h.PayloadLength),
			fmt.Sprintf("Cut the file to %d bytes.", h.Size+h.PayloadLength))
	default:
		j.add("checksum", status(present && matches), hex(field.Value), "the payload's", "The file was changed after V8 wrote it.", copyAgain)
	}
}

// conclude takes the first failure, as V8 does, with and without the words
// that bytenode overwrites.
func (j *judgement) conclude() {
	failure := slices.IndexFunc(j.Checks, func(c Check) bool { return c.Status == Fail })
	j.Verdict, j.WithBytenode = Accepted, Accepted
	j.Summary = "Every check that the files can answer passes."
	if j.undecided != nil {
		j.Verdict, j.WithBytenode = CannotKnow, CannotKnow
		j.Summary, j.Advice = j.undecided.Message, j.advice[j.undecided.Name]
	}
	if failure >= 0 {
		c := j.Checks[failure]
		j.Verdict, j.Reason, j.Summary, j.Advice = Rejected, c.Name, c.Message, j.advice[c.Name]
	}
	if slices.ContainsFunc(j.Checks, func(c Check) bool { return c.Status == Fail && c.Name != "flag_hash" && c.Name != "cpu_features" }) {
		j.WithBytenode = Rejected
	}
	j.Bytenode = "It overwrites the flag hash at load, and passes a dummy source of the right length."
	if field, _ := j.cache.Header.Field("source_hash"); field.Size > 4 {
		// bytenode 1.7 writes to offset 12 whatever lies there.
		j.Bytenode = "It overwrites offset 12 at load, which in this V8 is not the flag hash but part of the source hash; that needs a bytenode that knows this header."
		if j.WithBytenode == Accepted {
			j.WithBytenode = CannotKnow
		}
	} else if slices.ContainsFunc(j.Checks, func(c Check) bool { return c.Name == "read_only_checksum" && (c.Status == Fail || c.Status == Unknown) }) {
		j.Bytenode += " On Node 24 and later, older bytenodes (such as 1.5.7) overwrite the read-only checksum too, which can turn the rejection into a crash."
	}
}
