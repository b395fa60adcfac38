package inspect

import "github.com/reconcilelint/reconcilelint/internal/engine/trace"

// advice says what the functions setting can do about a gap.
func advice(gap trace.Gap) string {
	switch d := gap.Declare; {
	case d.Func == "":
		return "nothing can be declared in functions for this"
	case d.Indirect:
		return "declare " + string(d.Func) + " in functions, if it leaves the status alone"
	default:
		return "declare " + string(d.Func) + " in functions, with what it does to the status"
	}
}
