package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jscls/jscls/versions"
)

// readTables reads all of a profile that is in the executable itself.
func readTables(m *image) (*versions.Profile, error) {
	p := &versions.Profile{Roots: readRootNames(m), FunctionKinds: readFunctionKinds(m)}
	_, p.Sandbox = first(m.find([]byte("address space for the V8 sandbox")))
	var versionErr, opcodeErr, runtimeErr error
	p.Version, versionErr = readVersion(m)
	p.Opcodes, opcodeErr = readOpcodes(m)
	p.Runtime, runtimeErr = readRuntime(m)
	p.Intrinsics = readIntrinsics(m, p.Runtime)
	p.ContextSlots = readContextSlots(m)
	return p, errors.Join(versionErr, opcodeErr, runtimeErr)
}

var versionString = regexp.MustCompile(`^(?:[89]|1\d)\.\d\.\d{2,3}(?:\.\d{1,3})?(?:-[a-z]+[.0-9]*)?\x00`)

func readVersion(m *image) (versions.Version, error) {
	number := func(name string) int {
		return m.int32(m.symbols["_ZN2v88internal7Version6"+name+"_E"].start)
	}
	if _, ok := m.symbols["_ZN2v88internal7Version6major_E"]; ok {
		return versions.Version{Major: number("major"), Minor: number("minor"), Build: number("build"), Patch: number("patch")}, nil
	}
	var found []versions.Version
	for at := range m.search(1, func(at int) bool {
		return m.mem[at-1] == 0 && '1' <= m.mem[at] && m.mem[at] <= '9' && versionString.Match(m.bytes(at, 40))
	}) {
		var v versions.Version
		_, _ = fmt.Sscanf(string(m.bytes(at, 40)), "%d.%d.%d.%d", &v.Major, &v.Minor, &v.Build, &v.Patch)
		if !slices.Contains(found, v) {
			found = append(found, v)
		}
	}
	if len(found) > 1 {
		// Other libraries' versions have three numbers, as V8's has only before its first patch.
		found = slices.DeleteFunc(found, func(v versions.Version) bool { return v.Patch == 0 })
	}
	if len(found) != 1 {
		return versions.Version{}, fmt.Errorf("want one string that looks like V8's version, found %v", found)
	}
	return found[0], nil
}

func readRootNames(m *image) []versions.Root {
	table, ok := m.symbols["_ZN2v88internal10RootsTable11root_names_E"]
	if code, isOld := m.symbols["_ZN2v88internal14V8HeapExplorer22GetStrongGcSubrootNameEPNS0_6ObjectE"]; isOld && !ok {
		return readProfilerRootNames(m, code)
	}
	if !ok {
		table = findRootNames(m)
	}
	var roots []versions.Root
	for at := table.start; at < table.end; at += 8 {
		roots = append(roots, versions.Root{Name: m.name(m.pointer(at))})
	}
	return roots
}

// readProfilerRootNames is for V8 7.0 and older, where only the heap profiler
// names the roots: one call after another is given a field of the heap in rsi and
// that field's name. It leaves out the last few roots, which no cache can refer to.
func readProfilerRootNames(m *image, code span) []versions.Root {
	names := map[int]string{} // by the field's offset
	offset, name := 0, ""
	for at := code.start; at < code.end; at++ {
		if value, length := m.load(at); length > 0 && m.name(value) != "" {
			name = m.name(value)
			at += length - 1
		} else if value, length := m.fieldIntoRSI(at); length > 0 {
			offset = value
			at += length - 1
		}
		if offset != 0 && name != "" {
			names[offset] = name
			offset, name = 0, ""
		}
	}
	var roots []versions.Root
	for i, offset := range slices.Sorted(maps.Keys(names)) {
		if i > 0 && names[offset-8] == "" {
			break // a gap would misplace what follows it
		}
		roots = append(roots, versions.Root{Name: names[offset]})
	}
	return roots
}

// findRootNames finds the run of pointers to names that holds the roots' names.
func findRootNames(m *image) span {
	isName := func(at int) bool { return m.name(m.pointer(at)) != "" }
	for at := range m.pointersTo("free_space_map") {
		table := span{at, at}
		// Newer versions put the most used constants before the maps.
		for before := at - 8; before > at-8*64 && isName(before); before -= 8 {
			if m.name(m.pointer(before)) == "undefined_value" {
				table.start = before
			}
		}
		for isName(table.end) {
			table.end += 8
		}
		if table.end-table.start > 8*400 {
			return table
		}
	}
	return span{}
}

// readRuntime reads kIntrinsicFunctions, whose entries are an id, a type, a
// pointer to the name, a pointer to the code and the argument count.
func readRuntime(m *image) ([]versions.RuntimeFunction, error) {
	const entrySize, nameOffset, argsOffset = 32, 8, 24
	for at := range m.pointersTo("ThrowSymbolIteratorInvalid") {
		start := at - nameOffset - entrySize*m.int32(at-nameOffset)
		var functions []versions.RuntimeFunction
		for entry := start; m.int32(entry) == len(functions); entry += entrySize {
			name := m.name(m.pointer(entry + nameOffset))
			if name == "" {
				break
			}
			functions = append(functions, versions.RuntimeFunction{Name: name, Args: int(int8(m.byte(entry + argsOffset)))})
		}
		if len(functions) > 300 {
			return functions, nil
		}
	}
	return nil, errors.New("found no table of runtime functions")
}

// readIntrinsics reads the switch in IntrinsicsHelper::ToRuntimeId.
func readIntrinsics(m *image, runtime []versions.RuntimeFunction) []string {
	isInline := func(id int) bool { return 0 <= id && id < len(runtime) && runtime[id].Name[0] == '_' }
	namesOf := func(ids []int) []string {
		var names []string
		for _, id := range ids {
			if !isInline(id) || slices.Contains(names, runtime[id].Name) {
				break
			}
			names = append(names, runtime[id].Name)
		}
		if !slices.Contains(names, "_CreateJSGeneratorObject") || !slices.Contains(names, "_CreateAsyncFromSyncIterator") {
			return nil
		}
		return names
	}
	const most = 64
	function := m.symbols["_ZN2v88internal11interpreter16IntrinsicsHelper11ToRuntimeIdENS2_11IntrinsicIdE"]
	for _, table := range m.jumpTables(function) {
		// The function begins by comparing edi with the last id.
		compare := bytes.Index(m.mem[function.start:table.site], []byte{0x83, 0xff})
		if names := namesOf(m.caseValues(table, m.byte(function.start+compare+2)+1, isInline)); compare >= 0 && names != nil {
			return names
		}
	}
	for _, width := range []int{4, 2} {
		id := func(at int) int { return m.int32(at) & (1<<(8*width) - 1) }
		for at := range m.search(width, func(at int) bool {
			return isInline(id(at)) && isInline(id(at+width)) && strings.HasPrefix(runtime[id(at)].Name, "_AsyncFunctionAwait")
		}) {
			ids := make([]int, most)
			for i := range ids {
				ids[i] = id(at + width*i)
			}
			// A run of consecutive numbers is some other table.
			if names := namesOf(ids); names != nil && !slices.IsSorted(ids[:len(names)]) {
				return names
			}
		}
	}
	return nil
}

// readContextSlots reads the names of the native context's slots, as far as a
// one-byte operand reaches, from the heap profiler's array of indices and names.
func readContextSlots(m *image) map[int]string {
	const entrySize = 16
	for at := range m.pointersTo("global_proxy_object") {
		slots := map[int]string{}
		firstSlot := m.int32(at - 8)
		for index := firstSlot; index < 256 && m.int32(at-8) == index; index, at = index+1, at+entrySize {
			slots[index] = m.name(m.pointer(at))
		}
		if len(slots) > 100 {
			return slots
		}
	}
	return readContextSlotSwitch(m)
}

// readContextSlotSwitch reads NameForNativeContextIndex, for the versions that
// lack that array. In all of them four common slots precede the named ones.
func readContextSlotSwitch(m *image) map[int]string {
	const firstSlot = 4
	slots := map[int]string{}
	for _, names := range m.switchNames("global_proxy_object", "reflect_construct", 256-firstSlot) {
		if names[1] != "embedder_data" {
			continue // an earlier table that runs on into this one
		}
		// The first case is not a function, and some compilers fold it into other code.
		for i := 1; i < len(names) && names[i] != ""; i++ {
			slots[firstSlot+i] = names[i]
		}
	}
	return slots
}

var functionKindName = regexp.MustCompile(`Function|Module|Constructor|Method`)

// readFunctionKinds reads the switch in FunctionKind2String, which only builds
// that can print objects have.
func readFunctionKinds(m *image) []string {
	for _, names := range m.switchNames("NormalFunction", "DefaultDerivedConstructor", 33) {
		end := slices.IndexFunc(names, func(name string) bool { return !functionKindName.MatchString(name) })
		if end > 0 && names[0] == "NormalFunction" && slices.Contains(names[:end], "ConciseMethod") {
			return names[:end]
		}
	}
	return nil
}
