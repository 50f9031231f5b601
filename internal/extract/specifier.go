package extract

// Specifier is the function of that name, for a caller that has only the parts.
func (*Parts) Specifier(from, to string) string { return Specifier(from, to) }
