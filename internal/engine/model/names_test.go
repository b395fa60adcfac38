package model

import "testing"

func TestNegativePolarity(t *testing.T) {
	for name, want := range map[string]bool{
		"Degraded": true, "Stalled": true, "ReconcileError": true, "NoMatchingInstance": true, "PodsNotReady": true, "TLSFailed": true,
		"Installed": false, "ErrorPagesReady": false, "FailoverConfigured": false, "BlockDeviceAttached": false, "Notified": false, "": false,
	} {
		if NegativePolarity(name) != want {
			t.Errorf("NegativePolarity(%q) is not %t", name, want)
		}
	}
}
