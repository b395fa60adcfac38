package model

import (
	"go/types"
	"slices"
	"strings"
)

// This file says where an informer's own objects come from.

const (
	ctrlEvent   = ctrlRoot + "/pkg/event"
	ctrlHandler = ctrlRoot + "/pkg/handler"
)

func isSelector(t types.Type) bool { return Is(t, "k8s.io/apimachinery/pkg/labels", "Selector") }

func packageOf(t types.Type) string {
	if named := Named(t); named != nil && named.Obj().Pkg() != nil {
		return Unversioned(named.Obj().Pkg().Path())
	}
	return ""
}

// IsLister reports whether t is a lister: client-go's, a generated one, one of wrangler's caches, or an
// interface with their method List. A client lists with options, and only a cache with a bare selector.
func IsLister(t types.Type) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "List")
	list, ok := obj.(*types.Func)
	if !ok {
		return false
	}
	c := Callee{Signature: list.Signature()}
	params := c.Signature.Params().Len()
	if !isSelector(c.param(params-1)) || !IsError(c.result(1)) || params > 2 || params == 2 && !isString(c.param(0)) {
		return false
	}
	// Any other concrete type has a body, which says more.
	path := packageOf(t)
	return types.IsInterface(t) || under(path, "k8s.io/client-go") || under(path, wranglerRoot) || slices.Contains(strings.Split(path, "/"), "listers")
}

// IsGenericLister reports whether t is the lister that an informer for any resource has.
func IsGenericLister(t types.Type) bool {
	return Is(t, informerCache, "GenericLister") || Is(t, informerCache, "GenericNamespaceLister")
}

// IsDynamicClient reports whether a function belongs to the client or the informers for unstructured objects.
func IsDynamicClient(c Callee) bool { return under(c.Package, "k8s.io/client-go/dynamic") }

// ReadsLister reports whether a method of a lister returns the cache's objects.
func ReadsLister(c Callee) bool {
	return (c.Name == "Get" || c.Name == "List" || c.Name == "GetByIndex") && IsError(c.result(1))
}

func isStoreMethod(c Callee, names ...string) bool {
	return c.Package == informerCache && slices.Contains([]string{"Store", "Indexer", "TypedIndexer"}, c.Receiver) && slices.Contains(names, c.Name)
}

// ReadsStore reports whether a method returns the objects of a store or an indexer.
func ReadsStore(c Callee) bool {
	return isStoreMethod(c, "Get", "GetByKey", "List", "Index", "ByIndex", "TypedIndex", "ByTypedIndex")
}

// FillsStore reports whether a method puts objects in a store, which only an informer does to its own.
func FillsStore(c Callee) bool { return isStoreMethod(c, "Add", "Update", "Replace") }

// MakesStore reports whether a function returns a store that belongs to no informer.
func MakesStore(c Callee) bool {
	return c.Package == informerCache && c.Signature.Results().Len() == 1 &&
		(Is(c.result(0), informerCache, "Store") || Is(c.result(0), informerCache, "Indexer")) && c.Receiver == ""
}

// IsStorable reports whether t is a pointer to an object, structured or not, or an interface for one.
func IsStorable(t types.Type) bool {
	return HasMethod(t, "GetObjectKind") || HasMethod(t, "GetResourceVersion")
}

// IsTombstone reports whether t is what a handler gets for an object whose deletion was missed.
func IsTombstone(t types.Type) bool { return Is(t, informerCache, "DeletedFinalStateUnknown") }

// IsCacheEvent reports whether t is a struct in which controller-runtime hands over the cache's objects. Those
// of a generic event are the sender's.
func IsCacheEvent(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	switch strings.TrimPrefix(named.Obj().Name(), "Typed") {
	case "CreateEvent", "UpdateEvent", "DeleteEvent":
		return packageOf(t) == ctrlEvent
	case "MapObject":
		return packageOf(t) == ctrlHandler
	}
	return false
}

// IsMapFunc reports whether t is controller-runtime's type of map functions.
func IsMapFunc(t types.Type) bool {
	return Is(t, ctrlHandler, "MapFunc") || Is(t, ctrlHandler, "TypedMapFunc")
}

// HoldsHandlers reports whether t is one of client-go's structs of functions that an informer calls.
func HoldsHandlers(t types.Type) bool {
	return packageOf(t) == informerCache && strings.Contains(Named(t).Obj().Name(), "ResourceEventHandler")
}

// HandlerMethods returns the methods that an informer calls, if t is client-go's interface for a handler.
func HandlerMethods(t types.Type) []string {
	if HoldsHandlers(t) && types.IsInterface(t) {
		return []string{"OnAdd", "OnUpdate", "OnDelete"}
	}
	return nil
}

// TakesHandler reports whether a function's last argument is a function that will be given the cache's objects.
func TakesHandler(c Callee) bool {
	switch c.Name {
	case "NewPredicateFuncs", "NewTypedPredicateFuncs":
		return c.Package == ctrlRoot+"/pkg/predicate"
	case "HandleAll":
		return c.Package == "knative.dev/pkg/controller"
	case "OnChange", "OnRemove":
		return under(c.Package, wranglerRoot)
	}
	return false
}
