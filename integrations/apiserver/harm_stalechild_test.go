package apiserver

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var staleChild = []demonstration{{
	id: "stalechild/unchecked", bad: &bad.StaleChildUnchecked{}, good: &good.StaleChildUnchecked{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.reportWidget(metav1.ConditionTrue)
		w.run()
		w.grow()
		w.run()
		return w.status() + "; its child: " + w.describe(&api.Widget{})
	},
	harm:   "generation 2, Ready=True for 2; its child: generation 2, observed 1, Ready=True; at rest",
	mended: "generation 2, Ready=False for 2; its child: generation 2, observed 1, Ready=True; at rest",
}, {
	id: "stalechild/absent-is-ready", bad: &bad.StaleChildAbsentIsReady{}, good: &good.StaleChildAbsentIsReady{},
	story: func(w *world) string {
		w.createOther(widget())
		w.create(gadget())
		w.run()
		return w.status() + "; its source: " + w.describe(&api.Widget{})
	},
	harm:   "generation 1, Ready=True for 1; its source: generation 1; at rest",
	mended: "generation 1, Ready=False for 1; its source: generation 1; at rest",
}}
