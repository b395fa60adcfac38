package apiserver

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var earlyExit = []demonstration{{
	id: "earlyexit/unsaved", bad: &bad.EarlyExitUnsaved{}, good: &good.EarlyExitUnsaved{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.touch()
		w.runFailing(depot.Provision)
		return w.status()
	},
	harm:   "generation 1, Ready=True for 1; more passes due",
	mended: "generation 1, Ready=False for 1; more passes due",
}, {
	id: "earlyexit/new-generation", bad: &bad.EarlyExitNewGeneration{}, good: &good.EarlyExitNewGeneration{},
	story: func(w *world) string {
		w.create(widget())
		w.run()
		w.grow()
		w.runFailing(depot.Provision)
		return w.status() + ", with " + w.depot.holds()
	},
	harm:   "generation 2, observed 2, Ready=True, with a slot of size 1; more passes due",
	mended: "generation 2, observed 2, Ready=False, with a slot of size 1; more passes due",
}, {
	id: "earlyexit/failure", bad: &bad.EarlyExitFailure{}, good: &good.EarlyExitFailure{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.touch()
		w.runFailing(depot.Provision)
		return w.status()
	},
	harm:   "generation 1, Ready=True for 1; more passes due",
	mended: "generation 1, Ready=False for 1; more passes due",
}, {
	id: "earlyexit/waiting", bad: &bad.EarlyExitWaiting{}, good: &good.EarlyExitWaiting{},
	story: func(w *world) string {
		w.createOther(widget())
		w.reportWidget(metav1.ConditionTrue)
		w.create(gadget())
		w.run()
		w.reportWidget(metav1.ConditionFalse)
		w.run()
		return w.status()
	},
	harm:   "generation 1, Ready=True for 1; more passes due",
	mended: "generation 1, Ready=False for 1; more passes due",
}}
