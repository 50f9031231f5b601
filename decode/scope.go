package decode

// ScopeType returns the kind of scope that a ScopeInfo describes; "" if it is not known.
func (c *Cache) ScopeType(v Value) string {
	s, _ := c.shapeOf(v, "ScopeInfo")
	if bits, number, ok := s.bits(fieldFlags, "scope_type"); ok && int(number) < len(bits.Values) {
		return bits.Values[number]
	}
	return ""
}
