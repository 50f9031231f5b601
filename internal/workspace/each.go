package workspace

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
)

// Options say how caches are loaded.
type Options struct {
	Runtime     string
	NotesFolder string // "" for beside the cache
}

// Load loads one cache. The entry may be left out if the file holds only one.
func Load(ctx context.Context, ref Ref, options Options) (*load.Cache, error) {
	file, err := container.Open(ref.Path)
	if err != nil {
		return nil, err
	}
	return load.FromFile(ctx, file, options.request(ref, poolOf(ref.Path, file)))
}

func (o Options) request(ref Ref, pool *load.Pool) load.Request {
	return load.Request{Path: ref.Path, Entry: ref.Entry, Runtime: o.Runtime, Pool: pool}
}

// Read returns the cache's bytes, from its V8 header on.
func (f Found) Read() ([]byte, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	return f.file.Read(f.Entry)
}

// Load decodes the cache and names its read-only references.
func (f Found) Load(ctx context.Context, options Options) (*load.Cache, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	return load.FromFile(ctx, f.file, options.request(f.Ref, f.pool))
}

// Each does work on caches, on all cores, and hands the results to emit in order. Only
// a few are under way at once, and a large cache is alone, so that memory follows the
// largest and not their sum. It stops at emit's first error. A panic reaches the caller.
func Each[T any](ctx context.Context, found []Found, work func(context.Context, Found) T, emit func(Found, T) error) error {
	return EachOf(ctx, found, func(f Found) int64 { return f.Size }, work, emit)
}

// EachOf is Each for items, such as pairs, that stand for so many bytes of caches.
func EachOf[I, T any](ctx context.Context, items []I, size func(I) int64, work func(context.Context, I) T, emit func(I, T) error) error {
	const bytesAtOnce, aheadPerCore = 16 << 20, 8
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	cores, room := runtime.GOMAXPROCS(0), semaphore.NewWeighted(bytesAtOnce)
	jobs, results := make(chan func() T, cores*aheadPerCore), make(chan func() T, cores*aheadPerCore)
	for range cores {
		workers.Go(func() {
			for job := range jobs {
				runQuietly(job)
			}
		})
	}
	workers.Go(func() {
		defer close(jobs)
		for _, item := range items {
			if room.Acquire(ctx, min(size(item), bytesAtOnce)) != nil {
				return
			}
			done := make(chan struct{})
			job := sync.OnceValue(func() (result T) {
				defer close(done)
				if ctx.Err() == nil {
					result = work(ctx, item)
				}
				return result
			})
			select {
			case results <- func() T { <-done; return job() }:
				jobs <- job
			case <-ctx.Done():
				return
			}
		}
	})
	for _, item := range items {
		select {
		case await := <-results:
			result := await()
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := emit(item, result); err != nil {
				return err
			}
			room.Release(min(size(item), bytesAtOnce))
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// runQuietly leaves a job's panic to the next call of the job, which repeats it.
func runQuietly[T any](job func() T) {
	defer func() { _ = recover() }()
	job()
}
