package apiserver

import (
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var finalizers = []demonstration{{
	id: "finalizer/add-deleting", bad: &bad.FinalizerAddDeleting{}, good: &good.FinalizerAddDeleting{},
	story: func(w *world) string {
		held := gadget()
		held.Finalizers = []string{otherFinalizer}
		w.create(held)
		w.run()
		w.delete(held)
		w.run()
		return w.failures()
	},
	harm:   "refused as Invalid; more passes due",
	mended: "no errors; at rest",
}, {
	id: "finalizer/unsaved", bad: &bad.FinalizerUnsaved{}, good: &good.FinalizerUnsaved{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.delete(w.primary)
		w.run()
		return w.status()
	},
	harm:   "held in deletion by harm.example/release; at rest",
	mended: "gone; at rest",
}, {
	id: "finalizer/early-removal", bad: &bad.FinalizerEarlyRemoval{}, good: &good.FinalizerEarlyRemoval{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.delete(w.primary)
		w.outage(depot.Release)
		return w.status() + ", with " + w.depot.holds()
	},
	harm:   "gone, with a slot of size 1; at rest",
	mended: "gone, with no slot; at rest",
}, {
	id: "finalizer/late-add", bad: &bad.FinalizerLateAdd{}, good: &good.FinalizerLateAdd{},
	story: func(w *world) string {
		w.create(gadget())
		w.depot.duringNextCall(func() { w.delete(w.primary) })
		w.run()
		return w.status() + ", with " + w.depot.holds()
	},
	harm:   "gone, with a slot of size 1; at rest",
	mended: "gone, with no slot; at rest",
}, {
	id: "finalizer/stuck", bad: &bad.FinalizerStuck{}, good: &good.FinalizerStuck{},
	story: func(w *world) string {
		w.createOther(settings())
		w.create(gadget())
		w.run()
		w.delete(settings())
		w.delete(w.primary)
		w.run()
		return w.status()
	},
	harm:   "held in deletion by harm.example/release; at rest",
	mended: "gone; at rest",
}}
