package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/jscls/jscls/versions"
)

// workerdOnly is what workerd has and Chromium lacks at the same V8: a patch of its
// own, and a fuzzer's hook that official builds leave out. workerd writes no
// caches and only stands in for Chromium, whose numbers these would shift.
var workerdOnly = []string{
	"promise_context_tag", "PromiseContextInit", "PromiseContextCheck", "PromiseResolveContextCheck",
	"WasmGenerateRandomModule",
}

// drop removes the roots and runtime functions with these names.
func drop(p *versions.Profile, names []string) {
	p.Roots = slices.DeleteFunc(p.Roots, func(root versions.Root) bool { return slices.Contains(names, root.Name) })
	p.Runtime = slices.DeleteFunc(p.Runtime, func(function versions.RuntimeFunction) bool { return slices.Contains(names, function.Name) })
}

// derive makes a profile for a build that cannot be had from the one named: less
// some entries and, unless minor is empty, under another minor's number.
func derive(dir, name, minor string, without []string) (*versions.Profile, error) {
	p, err := readProfile(dir, name)
	if err != nil {
		return nil, err
	}
	if minor != "" {
		p.Version = versions.Version{}
		if _, err := fmt.Sscanf(minor, "%d.%d", &p.Version.Major, &p.Version.Minor); err != nil {
			return nil, fmt.Errorf("%q is not a minor such as 14.4: %w", minor, err)
		}
	}
	p.Derived = true
	p.Source = "derived from " + name
	if len(without) > 0 {
		count := len(p.Roots) + len(p.Runtime)
		if drop(p, without); len(p.Roots)+len(p.Runtime) != count-len(without) {
			return nil, fmt.Errorf("%s does not have all of %v", name, without)
		}
		p.Source += " without " + strings.Join(without, ", ")
	}
	p.Builds = []versions.Build{{Source: p.Source, Version: p.Version}}
	return p, nil
}

// adopt adds runtime functions of the profile names[0], each after the one that it follows there.
func adopt(dir string, p *versions.Profile, names []string) error {
	other, err := readProfile(dir, names[0])
	if err != nil {
		return err
	}
	find := func(in *versions.Profile, name string) int {
		return slices.IndexFunc(in.Runtime, func(f versions.RuntimeFunction) bool { return f.Name == name })
	}
	for _, name := range names[1:] {
		there := find(other, name)
		if there < 1 || find(p, name) >= 0 || find(p, other.Runtime[there-1].Name) < 0 {
			return fmt.Errorf("%s of %s has no place in the copy", name, names[0])
		}
		p.Runtime = slices.Insert(p.Runtime, find(p, other.Runtime[there-1].Name)+1, other.Runtime[there])
	}
	p.Source += " with " + strings.Join(names[1:], ", ") + " of " + names[0]
	p.Builds[0].Source = p.Source
	return nil
}

var (
	functionKindEnum = regexp.MustCompile(`(?s)enum (?:class )?FunctionKind : uint8_t \{.*?\}`)
	enumerator       = regexp.MustCompile(`(?m)^ *k(\w+),`)
)

// readFunctionKindEnum reads the function kinds from the V8 header that declares them.
func readFunctionKindEnum(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var kinds []string
	for _, match := range enumerator.FindAllSubmatch(functionKindEnum.Find(text), -1) {
		if kind := string(match[1]); kind != "Invalid" {
			kinds = append(kinds, kind)
		}
	}
	if kinds == nil {
		return nil, fmt.Errorf("%s does not declare enum FunctionKind", path)
	}
	return kinds, nil
}

// borrowMissing fills in the function kinds, which only builds that can print
// objects name, and the intrinsics, which a compiler may have dissolved in code.
// They come from the profile named like, if there is one, or from the neighbours.
func borrowMissing(dir string, p *versions.Profile, like string) error {
	others, err := readProfiles(dir)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other *versions.Profile) bool { return like != "" && other.Name != like })
	v := p.Version
	if like != "" {
		if len(others) != 1 {
			return fmt.Errorf("there is no profile %s", like)
		}
		v = others[0].Version
	}
	if p.FunctionKinds == nil {
		p.FunctionKinds = agreedNames(others, v, func(p *versions.Profile) []string { return p.FunctionKinds })
	}
	if p.Intrinsics == nil {
		p.Intrinsics = agreedNames(others, v, func(p *versions.Profile) []string { return p.Intrinsics })
	}
	return nil
}

// agreedNames returns the names of a profile of v's minor, or else the first
// names, as far as the nearest older and newer profiles agree.
func agreedNames(profiles []*versions.Profile, v versions.Version, names func(*versions.Profile) []string) []string {
	var older, newer *versions.Profile
	for _, p := range profiles {
		switch order := compareMinors(p.Version, v); {
		case names(p) == nil:
		case order == 0:
			return names(p)
		case order < 0 && (older == nil || compareMinors(p.Version, older.Version) > 0):
			older = p
		case order > 0 && (newer == nil || compareMinors(p.Version, newer.Version) < 0):
			newer = p
		}
	}
	if older == nil || newer == nil {
		return nil
	}
	var agreed []string
	for i, name := range names(older) {
		if i == len(names(newer)) || name != names(newer)[i] {
			break
		}
		agreed = append(agreed, name)
	}
	return agreed
}

func compareMinors(a, b versions.Version) int {
	return cmp.Or(cmp.Compare(a.Major, b.Major), cmp.Compare(a.Minor, b.Minor))
}
