package model

import "strings"

// StaysOnHost reports whether a function of a package that [LeavesProcess] only parses, builds a request or
// uses the local machine, so that its failure is no service's.
func StaysOnHost(name string) bool {
	for _, prefix := range []string{"os.", "net.Parse", "net.Split", "net.IP.", "net/http.NewRequest", "net/http.Parse"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
