package versions

// FlagsClassArguments reports whether a class template may keep a flag below its count
// of arguments. V8 8.4 does and 8.6 does not.
func (v Version) FlagsClassArguments() bool {
	return v.milestone() < Version{Major: 8, Minor: 6}.milestone()
}

// FlagsIn names the bits of the opcode's flag operand; nil if it has none, or they are not known.
func (op Opcode) FlagsIn(v Version) []BitField {
	if file := layouts(); file.bits[op.Name] != nil {
		return file.bitsReadings(op.Name, v)[0]
	}
	return nil
}

// FillsArraysByPlainStores reports whether bytecode may set an array literal's elements as
// it would any property. V8 7.0 does and 7.4 does not.
func (v Version) FillsArraysByPlainStores() bool {
	return v.milestone() < Version{Major: 7, Minor: 4}.milestone()
}
