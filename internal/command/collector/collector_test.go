package collector

import "testing"

func TestPercent(t *testing.T) {
	for megabytes, want := range map[uint64]int{0: 4900, 50: 300, 200: 200, 390: 100, 700: 30, 8000: 30} {
		if got := percent(megabytes << 20); got != want {
			t.Errorf("percent(%d MB) = %d, want %d", megabytes, got, want)
		}
	}
}
