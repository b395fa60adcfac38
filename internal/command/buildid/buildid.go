// Package buildid identifies the running program: to people by its version, to caches by its contents.
package buildid

import (
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"sync"
)

// Executable returns the SHA-256 of the running program.
var Executable = sync.OnceValues(func() ([]byte, error) {
	// Where it exists, this names the running program even after a new one is installed over it.
	f, err := os.Open("/proc/self/exe")
	if err != nil {
		var path string
		if path, err = os.Executable(); err != nil {
			return nil, err
		}
		if f, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	h := sha256.New()
	_, err = io.Copy(h, f)
	return h.Sum(nil), errors.Join(err, f.Close())
})

// Version returns the module version that the go command recorded: a tag, or for a build from a
// clone a pseudo-version that ends in the commit. It is "devel" if there is none.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
