// Package collector paces the garbage collector for a run of the command. Nearly all that the loader keeps lives
// to the end, so collecting often finds little: a small heap may grow far, and only a large one is kept tight.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// softLimit is the memory that a run keeps within for as long as what is live leaves room.
const softLimit = 940 << 20

// ballast is never touched, so it takes no memory. The collector counts it, and so skips the many
// cycles of a heap that is still small.
var ballast []byte //nolint:unused // only the collector reads it

// Tune trades some memory for time, unless the user has set GOGC or GOMEMLIMIT.
func Tune() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(200)
	ballast = make([]byte, 24<<20)
	follow(struct{}{})
}

// follow sets the limit, and again after each collection.
func follow(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(limit(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*byte), follow, struct{}{})
}

// limit leaves room above what is live. Under a fixed one, a run that needs more would do little but collect.
func limit(live int64) int64 { return max(softLimit, live+live/3) }
