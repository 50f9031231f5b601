package container

// The limits, as docs/containers.md states them.
const (
	maxCacheSize  = 1 << 30  // one cache, and all decompression in one file
	maxExpansion  = 256      // decompressed bytes per stored byte,
	freeExpansion = 64 << 20 // on top of this many for the whole file
	maxWindow     = 16 << 20 // what a decompressor may hold back
	maxLayers     = 4        // compressions and prefixes around one cache
	maxTail       = 16 << 20 // bytes after a cache's end that are read with it
	maxHeld       = 16 << 20 // decompressed containers in memory; more goes to a temporary file
	maxDecoders   = 2        // at once, as each may have a large dictionary
	maxNesting    = 4        // containers around a container

	maxEntries   = 100_000   // caches in one file
	maxMembers   = 1_000_000 // files of any kind in one file
	maxIndexSize = 128 << 20 // a table of contents, and all the names made from it
	maxNameSize  = 4096
	maxDepth     = 256  // folders inside folders
	maxOverlap   = 4    // how many times over the members may cover their file
	maxMarkers   = 1000 // places in an executable that look like a blob
	maxProblems  = 100
)
