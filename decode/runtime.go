package decode

import (
	"slices"

	"github.com/jscls/jscls/versions"
)

// runtimeCall is one way in which a cache calls a runtime function.
type runtimeCall struct{ id, args int32 }

// explains reports whether a table has, at the call's id, a function that bytecode
// calls with that many arguments.
func (call runtimeCall) explainedBy(table []versions.RuntimeFunction) bool {
	if call.id < 0 || int(call.id) >= len(table) {
		return false
	}
	f := table[call.id]
	return (f.Args < 0 || f.Args == int(call.args)) && f.IsCalledByBytecode()
}

// nameRuntimeCalls trusts a runtime table only if it explains every call, since
// build options add and remove entries in the middle of it.
func (c *Cache) nameRuntimeCalls(p *program, calls map[runtimeCall]bool) {
	p.runtimeNames = map[int32]string{}
	if p.profile == nil {
		return
	}
	explainsAll := func(profile *versions.Profile) bool {
		for call := range calls {
			if !call.explainedBy(profile.Runtime) {
				return false
			}
		}
		return true
	}
	own := c.catalog.Own()
	p.intrinsics = slices.Contains(c.catalog.OwnNames(), p.Profile)
	for profile := range own {
		if c.catalog.IsBuildOf(profile) || explainsAll(profile) {
			p.RuntimeNames = Known
			if profile.Derived {
				p.RuntimeNames = Inferred
			}
			for call := range calls {
				if int(call.id) < len(profile.Runtime) {
					p.runtimeNames[call.id] = profile.Runtime[call.id].Name
				}
			}
			return
		}
	}
}

// OperandName names the runtime function, intrinsic or native context slot in an
// operand of that role.
func (c *Cache) OperandName(role OperandRole, operand int32) (string, Certainty) {
	p := c.lazy.program()
	name, certainty := "", p.Opcodes
	switch {
	case role == RuntimeOperand:
		name, certainty = p.runtimeNames[operand], p.RuntimeNames
	case !p.intrinsics:
	case role == IntrinsicOperand && int(operand) < len(p.profile.Intrinsics):
		name = p.profile.Intrinsics[operand]
	case role == NativeContextOperand:
		name = p.profile.ContextSlots[int(operand)]
	}
	if name == "" {
		return "", Unknown
	}
	return name, certainty
}
