package collector

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestLimitGivesWayToWhatIsLive(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	Tune()
	if got := debug.SetMemoryLimit(-1); got != softLimit {
		t.Fatalf("the limit of a small heap is %d", got)
	}
	large := make([]byte, softLimit) // never touched
	for range 1000 {
		if runtime.GC(); debug.SetMemoryLimit(-1) > softLimit {
			return
		}
		runtime.Gosched()
	}
	runtime.KeepAlive(large)
	t.Error("the limit stays below what is live")
}
