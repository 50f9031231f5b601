// Package versions holds everything that differs between V8 builds, as embedded
// data, and names the build behind a cache's header. No other package compares
// V8 version numbers.
package versions
