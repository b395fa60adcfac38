package ir

import "testing"

func TestMeansPause(t *testing.T) {
	for name, want := range map[string]bool{
		"Suspend": true, "IsPaused": true, "HasPausedAnnotation": true, "example.com/pause-reconciliation": true, "PAUSED": true,
		"isReconciliationStopped": true, "example.com/skip-reconcile": true, "SkipReconcileRoute": false, "StopReconciler": false,
		"PauseImage": false, "example.com/pause-image": false, "Menopause": false, "Suspenders": false, "": false,
	} {
		if MeansPause(name) != want {
			t.Errorf("MeansPause(%q) is not %t", name, want)
		}
	}
}
