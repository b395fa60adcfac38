package apiserver

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
)

const (
	// objectName is that of every object of a story, so that one's events are requests for the other.
	objectName = "example"
	// passLimit ends a run that would go on for ever. A controller that settles needs fewer.
	passLimit = 8
	// patience only decides how soon a test that hangs fails. No outcome depends on real time running out.
	patience = 3 * time.Minute
)

// A stage is the shared server, with the examples' kinds installed.
type stage struct{ user client.Client }

// The kinds outlast a test, and -count repeats it.
var installedStage *stage

func newStage(t *testing.T) *stage {
	if installedStage == nil {
		scheme := runtime.NewScheme()
		must(t, corev1.AddToScheme(scheme))
		for _, kind := range api.AddToScheme(scheme) {
			definition{group: api.GroupVersion.Group}.install(t, kind)
		}
		user, err := client.New(server, client.Options{Scheme: scheme})
		must(t, err)
		installedStage = &stage{user}
	}
	return installedStage
}

// A world is a namespace with a manager that runs one example, and a depot. The test acts as the user, and as
// the controllers of other objects. A pass is made only inside [world.run], from a cache that has caught up, so
// a story ends the same however slow the machine is.
type world struct {
	t   *testing.T
	ctx context.Context
	// user goes straight to the server, in the world's namespace.
	user  client.Client
	depot *fakeDepot
	// loseNextWrite makes the controller's next write fail on its way to the server.
	loseNextWrite atomic.Bool

	cache   cache.Cache
	queue   *steppedQueue
	barrier *barrier
	log     errorLog
	primary client.Object
	passes  int
}

func (s *stage) newWorld(t *testing.T, example reflect.Type) *world {
	ctx, cancel := context.WithTimeout(running, patience)
	t.Cleanup(cancel)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "harm-"}}
	must(t, s.user.Create(ctx, namespace))
	w := &world{
		t: t, ctx: ctx, user: client.NewNamespacedClient(s.user, namespace.Name),
		depot: newFakeDepot(), queue: newSteppedQueue(ctx), barrier: &barrier{ctx: ctx},
	}

	// With DefaultNamespaces instead, the cache would wrap its informers, and no lister could be made of one.
	inNamespace := fields.OneTermEqualSelector("metadata.namespace", namespace.Name)
	config := rest.CopyConfig(server)
	config.Wrap(w.lossy)
	mgr, err := manager.New(config, manager.Options{
		Scheme:         s.user.Scheme(),
		MapperProvider: func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return s.user.RESTMapper(), nil },
		Cache:          cache.Options{DefaultFieldSelector: inNamespace, NewInformer: w.barrier.newInformer},
		Metrics:        metrics.Options{BindAddress: "0"},
		Logger:         logr.New(&w.log),
	})
	must(t, err)
	w.cache = mgr.GetCache()
	r := reflect.New(example).Interface().(harm.Example)
	r.Use(harm.Base{
		Client: mgr.GetClient(), Depot: w.depot.client(ctx),
		Options: controller.Options{NewQueue: w.queue.with, SkipNameValidation: new(true)},
	})
	must(t, r.SetupWithManager(mgr))

	stopped := make(chan error)
	go func() {
		err := mgr.Start(ctx)
		cancel()
		stopped <- err
	}()
	t.Cleanup(func() {
		cancel()
		must(t, <-stopped)
		if t.Failed() {
			t.Logf("after %d passes, the manager had logged %q", w.passes, w.log.all())
		}
	})
	w.awaitWorker() // which starts once every watch has had its initial list
	return w
}

func (w *world) lossy(next http.RoundTripper) http.RoundTripper {
	return transport(func(request *http.Request) (*http.Response, error) {
		if request.Method != http.MethodGet && w.loseNextWrite.Swap(false) {
			return nil, errors.Join(errors.New("the connection was lost"), request.Body.Close())
		}
		return next.RoundTrip(request)
	})
}

// run makes passes until none is due, now or later, or up to passLimit.
func (w *world) run() { w.runAtMost(passLimit) }

func (w *world) runAtMost(passes int) {
	for range passes {
		w.catchUp()
		request, ok := w.queue.pop()
		if !ok {
			return
		}
		w.passes++
		send(w.ctx, w.queue.next, request)
		w.awaitWorker()
	}
}

// runFailing is a run throughout which an operation of the depot fails.
func (w *world) runFailing(op depot.Operation) {
	w.depot.failing = op
	w.run()
	w.depot.failing = ""
}

// outage is such a run, and then one with the depot back. No event tells the controller of that.
func (w *world) outage(op depot.Operation) {
	w.runFailing(op)
	w.run()
}

func (w *world) awaitWorker() {
	for {
		select {
		case <-w.queue.idle:
			return
		case request := <-w.depot.requests:
			send(w.ctx, w.depot.replies, w.depot.serve(request))
		case <-w.ctx.Done():
			w.t.Fatalf("waiting for the controller: %v", w.ctx.Err())
		}
	}
}

// catchUp returns once the manager has handled every write so far.
func (w *world) catchUp() { must(w.t, w.barrier.await(w.user)) }

// outlook says whether the controller would make another pass if nobody did anything. Only the resync, after
// ten hours or so, or a restart would wake one that is at rest.
func (w *world) outlook() string {
	w.catchUp()
	if w.queue.Len() == 0 {
		return "at rest"
	}
	return "more passes due"
}

// create creates the object that the story is about.
func (w *world) create(primary client.Object) {
	w.primary = primary
	w.createOther(primary)
}

func (w *world) createOther(object client.Object) {
	// If the controller's first read started the informer, its list might be from before this write.
	_, err := w.cache.GetInformer(w.ctx, object)
	must(w.t, err)
	object.SetName(objectName)
	must(w.t, w.user.Create(w.ctx, object))
}

// get reads the object of a kind from the server, and reports whether there is one.
func (w *world) get(blank client.Object) bool {
	err := w.user.Get(w.ctx, client.ObjectKey{Name: objectName}, blank)
	must(w.t, client.IgnoreNotFound(err))
	return err == nil
}

func (w *world) patch(object client.Object, merge string) {
	object.SetName(objectName)
	must(w.t, w.user.Patch(w.ctx, object, client.RawPatch(types.MergePatchType, []byte(merge))))
}

func (w *world) delete(object client.Object) {
	object.SetName(objectName)
	must(w.t, w.user.Delete(w.ctx, object))
}

// grow gives the primary a new spec, of size 2.
func (w *world) grow() { w.patch(w.primary, `{"spec": {"size": 2}}`) }

// touch changes the primary without changing its generation.
func (w *world) touch() { w.patch(w.primary, `{"metadata": {"labels": {"touched": "yes"}}}`) }

// reportWidget stands in for the controller of a Widget that the primary depends on.
func (w *world) reportWidget(ready metav1.ConditionStatus) {
	widget := &api.Widget{}
	w.get(widget)
	widget.Status.ObservedGeneration = widget.Generation
	widget.SetCondition("Ready", ready, "Reported")
	must(w.t, w.user.Status().Update(w.ctx, widget))
}

func gadget() *api.Gadget { return &api.Gadget{Spec: api.Spec{Size: 1}} }

func widget() *api.Widget { return &api.Widget{Spec: api.Spec{Size: 1}} }

func settings() *corev1.ConfigMap { return &corev1.ConfigMap{Data: map[string]string{"a": "1"}} }
