// Package atomicfile replaces files so that no reader, and no crash, meets half of one.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces or creates the named file. An existing file keeps its owner, group and mode, and a
// symbolic link stays a link.
func Write(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	mode := fs.FileMode(0o644)
	old, err := os.Stat(name)
	if err == nil {
		if mode = old.Mode(); !mode.IsRegular() {
			return errors.New("not a regular file")
		}
	}
	// The go command ignores a name that starts with a dot, should one be left behind.
	temp, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name)+".*")
	if err != nil {
		return withoutPath(err)
	}
	_, err = temp.Write(data)
	owned := old == nil || copyOwner(temp, old) == nil // before Chmod, as it clears the setgid bit
	err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
	if err == nil && owned {
		if err = os.Rename(temp.Name(), name); err == nil {
			return nil
		}
	}
	_ = os.Remove(temp.Name()) // the first error is the one to tell
	if err == nil {
		err = overwrite(name, data)
	}
	return withoutPath(err)
}

// overwrite is for a file of another user's, since only root can give a new file away. It is not atomic, but the
// temporary file has just shown that there is room.
func overwrite(name string, data []byte) error {
	f, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil {
		err = f.Truncate(int64(len(data)))
	}
	return errors.Join(err, f.Sync(), f.Close())
}

// withoutPath hides the name of the temporary file, which would only puzzle.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
