package model

import (
	"go/types"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const informerCache = "k8s.io/client-go/tools/cache"

var clientGo = library{
	modelled: []string{"k8s.io/client-go"},
	packages: map[string]table{
		"k8s.io/client-go/util/retry": {"RetryOnConflict": with(ir.Run, 0, 1), "OnError": with(ir.Run, 0, 2)},
		informerCache: {
			"SplitMetaNamespaceKey":                on(ir.SplitKey, 0),
			"MetaNamespaceKeyFunc":                 on(ir.ObjectKey, 0),
			"DeletionHandlingMetaNamespaceKeyFunc": on(ir.ObjectKey, 0),
			"ParseObjectName":                      on(ir.SplitKey, 0),
			"SharedInformer.AddEventHandler*":      on(ir.AddHandler, 0),
		},
		ctrlRoot + "/pkg/cache": {"Informer.AddEventHandler*": on(ir.AddHandler, 0)},
	},
	match: func(c Callee) (ir.Model, bool) {
		if under(c.Package, "k8s.io/client-go/util/workqueue") && c.On != nil && strings.HasPrefix(c.Name, "Add") {
			return on(ir.Enqueue, 0), true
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

// matchLister finds what lister-gen produces: Get by name beside List by selector.
//
//	w, err := c.lister.Widgets(namespace).Get(name)
//	all, err := c.lister.List(labels.Everything())
func matchLister(c Callee) (ir.Model, bool) {
	if c.Signature.Params().Len() != 1 || c.Signature.Results().Len() != 2 || !IsError(c.result(1)) {
		return ir.Model{}, false
	}
	switch c.Name {
	case "Get":
		return with(ir.Fetch, 0, 0), isString(c.param(0)) && IsObjectLike(c.result(0)) && HasMethod(c.On, "List")
	case "List":
		return on(ir.List, ir.Receiver), Is(c.param(0), "k8s.io/apimachinery/pkg/labels", "Selector")
	}
	return ir.Model{}, false
}

// matchTypedClient finds what client-gen produces, from before and after it took a context.
//
//	w, err = c.client.Widgets(namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{})
//	w, err = c.client.Widgets(namespace).UpdateStatus(w)
func matchTypedClient(c Callee) (ir.Model, bool) {
	switch c.Name {
	case "Get", "List", "Create", "Update", "UpdateStatus", "Patch", "Apply", "ApplyStatus", "Delete",
		"DeleteCollection", "UpdateScale":
	default:
		return ir.Model{}, false
	}
	if !isTypedClient(c) {
		return ir.Model{}, false
	}
	first := ir.Arg(c.first())
	switch c.Name {
	case "Get":
		return with(ir.Fetch, 0, first), true
	case "List":
		return on(ir.List, ir.Receiver), true
	case "Create":
		return on(ir.Create, first), true
	case "Update":
		return on(ir.UpdateCopy, first), true
	case "UpdateStatus", "ApplyStatus":
		return on(ir.UpdateStatus, first), true
	case "Patch":
		return with(ir.PatchByName, first, ir.Arg(c.Signature.Params().Len()-1)), true
	}
	return does(ir.Write), true
}

func isTypedClient(c Callee) bool {
	for p := range c.Signature.Params().Variables() {
		if named := Named(p.Type()); named != nil && strings.HasSuffix(named.Obj().Name(), "Options") && Is(named, metaV1, named.Obj().Name()) {
			return true
		}
	}
	// Old clients take no options for a write.
	return HasMethod(c.On, "DeleteCollection") && HasMethod(c.On, "Watch") && IsObject(c.result(0))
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
