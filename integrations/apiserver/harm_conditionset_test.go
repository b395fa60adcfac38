package apiserver

import (
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var conditionSet = []demonstration{{
	id: "conditionset/nil-deref", bad: &bad.ConditionSetNilDeref{}, good: &good.ConditionSetNilDeref{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.status() + ", " + w.failures()
	},
	harm:   "generation 1, panic: runtime error: invalid memory address or nil pointer dereference [recovered]; more passes due",
	mended: "generation 1, Ready=True for 1, no errors; at rest",
}, {
	id: "conditionset/never-set", bad: &bad.ConditionSetNeverSet{}, good: &good.ConditionSetNeverSet{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.touch()
		w.run()
		return w.depot.publications()
	},
	harm:   "publications: 3; at rest",
	mended: "publications: 1; at rest",
}, {
	id: "conditionset/absent-differs", bad: &bad.ConditionSetAbsentDiffers{}, good: &good.ConditionSetAbsentDiffers{},
	story: func(w *world) string {
		w.create(&api.Gadget{Spec: api.Spec{Size: 5}})
		w.run()
		return w.depot.history()
	},
	harm:   "sizes 5, 5; at rest",
	mended: "sizes 1, 5; at rest",
}, {
	id: "conditionset/not-in-list", bad: &bad.ConditionSetNotInList{}, good: &good.ConditionSetNotInList{},
	story: func(w *world) string {
		w.create(&api.Pantry{})
		w.runFailing(depot.Publish)
		return w.status()
	},
	harm:   "generation 1, Ready=True, Stocked=True; more passes due",
	mended: "generation 1, Ready=False, Stocked=True, Listed=Unknown; more passes due",
}}
