package container

import (
	"bufio"
	"encoding/json"
	"errors"
)

// errStopped ends a walk whose scan has reached a limit and has said so.
var errStopped = errors.New("stopped at a limit")

// A jsonReader reads a table of contents in its own order, a value at a time.
type jsonReader struct {
	*json.Decoder
	start int64
}

func newJSONReader(r region) jsonReader {
	return jsonReader{json.NewDecoder(bufio.NewReaderSize(r.reader(), 64<<10)), r.offset}
}

func (j jsonReader) offset() int64 { return j.start + j.InputOffset() }

// object calls field for each key, and field must read the value.
func (j jsonReader) object(field func(key string) error) error {
	if token, err := j.Token(); err != nil {
		return err
	} else if token != json.Delim('{') {
		return errors.New("expected an object")
	}
	for j.More() {
		token, err := j.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // Token lets nothing else stand here
		if err := field(key); err != nil {
			return err
		}
	}
	_, err := j.Token()
	return err
}

func (j jsonReader) skip() error { return j.Decode(new(ignoredValue)) }

type ignoredValue struct{}

func (*ignoredValue) UnmarshalJSON([]byte) error { return nil }
