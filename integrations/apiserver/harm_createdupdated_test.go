package apiserver

import (
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var createdUpdated = []demonstration{{
	id: "createdupdated/write-result", bad: &bad.CreatedUpdatedWriteResult{}, good: &good.CreatedUpdatedWriteResult{},
	story: func(w *world) string {
		w.create(gadget())
		w.outage(depot.Publish)
		return w.depot.publications()
	},
	harm:   "publications: 0; at rest",
	mended: "publications: 1; at rest",
}, {
	id: "createdupdated/after-create", bad: &bad.CreatedUpdatedAfterCreate{}, good: &good.CreatedUpdatedAfterCreate{},
	story: func(w *world) string {
		w.create(gadget())
		w.outage(depot.Publish)
		return w.depot.publications()
	},
	harm:   "publications: 0; at rest",
	mended: "publications: 1; at rest",
}, {
	id: "createdupdated/first-generation", bad: &bad.CreatedUpdatedFirstGeneration{}, good: &good.CreatedUpdatedFirstGeneration{},
	story: func(w *world) string {
		w.create(gadget())
		w.grow()
		w.run()
		return w.depot.holds()
	},
	harm:   "no slot; more passes due",
	mended: "a slot of size 2; at rest",
}, {
	id: "createdupdated/event-kind", bad: &bad.CreatedUpdatedEventKind{}, good: &good.CreatedUpdatedEventKind{},
	story: func(w *world) string {
		w.create(gadget())
		w.outage(depot.Provision)
		return w.depot.holds()
	},
	harm:   "no slot; more passes due",
	mended: "a slot of size 1; at rest",
}, {
	id: "createdupdated/dropped-create", bad: &bad.CreatedUpdatedDroppedCreate{}, good: &good.CreatedUpdatedDroppedCreate{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.depot.holds()
	},
	harm:   "no slot; at rest",
	mended: "a slot of size 1; at rest",
}}
