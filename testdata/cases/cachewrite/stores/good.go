package stores

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
)

// A Planner keeps objects of its own in a store.
type Planner struct{ planned, counts cache.Store }

func (p *Planner) plan(pod *corev1.Pod) error { return p.planned.Add(pod) }

func (p *Planner) place(key string) {
	if obj, exists, _ := p.planned.GetByKey(key); exists {
		obj.(*corev1.Pod).Spec.NodeName = "first"
	}
	if obj, exists, _ := p.counts.GetByKey(key); exists {
		obj.(*struct{ n int }).n++
	}
}

// Nothing shows that a lister is behind this.
type secretGetter interface {
	Get(name string) (*corev1.Secret, error)
}

func rotate(secrets secretGetter, name string) {
	secret, _ := secrets.Get(name)
	secret.Data = nil
}

type nsSource interface {
	List(labels.Selector) ([]*corev1.Namespace, error)
	Get(name string) (*corev1.Namespace, error)
}

type copyingNamespaces struct{ corelisters.NamespaceLister }

func (c copyingNamespaces) Get(name string) (*corev1.Namespace, error) {
	ns, err := c.NamespaceLister.Get(name)
	return ns.DeepCopy(), err
}

func clearCopy(all nsSource, name string) {
	ns, _ := all.Get(name)
	ns.Labels = nil
}
