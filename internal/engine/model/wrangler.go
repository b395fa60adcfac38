package model

import (
	"go/types"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const wranglerRoot = "github.com/rancher/wrangler/pkg"

// wrangler is Rancher's. A condition.Cond is the type of a condition, and finds that in an object or a status by
// reflection. The clients and caches are matched with client-go's.
var wrangler = library{
	modelled: []string{
		wranglerRoot + "/condition", wranglerRoot + "/generic", wranglerRoot + "/generated", wranglerRoot + "/apply",
		wranglerRoot + "/relatedresource", "github.com/rancher/lasso",
	},
	packages: map[string]table{
		wranglerRoot + "/condition": {
			"Cond.True":          states(ir.MarkCondition, 0, ir.Receiver, ir.True),
			"Cond.False":         states(ir.MarkCondition, 0, ir.Receiver, ir.False),
			"Cond.Unknown":       states(ir.MarkCondition, 0, ir.Receiver, ir.Unknown),
			"Cond.SetError":      states(ir.MarkConditionTo, 0, ir.Receiver, ir.True),
			"Cond.SetStatusBool": states(ir.MarkConditionTo, 0, ir.Receiver, ir.False),
			"Cond.SetStatus":     with(ir.MarkConditionTo, 0, ir.Receiver),
			"Cond.IsTrue":        states(ir.TestCondition, 0, ir.Receiver, ir.True),
			"Cond.IsFalse":       states(ir.TestCondition, 0, ir.Receiver, ir.False),
			"Cond.IsUnknown":     states(ir.TestCondition, 0, ir.Receiver, ir.Unknown),
			"Cond.Get*":          with(ir.PeekCondition, 0, ir.Receiver),
			"Cond.MatchesError":  states(ir.MatchCondition, 0, ir.Receiver, ir.True),
			"Error":              does(ir.NewError),
		},
		wranglerRoot + "/data":  {"Convert": on(ir.Encode, 0)},
		wranglerRoot + "/apply": {"Apply.Apply*": does(ir.Write)},
	},
	match: func(c Callee) (ir.Model, bool) {
		// widgets.EnqueueAfter(w.Namespace, w.Name, time.Minute)
		name := c.nameParam()
		return on(ir.Enqueue, name), strings.HasPrefix(c.Name, "Enqueue") && isString(c.param(int(name))) && IsWranglerController(c.On)
	},
}

// IsWranglerController reports whether t is what handlers are registered with, generic or generated.
func IsWranglerController(t types.Type) bool { return HasMethod(t, "AddGenericHandler") }

// IsWranglerCondition reports whether t is condition.Cond.
func IsWranglerCondition(t types.Type) bool { return Is(t, wranglerRoot+"/condition", "Cond") }
