package flows

import (
	"context"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/retry"
)

func clone[T runtime.Object](o T) T { return o.DeepCopyObject().(T) }

func copyMap(m map[string]string) map[string]string {
	if m == nil {
		return m
	}
	out := map[string]string{}
	for k, v := range m {
		out[k] = v
	}
	return out
}

func with(m map[string]string, k string) map[string]string {
	if _, ok := m[k]; ok {
		return m
	}
	out := maps.Clone(m)
	out[k] = ""
	return out
}

func (c *Controller) copiesParts(ctx context.Context) {
	clone(c.get()).Name = ""
	copyMap(c.get().Labels)["a"] = ""
	with(c.get().Labels, "a")
	p := c.get()
	p, _ = c.api.CoreV1().Pods("").Get(ctx, p.Name, metav1.GetOptions{})
	p.Name = ""
	q := c.get()
	_, _ = c.api.CoreV1().Pods("").Create(ctx, q, metav1.CreateOptions{})
	r := q.Spec.Overhead[corev1.ResourceCPU]
	r.Set(1)
	conds := slices.Clone(q.Status.Conditions)
	conds[0].Reason = ""
	cs := make([]corev1.Container, len(q.Spec.Containers))
	copy(cs, q.Spec.Containers)
	cs[0].Image = ""
	for i := range cs {
		cs[i].Env = slices.Clone(cs[i].Env)
		cs[i].Env[0].Name = ""
	}
	spec := q.Spec
	spec.Containers = nil
	for _, ct := range q.Spec.Containers {
		spec.Containers = append(spec.Containers, *ct.DeepCopy())
	}
	spec.Containers[0].Env[0].Name = ""
	x := *q
	x.ObjectMeta = *q.ObjectMeta.DeepCopy()
	x.Labels["a"] = ""
	x.Status = *x.Status.DeepCopy()
	x.Status.Conditions[0].Reason = ""
}

func (c *Controller) copiesLate() {
	l, _ := c.pods.List(labels.Everything())
	out := l[:0]
	for _, p := range l {
		if p.Name != "" {
			out = append(out, p)
		}
	}
	l[0], l[1] = l[1], l[0]
	var upd *corev1.Pod
	p := c.get()
	for k := range p.Labels {
		if upd == nil {
			upd = p.DeepCopy()
		}
		delete(upd.Labels, k)
	}
	first := true
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if first {
			p = p.DeepCopy()
			first = false
		}
		p.Name = ""
		return nil
	})
	var once sync.Once
	q := c.get()
	once.Do(func() { q = q.DeepCopy() })
	q.Name = ""
	r := c.get()
	own(&r)
	r.Name = ""
	s := c.get()
	steps := []func(){func() { s = s.DeepCopy() }, func() { s.Name = "" }}
	for _, f := range steps {
		f()
	}
	s.Name = ""
}

func own(p **corev1.Pod) { *p = (*p).DeepCopy() }

type lazyCopy struct {
	p     *corev1.Pod
	owned bool
}

func (w *lazyCopy) edit() *corev1.Pod {
	if !w.owned {
		w.p, w.owned = w.p.DeepCopy(), true
	}
	return w.p
}

func (c *Controller) copiesOnWrite(dry bool) {
	w := &lazyCopy{p: c.get()}
	w.edit().Name = ""
	w.p.Name = ""
	p := c.get()
	need := p.Labels["a"] == ""
	if need {
		p = p.DeepCopy()
	}
	if !need {
		return
	}
	p.Name = ""
	q := c.get()
	var edits []string
	for k := range q.Labels {
		if len(edits) == 0 {
			q = q.DeepCopy()
		}
		edits = append(edits, k)
		q.Name = ""
	}
	r := c.get()
	if r.Annotations["own"] != "yes" {
		r = r.DeepCopy()
	} else {
		r = &corev1.Pod{}
	}
	r.Name = ""
}

func ensure(p *corev1.Pod) (*corev1.Pod, bool) {
	if p.Labels["a"] != "" {
		return p, false
	}
	p = p.DeepCopy()
	p.Labels["a"] = "x"
	return p, true
}

func (c *Controller) isToldOfTheCopy() {
	p, changed := ensure(c.get())
	if changed {
		p.Name = ""
	}
	q, copied := ensure(c.get())
	if !copied {
		q = q.DeepCopy()
	}
	q.Name = ""
	o := c.get()
	r, _ := ensure(o)
	if r != o {
		r.Name = ""
	}
}
