// Package grow makes room in maps and slices only when it is needed.
package grow

import "slices"

// Put sets an entry of a map that may still be nil.
func Put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// Zeroed returns a slice of zero values, in the memory of s if that has room.
func Zeroed[T any](s []T, length int) []T {
	s = slices.Grow(s[:0], length)[:length]
	clear(s)
	return s
}

// Reuse adds an element to a list, and returns both. That is the one which the list had there before
// it was cut short, if any, so the caller resets it.
func Reuse[T any](list []*T) ([]*T, *T) {
	last := len(list)
	if list = slices.Grow(list, 1)[:last+1]; list[last] == nil {
		list[last] = new(T)
	}
	return list, list[last]
}

// Take returns a new zero value from a spare batch. The next batch is about as large as the count
// that was taken so far, so that a small program allocates little and a large one seldom.
func Take[T any](spare *[]T, taken int) *T {
	const largestBatch = 1024
	if len(*spare) == 0 {
		*spare = make([]T, min(1+taken, largestBatch))
	}
	next := &(*spare)[0]
	*spare = (*spare)[1:]
	return next
}
