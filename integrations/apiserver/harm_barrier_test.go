package apiserver

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const markerPrefix = "marker-"

// A barrier waits until a manager has handled every event so far. It creates a marker object of each kind that has
// an informer. The server sends a kind's events in order, and an informer hands them to each handler in order, after
// it has updated its cache. So a handler that comes to the marker has filtered or enqueued all that came before.
//
// A marker goes no further, so it brings on no pass. It does stay in the cache, where a List would find it.
type barrier struct {
	ctx context.Context

	mu       sync.Mutex
	handlers []*markedHandler
}

// newInformer is for cache.Options.NewInformer.
func (b *barrier) newInformer(source cache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers cache.Indexers) cache.SharedIndexInformer {
	informer := &markedInformer{cache.NewSharedIndexInformer(source, kind, resync, indexers), b, reflect.TypeOf(kind).Elem()}
	// The cache of a kind that is only read has to catch up too.
	if _, err := informer.AddEventHandlerWithOptions(cache.ResourceEventHandlerFuncs{}, cache.HandlerOptions{}); err != nil {
		panic(err) // only a stopped informer refuses a handler
	}
	return informer
}

// await needs every handler to have had its initial list, which is in no such order.
func (b *barrier) await(c client.Client) error {
	b.mu.Lock()
	handlers := b.handlers
	b.mu.Unlock()

	markers := map[reflect.Type]string{}
	for _, h := range handlers {
		if markers[h.kind] == "" {
			marker := reflect.New(h.kind).Interface().(client.Object)
			marker.SetGenerateName(markerPrefix)
			if err := c.Create(b.ctx, marker); err != nil {
				return err
			}
			markers[h.kind] = marker.GetName()
		}
	}
	for _, h := range handlers {
		if name, _ := receive(b.ctx, h.markers); name != markers[h.kind] {
			return fmt.Errorf("a handler of %v came to %q, want %s (the context's error: %v)", h.kind, name, markers[h.kind], b.ctx.Err())
		}
	}
	return nil
}

type markedInformer struct {
	cache.SharedIndexInformer
	barrier *barrier
	kind    reflect.Type
}

// AddEventHandlerWithOptions is how controller-runtime adds a watch.
func (i *markedInformer) AddEventHandlerWithOptions(handler cache.ResourceEventHandler, options cache.HandlerOptions) (cache.ResourceEventHandlerRegistration, error) {
	marked := &markedHandler{handler, i.barrier.ctx, i.kind, make(chan string)}
	i.barrier.mu.Lock()
	defer i.barrier.mu.Unlock()
	i.barrier.handlers = append(i.barrier.handlers, marked)
	return i.SharedIndexInformer.AddEventHandlerWithOptions(marked, options)
}

type markedHandler struct {
	cache.ResourceEventHandler
	ctx     context.Context
	kind    reflect.Type
	markers chan string
}

func (h *markedHandler) OnAdd(object any, initial bool) {
	if name := object.(client.Object).GetName(); strings.HasPrefix(name, markerPrefix) {
		send(h.ctx, h.markers, name)
	} else {
		h.ResourceEventHandler.OnAdd(object, initial)
	}
}
