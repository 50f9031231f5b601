//go:build !linux

package decode

func makeLarge[T any](room int) []T { return make([]T, 0, room) }
