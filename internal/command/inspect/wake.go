package inspect

import (
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// wakeText says in a word or two what starts the next pass.
func wakeText(w trace.Wake) string {
	switch {
	case w.By == trace.WokenByWatch && w.Kind != "":
		return w.Kind.Short() + " watch"
	case w.By == trace.WokenByWatch:
		return "any watch"
	case w.By == trace.WokenByDelay && w.Delay > 0:
		return "delay " + w.Delay.String()
	case w.By == trace.WokenByUnknown || w.By == "":
		return unknown
	}
	return string(w.By)
}

// wakeCell draws the eye to an exit that nothing follows up.
func wakeCell(wakes values) display.Cell {
	cell := wakes.cell()
	switch cell.Ink = display.Plain; {
	case wakes.has(string(trace.WokenByNothing)):
		cell.Ink = display.Yellow
	case slices.Equal(slices.Collect(maps.Keys(wakes)), []string{unknown}):
		cell.Ink = display.Dim
	}
	return cell
}
