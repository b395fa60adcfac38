// Package buildid identifies the running program: to people by its version, to caches by its contents.
package buildid

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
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

// Version returns the module version that the go command recorded, with the commit if it was built from a
// clone. It is "devel" if there is none.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return devel
	}
	return versionOf(info)
}

const devel = "devel"

func versionOf(info *debug.BuildInfo) string {
	// The version that a go.mod requires says nothing of what it is replaced by.
	version := cmp.Or(info.Main.Replace, &info.Main).Version
	if version == "" || version == "(devel)" {
		version = devel
	}
	for _, s := range info.Settings {
		// A pseudo-version has this much of the commit already, and a tag has none.
		if commit := fmt.Sprintf("%.12s", s.Value); s.Key == "vcs.revision" && !strings.Contains(version, commit) {
			return fmt.Sprintf("%s (%s)", version, commit)
		}
	}
	return version
}
