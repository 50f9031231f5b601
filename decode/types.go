package decode

import (
	"strings"

	"github.com/jscls/jscls/versions"
)

// maxRoots is more roots than any V8 has.
const maxRoots = 1 << 13

// objectType is what all objects with one map have in common.
type objectType struct {
	name      string
	certainty Certainty
	layout    *layout
}

var unknownType objectType

func (c *Cache) typeOf(object int32) *objectType {
	if root := int(c.Objects[object].mapRoot); root < len(c.types) && c.types[root] != nil {
		return c.types[root]
	}
	return &unknownType
}

// Type names an object's type, as its map gives it.
func (c *Cache) Type(object int) (string, Certainty) {
	t := c.typeOf(int32(object))
	return t.name, t.certainty
}

// TypeOf names the type of the object that a value refers to; "" for any other value.
func (c *Cache) TypeOf(v Value) string {
	if v.Kind != ObjectRef {
		return ""
	}
	return c.typeOf(v.N).name
}

// typeNameOfMap falls back on the root's own name for a map with no layout.
func typeNameOfMap(root string) string {
	if name := versions.TypeOfMap(root); name != "" {
		return name
	}
	stem, isMap := strings.CutSuffix(root, "_map")
	if !isMap {
		return ""
	}
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(stem, func(r rune) bool { return r == '_' }) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}

// samples has some objects of each map, by Object.mapRoot.
type samples [][]int32

// A layout is tried on a few objects where it is known to be right, and on many
// otherwise, since some changes show only in rare objects.
const (
	fewSamples  = 8
	manySamples = 2000
)

func (c *Cache) sampleObjects() (byMap samples) {
	limit := manySamples
	if c.hasCheckedLayouts() {
		limit = fewSamples
	}
	for i := range c.Objects {
		root := int(c.Objects[i].mapRoot)
		if root >= len(byMap) {
			byMap = append(byMap, make(samples, root+1-len(byMap))...)
		}
		if root > 0 && len(byMap[root]) < limit {
			byMap[root] = append(byMap[root], int32(i))
		}
	}
	return byMap
}

func (c *Cache) hasCheckedLayouts() bool {
	return c.traits.Checked && c.Build.Identified && !c.asStranger
}

func (c *Cache) target() versions.Target {
	b := c.Build
	return versions.Target{Version: b.Version, SlotSize: b.SlotSize, PointerSize: b.PointerSize, Sandbox: b.Sandbox}
}

// layoutChoice is the layout that fits most of a type's samples.
type layoutChoice struct {
	layout  *layout // nil if the type has none
	fitting int
}

func (c *Cache) chooseLayout(typeName string, objects []int32) (best layoutChoice) {
	for l := range layoutsOf(typeName, c.target()) {
		choice := layoutChoice{layout: l}
		for i, object := range objects {
			if c.fits(object, choice.layout) {
				choice.fitting++
			} else if misses := i + 1 - choice.fitting; len(objects)-misses <= best.fitting || misses > len(objects)/2+1 {
				break
			}
		}
		if best.layout == nil || choice.fitting > best.fitting {
			best = choice
		}
		// Where the expected layout is known to be right, a few misfits are damage.
		if best.fitting == len(objects) || c.hasCheckedLayouts() && 2*best.fitting > len(objects) {
			break
		}
	}
	return best
}

// applyProfile types the objects by a profile's roots. It returns how many of the
// maps in use are no maps there or have objects that do not fit them, out of how many.
func (c *Cache) applyProfile(p *versions.Profile, byMap samples) (wrong, total int) {
	c.types = make([]*objectType, len(byMap))
	for root, objects := range byMap {
		if len(objects) > 0 && root <= len(p.Roots) {
			if name := typeNameOfMap(p.Roots[root-1].Name); name != "" {
				c.types[root] = &objectType{name: name, certainty: Known}
			}
		}
	}
	c.Build.Layouts = Known
	for root, objects := range byMap {
		if len(objects) == 0 {
			continue
		}
		total++
		t := c.types[root]
		if t == nil {
			wrong++
			continue
		}
		choice := c.chooseLayout(t.name, objects)
		switch {
		case 2*choice.fitting >= len(objects):
			t.layout = choice.layout
			if !c.hasCheckedLayouts() || !choice.layout.Expected {
				c.Build.Layouts = Inferred
			}
		case choice.layout != nil && c.hasCheckedLayouts() && choice.layout.Expected:
			// Kept, so that its objects are reported as damaged.
			t.layout = choice.layout
			wrong++
		default:
			wrong++
		}
	}
	return wrong, total
}

// verifyObjects reports the objects that are not what their maps say.
func (c *Cache) verifyObjects() (problems problemList) {
	severity := Warning
	if c.Build.Roots == Known && c.Build.Layouts == Known {
		severity = Damage
	}
	var s Shape
	reported := map[uint16]bool{}
	for i, object := range c.Objects {
		t, offset := c.typeOf(int32(i)), int(c.Tags[object.Tag].Offset)
		switch fits := c.shapeInto(&s, int32(i), t.layout); {
		case fits || !s.isWhole():
		case t.layout != nil:
			problems.add(offset, severity, "object #%d does not have the layout of a %s; it is shown as plain slots", i, t.name)
		case reported[object.mapRoot]:
		case t.name == "":
			reported[object.mapRoot] = true
			problems.add(offset, severity, "the type of object #%d, and of others with its map, is not known", i)
		default:
			reported[object.mapRoot] = true
			problems.add(offset, Warning, "no layout of %s is known for this build; such objects are shown as plain slots", t.name)
		}
	}
	return problems
}
