package apiserver

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var watch = []demonstration{{
	id: "watch/own-update", bad: &bad.WatchOwnUpdate{}, good: &good.WatchOwnUpdate{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		return w.depot.holds()
	},
	harm:   "no slot; at rest",
	mended: "a slot of size 1; at rest",
}, {
	id: "watch/no-generation", bad: &bad.WatchNoGeneration{}, good: &good.WatchNoGeneration{},
	story: func(w *world) string {
		w.createOther(settings())
		w.create(gadget())
		w.run()
		w.patch(settings(), `{"data": {"b": "2"}}`)
		w.run()
		return w.depot.holds()
	},
	harm:   "a slot of size 1; at rest",
	mended: "a slot of size 2; at rest",
}, {
	id: "watch/status-filtered", bad: &bad.WatchStatusFiltered{}, good: &good.WatchStatusFiltered{},
	story: func(w *world) string {
		w.createOther(widget())
		w.create(gadget())
		w.run()
		w.reportWidget(metav1.ConditionTrue)
		w.run()
		return w.depot.holds()
	},
	harm:   "no slot; at rest",
	mended: "a slot of size 1; at rest",
}, {
	id: "watch/not-controller", bad: &bad.WatchNotController{}, good: &good.WatchNotController{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.patch(&corev1.ConfigMap{}, `{"data": {"size": "9"}}`)
		w.run()
		child := &corev1.ConfigMap{}
		w.get(child)
		return fmt.Sprint("its child holds ", child.Data)
	},
	harm:   "its child holds map[size:9]; at rest",
	mended: "its child holds map[size:1]; at rest",
}, {
	id: "watch/unwatched", bad: &bad.WatchUnwatched{}, good: &good.WatchUnwatched{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.createOther(settings())
		w.run()
		return w.depot.holds()
	},
	harm:   "no slot; at rest",
	mended: "a slot of size 1; at rest",
}}
