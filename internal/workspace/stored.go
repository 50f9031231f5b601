package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/cache/source"
)

// StoredSource returns the text that a single executable or pkg keeps for a cache, or nil, and what to say of it.
func (r *Reader) StoredSource(c *load.Cache) (text []byte, message string) {
	if c.Stored.Source == nil || r.NoSource {
		return nil, ""
	}
	text, err := c.Stored.Source.Read()
	var file *source.File
	if err == nil {
		file, err = source.Fit(c.Cache, c.Entry, string(text))
	}
	// V8 compares little more than the length, so a file can show one text and run another.
	if err == nil && file.Warning() != "" {
		err = errors.New(file.Warning())
	}
	if err != nil {
		return nil, fmt.Sprintf("%s: the source that it stores is not used: %v", c.Path, err)
	}
	return text, fmt.Sprintf("%s: %s is the real source, which the %s holds; --no-source reads the cache instead", c.Path, c.Entry, c.Container)
}

// fillInFromSources puts its stored source in the place of each cache that lacks some of its functions.
// A whole cache stays, as that is what runs.
func (r *Reader) fillInFromSources(ctx context.Context, parts []Part) (messages []string) {
	for i, p := range parts {
		if p.cache == nil || p.cache.entry.Source == nil || r.NoSource {
			continue
		}
		c, err := p.cache.Load(ctx, r.Options)
		if err != nil || c.RuntimeError != nil || len(c.Problems()) > 0 || c.LazyFunctions() == 0 {
			continue // reading the cache tells of these
		}
		text, message := r.StoredSource(c)
		if messages = append(messages, message); text != nil {
			p.IsScript = true
			parts[i] = Part{File: p.File, Size: int64(len(text)), other: AppFile{Ref: p.cache.Ref, other: *c.Stored.Source}}
		}
	}
	return messages
}
