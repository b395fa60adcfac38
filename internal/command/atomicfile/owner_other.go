//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// copyOwner does nothing where a new file takes its permissions from its directory.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
