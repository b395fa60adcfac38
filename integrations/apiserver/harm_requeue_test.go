package apiserver

import (
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var requeue = []demonstration{{
	id: "requeue/lost-error", bad: &bad.RequeueLostError{}, good: &good.RequeueLostError{},
	story: func(w *world) string {
		w.create(gadget())
		w.outage(depot.Provision)
		return w.status() + ", with " + w.depot.holds()
	},
	harm:   "generation 1, Ready=False for 1, with no slot; at rest",
	mended: "generation 1, Ready=True for 1, with a slot of size 1; at rest",
}, {
	id: "requeue/dropped", bad: &bad.RequeueDropped{}, good: &good.RequeueDropped{},
	story: func(w *world) string {
		w.create(gadget())
		w.outage(depot.Provision)
		return w.status() + ", with " + w.depot.holds()
	},
	harm:   "generation 1, Ready=False for 1, with no slot; at rest",
	mended: "generation 1, Ready=True for 1, with a slot of size 1; at rest",
}, {
	id: "requeue/status-error", bad: &bad.RequeueStatusError{}, good: &good.RequeueStatusError{},
	story: func(w *world) string {
		w.create(gadget())
		w.loseNextWrite.Store(true)
		w.run()
		return w.status()
	},
	harm:   "generation 1; at rest",
	mended: "generation 1, Ready=True for 1; at rest",
}, {
	id: "requeue/ignored-delay", bad: &bad.RequeueIgnoredDelay{}, good: &good.RequeueIgnoredDelay{},
	story: func(w *world) string {
		w.create(gadget())
		w.runFailing(depot.Provision)
		return w.pace()
	},
	harm:   "8 passes in 635ms; more passes due",
	mended: "8 passes in 7m0s; more passes due",
}, {
	id: "requeue/no-unit", bad: &bad.RequeueNoUnit{}, good: &good.RequeueNoUnit{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.pace()
	},
	harm:   "8 passes in 70ns; more passes due",
	mended: "8 passes in 1m10s; more passes due",
}}
