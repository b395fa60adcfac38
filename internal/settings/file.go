package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/reconcilelint/reconcilelint/internal/smallfile"
)

// The names of a settings file.
const (
	FileName    = ".reconcilelint.yml"
	AltFileName = ".reconcilelint.yaml"
)

// An Error says why settings cannot be used.
type Error struct {
	File  string // empty for inline settings
	Line  int    // 0 if the cause has no line
	Cause string
}

// Error returns "file:line: cause", without the parts that are not known.
func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Cause
	case e.Line == 0:
		return fmt.Sprintf("%s: %s", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

// Load reads the settings file at path, which may be a pipe. Any error is an [*Error].
func Load(path string) (*Settings, error) {
	data, err := smallfile.Read(path, MaxSize)
	if err != nil {
		return nil, unreadable(path, err)
	}
	return parseFile(path, data)
}

// parseFile is [Parse] for a file on disk, whose directory its paths start from.
func parseFile(path string, data []byte) (*Settings, error) {
	s, err := Parse(path, data)
	if err == nil && path != "" {
		s.File, s.Dir = path, filepath.Dir(path)
	}
	return s, err
}

// Find returns the settings file in dir or the nearest directory above it, with its content.
// The path is empty if there is none. Any error is an [*Error].
func Find(dir string) (path string, data []byte, err error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", nil, unreadable(dir, err)
	}
	for dir = abs; ; dir = filepath.Dir(dir) {
		path, data, err = findIn(dir)
		if path != "" || err != nil || dir == filepath.Dir(dir) {
			return path, data, err
		}
	}
}

func findIn(dir string) (path string, data []byte, err error) {
	for _, name := range []string{FileName, AltFileName} {
		candidate := filepath.Join(dir, name)
		// Lstat, so that a dangling link is an error and not a silent fall back to the defaults.
		if _, err := os.Lstat(candidate); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		if path != "" {
			return "", nil, &Error{File: path, Cause: AltFileName + " is in the same directory; keep only one of them"}
		}
		path = candidate
		if data, err = smallfile.ReadRegular(path, MaxSize); err != nil {
			return "", nil, unreadable(path, err)
		}
	}
	return path, data, nil
}

func unreadable(path string, err error) *Error {
	if errors.Is(err, smallfile.ErrTooLarge) {
		return &Error{File: path, Cause: tooLarge + "; check that this is the right file, or shorten it"}
	}
	return &Error{File: path, Cause: "cannot read the settings: " + err.Error()}
}
