package model

import "go/types"

// An Owning is what a library's function has to do with owner references.
type Owning uint8

// The ownings, with the arguments that come first.
const (
	NoOwning        Owning = iota
	SetsOwner              // owner, child: the reference is a plain one
	SetsController         // owner, child
	MakesController        // owner: returns a controller's reference
	MarksController        // none: makes some reference a controller's
)

// OwningOf returns what a function, or a variable that holds one, has to do with owner references.
func OwningOf(function types.Object) Owning {
	switch function.Name() { // spares building the name of every callee
	case "SetOwnerReference", "SetControllerReference", "NewControllerRef", "WithController", "AsController":
	default:
		return NoOwning
	}
	switch Unversioned(function.Pkg().Path()) + "." + function.Name() {
	case ctrlRoot + "/pkg/controller/controllerutil.SetOwnerReference":
		return SetsOwner
	case ctrlRoot + "/pkg/controller/controllerutil.SetControllerReference", ctrlRoot + ".SetControllerReference":
		return SetsController
	case metaV1 + ".NewControllerRef", "knative.dev/pkg/kmeta.NewControllerRef":
		return MakesController
	case "k8s.io/client-go/applyconfigurations/meta/v1.WithController", crossplaneRuntime + "/pkg/meta.AsController":
		return MarksController
	}
	return NoOwning
}

// IsOwnerReference reports whether t is metav1.OwnerReference, or a pointer to one.
func IsOwnerReference(t types.Type) bool { return Is(t, metaV1, "OwnerReference") }
