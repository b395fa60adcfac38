package apiserver

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var statusValue = []demonstration{{
	id: "statusvalue/rejected", bad: &bad.StatusValueRejected{}, good: &good.StatusValueRejected{},
	story: func(w *world) string {
		w.create(gadget())
		w.run()
		w.touch()
		w.runFailing(depot.Provision)
		return w.status() + ", " + w.failures()
	},
	harm:   "generation 1, Ready=True for 1, refused as Invalid; more passes due",
	mended: "generation 1, Ready=False for 1, depot: provision: Service Unavailable; more passes due",
}, {
	id: "statusvalue/never-cleared", bad: &bad.StatusValueNeverCleared{}, good: &good.StatusValueNeverCleared{},
	story: func(w *world) string {
		w.create(gadget())
		w.outage(depot.Provision)
		return w.status()
	},
	harm:   "generation 1, Ready=True for 1, Degraded=True for 1; at rest",
	mended: "generation 1, Ready=True for 1, Degraded=False for 1; at rest",
}, {
	id: "statusvalue/clock", bad: &bad.StatusValueClock{}, good: &good.StatusValueClock{},
	story: func(w *world) string {
		// Times are stored in whole seconds, so the loop lasts only while each pass ends in a later one than the last.
		w.depot.meanwhile = func() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }
		w.create(gadget())
		w.runAtMost(4)
		return w.pace()
	},
	harm:   "4 passes in 0s; more passes due",
	mended: "2 passes in 0s; at rest",
}, {
	id: "statusvalue/order", bad: &bad.StatusValueOrder{}, good: &good.StatusValueOrder{},
	story: func(w *world) string {
		// The loop ends if two passes in a row come to the same order. Go hashes a map that is this large, with a
		// seed of its own for each copy.
		labeled := gadget()
		for i := range 100 {
			metav1.SetMetaDataLabel(&labeled.ObjectMeta, fmt.Sprint("member-", i), "")
		}
		w.create(labeled)
		w.run()
		return w.pace()
	},
	harm:   "8 passes in 0s; more passes due",
	mended: "2 passes in 0s; at rest",
}}
