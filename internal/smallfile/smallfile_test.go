//go:build unix

package smallfile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipe(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadRegular(pipe, MiB); err == nil {
		t.Error("ReadRegular took a pipe")
	}
	go func() {
		w, err := os.OpenFile(pipe, os.O_WRONLY, 0)
		for block := make([]byte, 4096); err == nil; {
			_, err = w.Write(block)
		}
		_ = w.Close()
	}()
	if _, err := Read(pipe, MiB); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a pipe without end: got %v", err)
	}
}
