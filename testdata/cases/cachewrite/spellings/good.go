package spellings

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"

	"cases.example/cases/cachewrite/spellings/edits"
)

func (c *Controller) copies(name string) {
	pod, _ := c.pods.Get(name)
	pod.DeepCopyObject().(*corev1.Pod).Labels["a"] = "b"
	edits.Labelled(pod, "a").Spec.NodeName = ""
	into := *pod
	pod.DeepCopyInto(&into)
	into.Labels["a"] = "b"
	slices.Sort(slices.Clone(pod.Finalizers))
	slices.Sort(append([]string(nil), pod.Finalizers...))
	_ = append(pod.Finalizers[:1:1], "guard")
	edits.Merge(map[string]string{}, pod.Labels)["a"] = "b"
}

func (c *Controller) replacesFirst(name string) {
	pod, _ := c.pods.Get(name)
	a, b, d, e := *pod, *pod, *pod, *pod
	a.Labels = maps.Clone(pod.Labels)
	edits.Label(&a, "a")
	b.SetLabels(map[string]string{})
	b.Labels["a"] = "b"
	edits.Unshare(&d.ObjectMeta)
	d.Labels["a"] = "b"
	if len(e.Labels) > 0 {
		e.Labels = maps.Clone(e.Labels)
	}
	delete(e.Labels, "a")
	for _, container := range pod.Spec.Containers {
		container.Image = ""
	}
}

func (c *Controller) copiesEach() {
	all, _ := c.pods.List(labels.Everything())
	all = slices.DeleteFunc(all, func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	for i := range all {
		all[i] = all[i].DeepCopy()
	}
	for _, pod := range all {
		pod.Spec.NodeName = ""
	}
}

func (c *Controller) copiesInScopes() {
	all, _ := c.pods.List(labels.Everything())
	var scopes []*scope
	for _, pod := range all {
		scopes = append(scopes, &scope{pod})
	}
	for _, s := range scopes {
		s.own()
	}
	for _, s := range scopes {
		s.evict()
	}
}

func (c *Controller) onlyReads(name string) {
	pod, _ := c.pods.Get(name)
	edits.Check(pod, false)
	edits.Inspect(pod, edits.Options{})
	edits.Scrub(pod)
	document := map[string]any{"labels": pod.Labels, "notes": map[string]string{}}
	document["notes"].(map[string]string)["a"] = "b"
	fresh := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: map[string]string{}}}
	fresh.Annotations["a"] = "b"
	fresh.Name = name
}

func (c *Controller) ownsInScope(name string) {
	pod, _ := c.pods.Get(name)
	s := newScope(pod)
	s.own()
	s.evict()
}

func (c *Controller) copiesCaptured(name string) error {
	pod, _ := c.pods.Get(name)
	defer func() { pod.Spec.Subdomain = "done" }()
	pod = pod.DeepCopy()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		pod.Spec.NodeName = ""
		return nil
	})
}

func visit(pod *corev1.Pod, f func(*corev1.Pod)) { f(pod) }

func (c *Controller) visitsBoth(name string) (node string) {
	pod, _ := c.pods.Get(name)
	visit(pod, func(p *corev1.Pod) { node = p.Spec.NodeName })
	visit(pod.DeepCopy(), func(p *corev1.Pod) { p.Spec.NodeName = "" })
	return node
}
