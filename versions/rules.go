package versions

// FlagsClassArguments reports whether a class template may keep a flag below its count
// of arguments. V8 8.4 does and 8.6 does not.
func (v Version) FlagsClassArguments() bool {
	return v.milestone() < Version{Major: 8, Minor: 6}.milestone()
}
