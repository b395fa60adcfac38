package apiserver

import (
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var statusLost = []demonstration{{
	id: "statuslost/overwritten", bad: &bad.StatusLostOverwritten{}, good: &good.StatusLostOverwritten{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.status() + ", " + w.failures()
	},
	harm:   "generation 1, no errors; at rest",
	mended: "generation 1, endpoint example.test, no errors; at rest",
}, {
	id: "statuslost/late-base", bad: &bad.StatusLostLateBase{}, good: &good.StatusLostLateBase{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.status() + ", " + w.failures()
	},
	harm:   "generation 1, no errors; at rest",
	mended: "generation 1, endpoint example.test, no errors; at rest",
}, {
	id: "statuslost/wrong-endpoint", bad: &bad.StatusLostWrongEndpoint{}, good: &good.StatusLostWrongEndpoint{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.status() + ", " + w.failures()
	},
	harm:   "generation 1, no errors; at rest",
	mended: "generation 1, endpoint example.test, no errors; at rest",
}, {
	id: "statuslost/old-version", bad: &bad.StatusLostOldVersion{}, good: &good.StatusLostOldVersion{},
	story: func(w *world) string {
		w.create(gadget())
		w.runAtMost(1) // the retry has no label to add, and is accepted
		return w.status() + ", " + w.failures()
	},
	harm:   "generation 1, refused as Conflict; more passes due",
	mended: "generation 1, endpoint example.test, no errors; more passes due",
}, {
	id: "statuslost/unsaved", bad: &bad.StatusLostUnsaved{}, good: &good.StatusLostUnsaved{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.status() + ", " + w.failures()
	},
	harm:   "generation 1, Ready=True for 1, no errors; at rest",
	mended: "generation 1, Ready=True for 1, endpoint example.test, no errors; at rest",
}}
