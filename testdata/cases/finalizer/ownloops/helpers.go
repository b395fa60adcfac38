package ownloops

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func isDeleting(obj metav1.Object) bool { return obj.GetDeletionTimestamp() != nil }

func holds(obj metav1.Object) bool {
	for _, f := range obj.GetFinalizers() {
		if f == release {
			return true
		}
	}
	return false
}

func letGo(obj metav1.Object) {
	var kept []string
	for _, f := range obj.GetFinalizers() {
		if f != release {
			kept = append(kept, f)
		}
	}
	obj.SetFinalizers(kept) // expect: finalizer/early-removal
}
