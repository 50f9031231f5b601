package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jscls/jscls/internal/cache/snapshot"
	"github.com/jscls/jscls/versions"
)

func rootsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "roots PATTERN",
		Short: "Compare the snapshots of the builds whose label matches with the roots of their V8's profiles",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			pattern, err := regexp.Compile(args[0])
			if err != nil {
				return err
			}
			origins, err := readOrigins(originsFile)
			failures := []error{err}
			for _, o := range origins {
				if pattern.MatchString(o.label) && !o.isByHand() && !o.probe {
					if err := printRootsVerdicts(o); err != nil {
						failures = append(failures, fmt.Errorf("%s: %w", o.label, err))
					}
				}
			}
			return errors.Join(failures...)
		},
	}
}

func printRootsVerdicts(o origin) error {
	path, err := o.fetch()
	if err != nil {
		return err
	}
	blobs, err := openOrigin(o, path)
	if err != nil {
		return err
	}
	heap, err := blobs[0].Heap()
	if err != nil {
		return err
	}
	verdict := errors.New("no profile has its roots")
	for _, name := range versions.Nearest(blobs[0].Version) {
		p := versions.Load(name)
		if p.Version.MinorString() != blobs[0].Version.MinorString() {
			break
		}
		compare, how := compareRootTable, "the same at every index"
		if len(heap.Roots) == 0 {
			compare, how = compareStaticRoots, "the same strings"
		}
		err := compare(heap, p.Roots)
		if err == nil && len(heap.Roots) == 0 && o.isInGit() && blobs[0].Contexts > 1 {
			err, how = compareLandmarks(path, p), how+", and the most used at the same index"
		}
		if err != nil {
			how = "differs: " + err.Error()
		} else {
			verdict = nil
		}
		fmt.Printf("%s\t%s\t%s\n", o.label, name, how)
	}
	return verdict
}

// compareRootTable checks each read-only root's kind and, for a string, its text.
func compareRootTable(heap *snapshot.Heap, roots []versions.Root) error {
	for i, at := range heap.Roots[:min(len(heap.Roots), len(roots))] {
		if at < 0 {
			continue
		}
		o, root := heap.Objects[at], roots[i]
		if root.IsString && (o.Kind != snapshot.String || o.Text != root.Text) || isMap(root) != (o.Kind == snapshot.Map) {
			return fmt.Errorf("root %d is the %v %q, not %s", i, o.Kind, o.Text, root.Name)
		}
	}
	return nil
}

func isMap(root versions.Root) bool {
	return strings.HasSuffix(root.Name, "_map") && root.Name != "empty_ordered_hash_map"
}

// compareStaticRoots does without a table. V8 makes the strings among its roots in
// one go, so a string that was added or dropped there shows.
func compareStaticRoots(heap *snapshot.Heap, roots []versions.Root) error {
	missing := map[string]bool{}
	for _, root := range roots {
		if root.IsString && len(root.Text) > 1 {
			missing[root.Text] = true
		}
	}
	var extra []string
	var previousIsRoot bool
	for i, o := range heap.Objects {
		isString := o.Kind == snapshot.String && len(o.Text) > 1
		if isString && !missing[o.Text] && previousIsRoot && i+1 < len(heap.Objects) && missing[heap.Objects[i+1].Text] {
			extra = append(extra, o.Text)
		}
		previousIsRoot = isString && missing[o.Text]
		delete(missing, o.Text)
	}
	if len(missing) > 0 || len(extra) > 0 {
		return fmt.Errorf("it lacks the strings %q and adds %q", slices.Sorted(maps.Keys(missing)), extra)
	}
	return nil
}

// landmarks are roots, from all along the list, that a snapshot's contexts use at
// least landmarkUses times. They use those next to them less often, or never.
var landmarks = []string{"get_string", "stack_string", "toString_string", "to_string_tag_symbol", "accessor_pair_map", "prototype_info_map"}

const landmarkUses = 14

// compareLandmarks counts, in the whole file, the bytes that refer to a root by its index.
func compareLandmarks(path string, p *versions.Profile) error {
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	tag := byte(slices.Index(versions.TagSets(p.Version)[0].Names[:], "RootArray"))
	uses := func(index int) int {
		return bytes.Count(file, binary.LittleEndian.AppendUint16([]byte{tag}, uint16(index<<2|1)))
	}
	for _, name := range landmarks {
		i := slices.IndexFunc(p.Roots, func(root versions.Root) bool { return root.Name == name })
		if uses(i) < landmarkUses {
			return fmt.Errorf("the index of %s is used only %d times", name, uses(i))
		}
	}
	return nil
}
