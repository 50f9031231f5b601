package notes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jscls/jscls/internal/base/safefile"
)

const (
	formatVersion = 1
	maxFileSize   = 64 << 20
)

// file is the content of a notes file.
type file struct {
	Version int                       `json:"version"`
	Notes   []Note                    `json:"notes"`
	Unknown map[string]jsontext.Value `json:",embed"` //nolint:staticcheck // an option of go-json-experiment
	// digest is that of its bytes; "" if there is no such file.
	digest string
}

// readFile gives a file that is not there as one without notes.
func readFile(path string) (*file, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return &file{Version: formatVersion}, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is not a regular file of at most 64 MiB", path)
	}
	var data []byte
	if err := patiently(func() (err error) { data, err = os.ReadFile(path); return err }); err != nil {
		return nil, err
	}
	f, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return f, nil
}

func parse(data []byte) (*file, error) {
	damaged := func(cause error) error {
		return fmt.Errorf("is damaged, and is left as it is until it is mended or moved away: %w", cause)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, damaged(err)
	}
	// A later format may give the other fields other types.
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, damaged(withLine(text, err))
	}
	if head.Version > formatVersion {
		return nil, fmt.Errorf("is of format version %d and this jscls reads version %d: update jscls to use it", head.Version, formatVersion)
	}
	if head.Version < 1 {
		return nil, damaged(errors.New(`it has no "version"`))
	}
	f := &file{digest: digest(data)}
	if err := json.Unmarshal(text, f); err != nil {
		return nil, damaged(withLine(text, err))
	}
	return f, nil
}

func withLine(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.ByteOffset), syntax.Err)
	}
	if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("line %d: the value of %q has the wrong type", line(meaning.ByteOffset), meaning.JSONPointer)
	}
	return err
}

func (f *file) marshal() ([]byte, error) {
	slices.SortStableFunc(f.Notes, compareNotes)
	data, err := json.Marshal(f, jsontext.WithIndent("  "), json.Deterministic(true))
	return append(data, '\n'), err
}

// updateFile changes a file as it is on disk now, with other writers shut out. When it returns,
// the file is either whole and changed, or as it was. change reports whether it did anything.
func updateFile(ctx context.Context, path string, change func(*file) (bool, error)) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	unlock, err := lock(ctx, path)
	if err != nil {
		return fmt.Errorf("notes cannot be written to %s (the notesFolder setting and --notes name another place): %w", filepath.Dir(path), err)
	}
	defer unlock()
	f, err := readFile(path)
	if err != nil {
		return err
	}
	if changed, err := change(f); err != nil || !changed {
		return err
	}
	data, err := f.marshal()
	if err == nil && len(data) > maxFileSize {
		err = errors.New("it would be larger than 64 MiB")
	}
	if err == nil {
		err = patiently(func() error {
			return safefile.Write(path, func(w io.Writer) error { _, err := w.Write(data); return err })
		})
	}
	if err != nil {
		return fmt.Errorf("the note was not saved, and %s is as it was: %w", path, err)
	}
	return nil
}

const (
	lockPatience = 10 * time.Second
	retryDelay   = 5 * time.Millisecond
)

// lock shuts out the other writers of a file, at most until the process ends.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, errors.New("another program holds their lock"))
	defer cancel()
	// A lock on the folder needs no file that a killed writer would leave. Windows and NFS have none.
	folder := flock.New(filepath.Dir(path), flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS != "windows" {
		if isLocked, _ := folder.TryLockContext(ctx, retryDelay); isLocked {
			return func() { _ = folder.Close() }, nil
		}
	}
	return lockWithFile(ctx, path+".lock")
}

// lockWithFile has its file only while the lock is held.
func lockWithFile(ctx context.Context, path string) (unlock func(), err error) {
	for {
		l := flock.New(path, flock.SetPermissions(0o666))
		err := patiently(func() error { _, err := l.TryLockContext(ctx, retryDelay); return err })
		if err != nil && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			return nil, err
		}
		held, err := l.Stat()
		if named, _ := os.Stat(path); err == nil && named != nil && os.SameFile(held, named) {
			return func() { release(l) }, nil
		}
		_ = l.Close() // the holder before removed this file, so it shuts no one out
	}
}

// release removes the file under the lock. Windows allows that only once no one has it open.
func release(l *flock.Flock) {
	stays := os.Remove(l.Path()) != nil
	_ = l.Close() // the lock ends with the process at the latest
	if stays && runtime.GOOS == "windows" {
		_ = os.Remove(l.Path())
	}
}

// patiently tries again on Windows, which refuses a file for the moment that another process has it.
func patiently(try func() error) error {
	const tries = 40
	err := try()
	for n := 1; err != nil && runtime.GOOS == "windows" && n < tries; n++ {
		time.Sleep(retryDelay)
		err = try()
	}
	return err
}
