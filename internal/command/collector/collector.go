// Package collector paces the garbage collector for a run of the command. Nearly all that the loader keeps lives
// to the end, so collecting often finds little: a small heap may grow far, and only a large one is kept tight.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// The heap may grow to floor and to three times what is live, but past ceiling only by minPercent.
	// GOMEMLIMIT would not do for the ceiling: a run that needs more would then do little but collect.
	floor   = 200 << 20
	ceiling = 780 << 20

	minPercent, usualPercent = 30, 200
)

// Tune sets the pace anew after each collection, unless the user has set GOGC.
func Tune() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

func pace(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}

// percent returns the GOGC for a heap of which so many bytes are live.
func percent(live uint64) int {
	live = max(live, 4<<20) // the runtime's own least heap, which it scales by GOGC
	goal := min(max(floor, live*(100+usualPercent)/100), ceiling)
	return max(int(goal*100/live)-100, minPercent)
}
