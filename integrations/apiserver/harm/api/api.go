// Package api has the custom resources of the examples.
package api

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is that of every kind.
var GroupVersion = schema.GroupVersion{Group: "harm.example", Version: "v1"}

const (
	// Finalizer holds an object until its slot in the depot is released.
	Finalizer = "harm.example/release"
	// Note is an annotation that belongs to the user.
	Note = "harm.example/note"
)

// Spec is the desired state of every kind.
type Spec struct {
	Size int `json:"size,omitempty"`
}

// AddToScheme registers every kind with its list, and returns the types of the kinds.
func AddToScheme(scheme *runtime.Scheme) []reflect.Type {
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return []reflect.Type{add[Gadget](scheme), add[Widget](scheme), add[Vault](scheme), add[Pantry](scheme)}
}

type object[T any] interface {
	*T
	runtime.Object
	DeepCopy() *T
}

func add[T any, P object[T]](scheme *runtime.Scheme) reflect.Type {
	kind := reflect.TypeFor[T]()
	scheme.AddKnownTypes(GroupVersion, P(new(T)))
	scheme.AddKnownTypeWithName(GroupVersion.WithKind(kind.Name()+"List"), &list[T, P]{})
	return kind
}

type list[T any, P object[T]] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []T `json:"items"`
}

func (in *list[T, P]) DeepCopyObject() runtime.Object {
	out := &list[T, P]{TypeMeta: in.TypeMeta, ListMeta: *in.DeepCopy()}
	for i := range in.Items {
		out.Items = append(out.Items, *P(&in.Items[i]).DeepCopy())
	}
	return out
}
