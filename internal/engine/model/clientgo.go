package model

import (
	"go/types"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const (
	informerCache = "k8s.io/client-go/tools/cache"
	workqueue     = "k8s.io/client-go/util/workqueue"
)

var clientGo = library{
	modelled: []string{"k8s.io/client-go"},
	packages: map[string]table{
		"k8s.io/client-go/util/retry": {"RetryOnConflict": with(ir.Run, 0, 1), "OnError": with(ir.Run, 0, 2)},
		informerCache: {
			"SplitMetaNamespaceKey":                on(ir.SplitKey, 0),
			"MetaNamespaceKeyFunc":                 on(ir.ObjectKey, 0),
			"DeletionHandlingMetaNamespaceKeyFunc": on(ir.ObjectKey, 0),
			"ParseObjectName":                      on(ir.SplitKey, 0),
			"Store.GetByKey":                       with(ir.FetchIfExists, 0, 0),
			"SharedInformer.AddEventHandler*":      on(ir.AddHandler, 0),
		},
	},
	match: func(c Callee) (ir.Model, bool) {
		if under(c.Package, workqueue) && c.On != nil && strings.HasPrefix(c.Name, "Add") {
			return on(ir.Enqueue, 0), true
		}
		if c.Package == workqueue && c.On != nil && c.Name == "Get" {
			return does(ir.Dequeue), true
		}
		if m, ok := matchApplyConfiguration(c); ok {
			return m, true
		}
		if c.On == nil {
			return ir.Model{}, false
		}
		if m, ok := matchLister(c); ok {
			return m, true
		}
		return matchTypedClient(c)
	},
}

// matchLister finds what lister-gen produces, wrangler's caches, and the interfaces that a project declares for
// the part of those that it needs.
//
//	w, err := c.lister.Widgets(namespace).Get(name)
//	w, err := c.cache.Get(namespace, name)
//	all, err := c.lister.List(labels.Everything())
func matchLister(c Callee) (ir.Model, bool) {
	params := c.Signature.Params().Len()
	if params == 0 || params > 2 || params == 2 && !isString(c.param(0)) || c.Signature.Results().Len() != 2 || !IsError(c.result(1)) {
		return ir.Model{}, false
	}
	// A concrete type that is no lister has a body, which says more.
	isLister := types.IsInterface(c.On) || params == 1 && HasMethod(c.On, "List") || under(c.Package, wranglerRoot)
	switch c.Name {
	case "Get":
		return with(ir.Fetch, 0, c.nameParam()), isString(c.param(params-1)) && IsObjectLike(c.result(0)) && isLister
	case "List":
		return on(ir.List, ir.Receiver), Is(c.param(params-1), "k8s.io/apimachinery/pkg/labels", "Selector") && (params == 1 || isLister)
	}
	return ir.Model{}, false
}

// nameParam returns the position of an object's name: the first after any context, unless that is the namespace.
// Of two strings it is, unless the second is named for that.
func (c Callee) nameParam() ir.Arg {
	first, plain := c.first(), types.Typ[types.String]
	if types.Identical(c.param(first), plain) && types.Identical(c.param(first+1), plain) {
		if !NamesNamespace(c.Signature.Params().At(first + 1).Name()) {
			return ir.Arg(first + 1)
		}
	}
	return ir.Arg(first)
}

// NamesNamespace reports whether a parameter is named for a namespace. Its type is that of any name.
func NamesNamespace(name string) bool {
	return name == "ns" || strings.HasSuffix(strings.ToLower(name), "namespace")
}

// matchTypedClient finds what client-gen produces, from before and after it took a context, and wrangler's clients.
//
//	w, err = c.client.Widgets(namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{})
//	w, err = c.client.Widgets(namespace).UpdateStatus(w)
func matchTypedClient(c Callee) (ir.Model, bool) {
	switch c.Name {
	case "Get", "List", "Create", "Update", "UpdateStatus", "Patch", "Apply", "ApplyStatus", "Delete",
		"DeleteCollection", "UpdateScale", "ApplyScale":
	default:
		return ir.Model{}, false
	}
	if !isTypedClient(c) {
		return ir.Model{}, false
	}
	first := ir.Arg(c.first())
	switch c.Name {
	case "Get":
		return with(ir.Fetch, 0, c.nameParam()), true
	case "List":
		return on(ir.List, ir.Receiver), true
	case "Create":
		return on(ir.Create, first), true
	case "Update":
		return on(ir.UpdateCopy, first), true
	case "UpdateStatus", "ApplyStatus":
		return on(ir.UpdateStatus, first), true
	case "Apply":
		return on(ir.Apply, first), true
	case "UpdateScale", "ApplyScale":
		return implying(on(ir.Scale, first), servedKind(c.On)), true
	case "Patch":
		return with(ir.PatchByName, c.nameParam(), ir.Arg(c.Signature.Params().Len()-1)), true
	}
	return does(ir.Write), true
}

// servedKind returns the name of the type that a typed client gets, or "".
func servedKind(client types.Type) string {
	obj, _, _ := types.LookupFieldOrMethod(client, true, nil, "Get")
	if get, ok := obj.(*types.Func); ok && get.Signature().Results().Len() > 0 {
		if kind := Named(get.Signature().Results().At(0).Type()); kind != nil && kind.Obj().Pkg() != nil {
			return Canonical(kind.Obj().Pkg().Path()) + "." + kind.Obj().Name()
		}
	}
	return ""
}

func isTypedClient(c Callee) bool {
	for p := range c.Signature.Params().Variables() {
		if named := Named(p.Type()); named != nil && strings.HasSuffix(named.Obj().Name(), "Options") && Is(named, metaV1, named.Obj().Name()) {
			return true
		}
	}
	// Old clients take no options for a write.
	if c.Name == "UpdateStatus" && types.IsInterface(c.On) && c.Signature.Params().Len() == 1 && types.Identical(c.param(0), c.result(0)) {
		return IsObjectLike(c.result(0))
	}
	return (HasMethod(c.On, "DeleteCollection") || HasMethod(c.On, "Patch")) && HasMethod(c.On, "Watch") && IsObjectLike(c.result(0))
}

// matchApplyConfiguration finds what applyconfiguration-gen produces: constructors and With methods.
//
//	ac.Widget(name, namespace).WithStatus(ac.WidgetStatus().WithObservedGeneration(n))
func matchApplyConfiguration(c Callee) (ir.Model, bool) {
	named := Named(c.result(0))
	if named == nil || c.Signature.Results().Len() != 1 {
		return ir.Model{}, false
	}
	kind, ok := strings.CutSuffix(named.Obj().Name(), "ApplyConfiguration")
	if !ok {
		return ir.Model{}, false
	}
	if c.On == nil {
		return with(ir.NewApply, 0, 0), c.Name == kind
	}
	field, ok := strings.CutPrefix(c.Name, "With")
	return implying(with(ir.ApplyField, ir.Receiver, 0), field), ok && types.Identical(Named(c.On), named)
}
