// Package reasonguard shows dereferences behind tests that imply that the condition is there.
package reasonguard

import (
	fluxc "github.com/fluxcd/pkg/runtime/conditions"
	capic "sigs.k8s.io/cluster-api/util/conditions"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/forms/kit"
)

func A(w *shopv1.Widget) string {
	switch c := kit.Find(w, "Ready"); {
	case c == nil:
		return ""
	default:
		return c.Reason
	}
}

func B(w *shopv1.Widget) string {
	if fluxc.IsStalled(w) {
		return fluxc.Get(w, "Stalled").Reason
	}
	return ""
}

func C(w *shopv1.Widget) string {
	if fluxc.HasAnyReason(w, "Ready", "X") {
		return fluxc.Get(w, "Ready").Message
	}
	return ""
}

func D(w *shopv1.Widget) string {
	if capic.GetReason(w, "Ready") == "X" {
		return capic.Get(w, "Ready").Message
	}
	return ""
}

func E(w *shopv1.Widget) string {
	if capic.IsUnknown(w, "Ready") {
		return ""
	}
	return capic.Get(w, "Ready").Message
}

func F(w *shopv1.Widget) string {
	cp := w.DeepCopy()
	if !capic.IsTrue(w, "Ready") {
		return ""
	}
	return capic.Get(cp, "Ready").Message
}
