// Package spellings shows the ways in which a lister's object comes to be written, and what only looks alike.
package spellings

import (
	"context"
	"maps"
	"slices"
	"sort"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"cases.example/cases/api/listers"
	"cases.example/cases/cachewrite/spellings/edits"
)

type Controller struct {
	pods    corelisters.PodNamespaceLister
	secrets corelisters.SecretNamespaceLister
	widgets listers.WidgetLister
	client  client.Client
	marker  marker
	get     func(name string) (*corev1.Pod, error)
}

type marker interface{ mark(*corev1.Pod) }

type hostMarker struct{}

func (hostMarker) mark(pod *corev1.Pod) { pod.Spec.Hostname = "marked" }

func New(pods corelisters.PodNamespaceLister) *Controller {
	return &Controller{pods: pods, marker: hostMarker{}, get: func(name string) (*corev1.Pod, error) { return pods.Get(name) }}
}

func (c *Controller) direct(name string) {
	pod, _ := c.pods.Get(name)
	pod.Spec.NodeName = ""                           // expect: cachewrite/lister
	pod.Labels["a"] = "b"                            // expect: cachewrite/lister
	*pod.Spec.Priority++                             // expect: cachewrite/lister
	pod.Finalizers = append(pod.Finalizers, "guard") // expect: cachewrite/lister
	clear(pod.Annotations)                           // expect: cachewrite/lister
}

func (c *Controller) libraries(ctx context.Context, name string) {
	w, err := c.widgets.Widgets("default").Get(name)
	if err != nil {
		return
	}
	sort.Strings(w.Finalizers)                       // expect: cachewrite/lister
	maps.Copy(w.Labels, w.Annotations)               // expect: cachewrite/lister
	w.SetAnnotations(nil)                            // expect: cachewrite/lister
	controllerutil.AddFinalizer(w, "guard")          // expect: cachewrite/lister
	metav1.SetMetaDataLabel(&w.ObjectMeta, "a", "b") // expect: cachewrite/lister
	if ready := meta.FindStatusCondition(w.Status.Conditions, "Ready"); ready != nil {
		ready.Message = "" // expect: cachewrite/lister
	}
	meta.RemoveStatusCondition(&w.Status.Conditions, "Ready") // expect: cachewrite/lister
	_ = c.client.Update(ctx, w)                               // expect: cachewrite/lister
}

func (c *Controller) listed() {
	all, _ := c.pods.List(labels.Everything())
	var pending []*corev1.Pod
	byName := map[string]*corev1.Pod{}
	for _, pod := range all {
		if pod.Spec.NodeName == "" {
			pending = append(pending, pod)
		}
		byName[pod.Name] = pod
	}
	for _, pod := range pending {
		pod.Spec.NodeName = "first" // expect: cachewrite/lister
	}
	if pod, ok := byName["leader"]; ok {
		edits.Label(pod, "leads") // expect: cachewrite/lister
	}
	slices.Clone(all)[0].Spec.Hostname = "" // expect: cachewrite/lister
}

func (c *Controller) shallow(name string) *corev1.Pod {
	pod, _ := c.pods.Get(name)
	next := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels}, Spec: pod.Spec}
	if next.Labels == nil {
		next.Labels = map[string]string{}
	}
	next.Labels["copy"] = "yes"          // expect: cachewrite/lister
	next.Spec.Containers[0].Image = "v2" // expect: cachewrite/lister
	for _, container := range pod.Spec.Containers {
		container.Env[0].Value = "" // expect: cachewrite/lister
	}
	kept := pod.Finalizers[:0]
	for _, f := range pod.Finalizers {
		if f != "guard" {
			kept = append(kept, f) // expect: cachewrite/lister
		}
	}
	next.Finalizers = kept
	return next
}

func (c *Controller) acrossPackages(name string, extra map[string]string) {
	pod, err := edits.Find(c.pods, name)
	if err != nil {
		return
	}
	edits.Main(pod).Image = "v2"        // expect: cachewrite/lister
	edits.Merge(pod.Annotations, extra) // expect: cachewrite/lister
	edits.Check(pod, true)              // expect: cachewrite/lister
	secret, _ := c.secrets.Get(name)
	edits.Scrub(secret) // expect: cachewrite/lister
}

func (c *Controller) dynamically(name string) {
	pod, _ := c.get(name)
	c.marker.mark(pod) // expect: cachewrite/lister
}

type scope struct{ pod *corev1.Pod }

func newScope(pod *corev1.Pod) *scope { return &scope{pod: pod} }

func (s *scope) evict() { s.pod.Status.Reason = "Evicted" }

func (s *scope) own() { s.pod = s.pod.DeepCopy() }

func (c *Controller) scoped(name string) {
	pod, _ := c.pods.Get(name)
	newScope(pod).evict() // expect: cachewrite/lister
}

func (c *Controller) captured(name string) error {
	pod, _ := c.pods.Get(name)
	defer func() {
		pod.Spec.Subdomain = "done" // expect: cachewrite/lister
	}()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		pod.Spec.NodeName = "" // expect: cachewrite/lister
		return nil
	})
}

func (c *Controller) update(name string, edit func(*corev1.Pod)) {
	pod, _ := c.pods.Get(name)
	edit(pod) // expect: cachewrite/lister
}

func (c *Controller) unbind(name string) {
	c.update(name, func(pod *corev1.Pod) { pod.Spec.NodeName = "" })
}
