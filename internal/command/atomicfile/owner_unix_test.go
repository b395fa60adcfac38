//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOwnerAndModeAreKept(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can make a file of another user's")
	}
	const user, group, mode = 1234, 5678, 0o770 | fs.ModeSetgid
	name := filepath.Join(t.TempDir(), "p.go")
	if err := errors.Join(os.WriteFile(name, []byte("old"), 0o600), os.Chown(name, user, group), os.Chmod(name, mode), Write(name, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(name)
	if err != nil {
		t.Fatal(err)
	}
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != user || owner.Gid != group || info.Mode() != mode {
		t.Errorf("the file is %d:%d with mode %v", owner.Uid, owner.Gid, info.Mode())
	}
}

func TestOverwriteLeavesNoTail(t *testing.T) {
	name := filepath.Join(t.TempDir(), "p.go")
	if err := errors.Join(os.WriteFile(name, []byte("a long text"), 0o600), overwrite(name, []byte("short"))); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(name); string(text) != "short" {
		t.Errorf("the file holds %q", text)
	}
}
