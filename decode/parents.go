package decode

import "strings"

// role is what an object has to do with the tree of functions.
type role uint8

const (
	noRole role = iota
	functionRole
	arrayRole // a constant pool, or a list of declarations in one
	bytecodeRole
)

var rolesByType = map[string]role{
	"SharedFunctionInfo": functionRole, "FixedArray": arrayRole, "TrustedFixedArray": arrayRole, "BytecodeArray": bytecodeRole,
}

func (c *Cache) objectRoles() []role {
	var byMap [maxRoots + 1]role
	for root, t := range c.types {
		if t != nil {
			byMap[root] = rolesByType[t.name]
		}
	}
	roles := make([]role, len(c.Objects))
	for i := range c.Objects {
		roles[i] = byMap[c.Objects[i].mapRoot]
	}
	return roles
}

// findHolders returns, for each function and array, the first bytecode that refers to it,
// or array that a bytecode leads to; 0, which is the first function, if none does.
func (c *Cache) findHolders(roles []role) []int32 {
	holders := make([]int32, len(c.Objects))
	for i := range c.Tags {
		tag := &c.Tags[i]
		held := tag.Value()
		if held.Kind != ObjectRef || roles[held.N] == noRole || tag.Owner <= 0 || holders[held.N] != 0 {
			continue
		}
		if owner := roles[tag.Owner]; owner == bytecodeRole || owner == arrayRole && holders[tag.Owner] != 0 {
			holders[held.N] = tag.Owner
		}
	}
	return holders
}

// findParents goes by constant pools, since the source range of a class's field
// initializer also covers the class's methods. Ranges serve for a function that no
// bytecode creates.
func (c *Cache) findParents(roles []role, holders []int32) {
	var enclosing []int32
	for i := range c.Functions {
		f := &c.Functions[i]
		const deepestInPool = 2
		holder := holders[f.Object]
		for depth := 0; depth < deepestInPool && roles[holder] == arrayRole; depth++ {
			holder = holders[holder]
		}
		if roles[holder] == bytecodeRole && !f.IsTopLevel() {
			f.Parent = c.functionOf[holder] - 1
		}
		for len(enclosing) > 0 && c.Functions[enclosing[len(enclosing)-1]].End < f.End {
			enclosing = enclosing[:len(enclosing)-1]
		}
		if f.Parent < 0 && f.Start >= 0 && len(enclosing) > 0 {
			f.Parent, f.ParentInferred = enclosing[len(enclosing)-1], true
		}
		if !strings.Contains(c.FunctionKind(f), "Initializer") {
			enclosing = append(enclosing, int32(i))
		}
	}
	c.breakParentCycles()
}

// breakParentCycles makes the functions a forest, whatever the file claims.
func (c *Cache) breakParentCycles() {
	walkedFrom := make([]int32, len(c.Functions))
	for i := range c.Functions {
		at, mark := int32(i), int32(i+1)
		for at >= 0 && walkedFrom[at] == 0 {
			walkedFrom[at] = mark
			at = c.Functions[at].Parent
		}
		if at >= 0 && walkedFrom[at] == mark {
			c.problems.add(c.offsetOf(c.Functions[at].Object), Damage, "function #%d is created inside itself", c.Functions[at].Object)
			c.Functions[at].Parent = -1
		}
	}
}
