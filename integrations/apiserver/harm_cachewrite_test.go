package apiserver

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/bad"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/good"
)

var cacheWrite = []demonstration{{
	id: "cachewrite/lister", bad: &bad.CacheWriteLister{}, good: &good.CacheWriteLister{},
	story: func(w *world) string {
		w.createOther(settings())
		w.create(gadget())
		w.loseNextWrite.Store(true)
		w.run()
		stored := &corev1.ConfigMap{}
		w.get(stored)
		return fmt.Sprint("the server has ", stored.Data)
	},
	harm:   "the server has map[a:1]; at rest",
	mended: "the server has map[size:1]; at rest",
}, {
	id: "cachewrite/event", bad: &bad.CacheWriteEvent{}, good: &good.CacheWriteEvent{},
	story: func(w *world) string {
		noted := gadget()
		noted.Annotations = map[string]string{api.Note: "keep"}
		w.create(noted)
		w.run()
		w.grow()
		w.run()
		stored := &api.Gadget{}
		w.get(stored)
		return fmt.Sprint("the server has ", stored.Annotations)
	},
	harm:   "the server has map[]; at rest",
	mended: "the server has map[harm.example/note:keep]; at rest",
}}
