//go:build !unix

package scratch

import "os"

func peakBytes(*os.ProcessState) int64 { return 0 }
