package exitfix

import (
	"strings"
)

// actions is what a fix makes an exit do.
type actions struct{ lowers, setsGeneration, writes bool }

// title names each action, as in "Lower Ready, set observedGeneration and write the status before returning".
func (x *exit) title(a actions) string {
	var parts []string
	if a.lowers {
		parts = append(parts, "lower "+x.r.Ready)
	}
	if a.setsGeneration {
		parts = append(parts, "set observedGeneration")
	}
	if a.writes {
		parts = append(parts, "write the status")
	}
	if last := len(parts) - 1; last > 0 {
		parts = []string{strings.Join(parts[:last], ", "), "and", parts[last]}
	}
	text := strings.Join(append(parts, "before returning"), " ")
	return strings.ToUpper(text[:1]) + text[1:]
}
