package obfuscator

// AcceptAllPieces takes whatever stands in a guard's place for one, and tells of it, until stop is called.
func AcceptAllPieces(tell func(digest, role string)) (stop func()) {
	before := isKnownPiece
	isKnownPiece = func(digest, role string) bool {
		tell(digest, role)
		return true
	}
	return func() { isKnownPiece = before }
}
