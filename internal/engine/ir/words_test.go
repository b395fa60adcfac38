package ir

import "testing"

func TestMeansPause(t *testing.T) {
	for name, want := range map[string]bool{
		"Suspend": true, "IsPaused": true, "HasPausedAnnotation": true, "example.com/pause-reconciliation": true, "PAUSED": true,
		"PauseImage": false, "example.com/pause-image": false, "Menopause": false, "Suspenders": false, "": false,
	} {
		if MeansPause(name) != want {
			t.Errorf("MeansPause(%q) is not %t", name, want)
		}
	}
}
