package apiserver

import (
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var observedGen = []demonstration{{
	id: "observedgen/unsaved", bad: &bad.ObservedGenUnsaved{}, good: &good.ObservedGenUnsaved{},
	story: func(w *world) string {
		w.create(widget())
		w.run()
		return w.status()
	},
	harm:   "generation 1, Ready=True; at rest",
	mended: "generation 1, observed 1, Ready=True; at rest",
}, {
	id: "observedgen/retry-blocked", bad: &bad.ObservedGenRetryBlocked{}, good: &good.ObservedGenRetryBlocked{},
	story: func(w *world) string {
		w.create(widget())
		w.outage(depot.Provision)
		return w.status()
	},
	harm:   "generation 1, observed 1, Ready=False; at rest",
	mended: "generation 1, observed 1, Ready=True; at rest",
}, {
	id: "observedgen/wrong-value", bad: &bad.ObservedGenWrongValue{}, good: &good.ObservedGenWrongValue{},
	story: func(w *world) string {
		w.create(widget())
		w.depot.duringNextCall(func() {
			w.grow()
			w.catchUp()
		})
		w.runAtMost(1) // the next pass does the work, by which time a client has moved on
		return w.status() + ", with " + w.depot.holds()
	},
	harm:   "generation 2, observed 2, with a slot of size 1; more passes due",
	mended: "generation 2, observed 1, with a slot of size 1; more passes due",
}, {
	id: "observedgen/success-gate", bad: &bad.ObservedGenSuccessGate{}, good: &good.ObservedGenSuccessGate{},
	story: func(w *world) string {
		w.create(widget())
		w.runFailing(depot.Provision)
		w.grow()
		before := w.status()
		w.runFailing(depot.Provision)
		return "not seen: " + before + "; failed: " + w.status()
	},
	harm:   "not seen: generation 2, Ready=False; failed: generation 2, Ready=False; more passes due",
	mended: "not seen: generation 2, Ready=False for 1; failed: generation 2, Ready=False for 2; more passes due",
}, {
	id: "observedgen/stale-write", bad: &bad.ObservedGenStaleWrite{}, good: &good.ObservedGenStaleWrite{},
	story: func(w *world) string {
		w.create(widget())
		w.run()
		w.grow()
		w.runFailing(depot.Provision)
		return w.status()
	},
	harm:   "generation 2, observed 1, Ready=False; more passes due",
	mended: "generation 2, observed 2, Ready=False; more passes due",
}, {
	id: "observedgen/unrecorded", bad: &bad.ObservedGenUnrecorded{}, good: &good.ObservedGenUnrecorded{},
	also: []string{"earlyexit/failure"},
	story: func(w *world) string {
		w.create(widget())
		w.runFailing(depot.Provision)
		return w.status()
	},
	harm:   "generation 1; more passes due",
	mended: "generation 1, observed 1, Ready=False; more passes due",
}, {
	id: "observedgen/terminal", bad: &bad.ObservedGenTerminal{}, good: &good.ObservedGenTerminal{},
	story: func(w *world) string {
		w.create(&api.Widget{Spec: api.Spec{Size: -1}})
		w.run()
		return w.status()
	},
	harm:   "generation 1, Ready=False; at rest",
	mended: "generation 1, observed 1, Ready=False; at rest",
}, {
	id: "observedgen/partial", bad: &bad.ObservedGenPartial{}, good: &good.ObservedGenPartial{},
	story: func(w *world) string {
		w.create(widget())
		w.run()
		w.grow()
		w.run()
		return w.status()
	},
	harm:   "generation 2, observed 1, phase Ready; at rest",
	mended: "generation 2, observed 2, phase Ready; at rest",
}, {
	id: "observedgen/never-set", bad: &bad.ObservedGenNeverSet{}, good: &good.ObservedGenNeverSet{},
	story: func(w *world) string {
		w.create(&api.Vault{})
		w.run()
		return w.status()
	},
	harm:   "generation 1, Ready=True; at rest",
	mended: "generation 1, observed 1, Ready=True; at rest",
}, {
	id: "observedgen/condition", bad: &bad.ObservedGenCondition{}, good: &good.ObservedGenCondition{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.grow()
		w.runFailing(depot.Provision)
		return w.status()
	},
	harm:   "generation 2, Ready=False; more passes due",
	mended: "generation 2, Ready=False for 2; more passes due",
}}
