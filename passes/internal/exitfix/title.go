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
	text := parts[len(parts)-1]
	if len(parts) > 1 {
		text = strings.Join(parts[:len(parts)-1], ", ") + " and " + text
	}
	return strings.ToUpper(text[:1]) + text[1:] + " before returning"
}
