package model

import (
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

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

func TestMakesError(t *testing.T) {
	for name, want := range map[ir.FuncName]bool{
		"example.com/logging/v2/kverrors.New": true,
		"example.com/errs/v3.Errorf":          true,
		"example.com/errs.Check":              false,
		"example.com/terraform/runner.New":    false,
	} {
		if got := MakesError(name); got != want {
			t.Errorf("MakesError(%s) = %t", name, got)
		}
	}
}
