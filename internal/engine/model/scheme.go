package model

import "slices"

// schemeFuncs fail if the scheme lacks a type. Those that set an owner also refuse one in another namespace and
// a second controller, neither of which a child that the reconciler has just built can have.
var schemeFuncs = []string{
	"sigs.k8s.io/controller-runtime.SetControllerReference",
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil.SetControllerReference",
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil.SetOwnerReference",
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil.GVKForObject",
	"k8s.io/apimachinery/pkg/runtime.Scheme.New",
	"k8s.io/apimachinery/pkg/runtime.Scheme.ObjectKinds",
	"k8s.io/client-go/tools/reference.GetReference",
}

// AsksScheme reports whether a function, or a variable that holds one, only fails for what the scheme lacks.
func AsksScheme(name string) bool { return slices.Contains(schemeFuncs, name) }
