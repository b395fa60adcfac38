// Package smallfile reads files that have no reason to be large, and refuses the others before they fill the memory.
package smallfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A Limit is a size in bytes, and a whole number of MiB.
type Limit int

// MiB is the unit of a [Limit].
const MiB Limit = 1 << 20

func (l Limit) String() string { return fmt.Sprintf("%d MiB", l/MiB) }

// ErrTooLarge is the error for a file past its limit.
var ErrTooLarge = errors.New("the file is too large")

// Read returns the content of a file. It counts what it reads, since a pipe or a device has no size to ask for.
// The error does not repeat the path.
func Read(path string, limit Limit) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case len(data) > int(limit):
		return nil, ErrTooLarge
	}
	return data, nil
}

// ReadRegular is [Read] for a file that is read more than once. A pipe would block the second reader for good.
func ReadRegular(path string, limit Limit) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return Read(path, limit)
}

func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
