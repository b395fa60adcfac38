// Package joins shows objects that are the cache's on some paths only.
package joins

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
)

type Controller struct {
	maps corelisters.ConfigMapNamespaceLister
	api  coreclient.ConfigMapInterface
}

func (c *Controller) getOrCreate(ctx context.Context, want *corev1.ConfigMap) error {
	have, err := c.maps.Get(want.Name)
	if apierrors.IsNotFound(err) {
		have, err = c.api.Create(ctx, want, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}
	if have.Data["version"] != want.Data["version"] {
		have.Data = want.Data // expect: cachewrite/lister
	}
	return nil
}

func (c *Controller) copiesOnOneBranch(name string) {
	notes, _ := c.maps.Get(name)
	if notes.Labels["draft"] != "" {
		notes = notes.DeepCopy()
		delete(notes.Labels, "draft")
	}
	notes.Data = nil // expect: cachewrite/lister
}

func (c *Controller) copiesTooLate(name string) *corev1.ConfigMap {
	notes, _ := c.maps.Get(name)
	notes.Data = nil // expect: cachewrite/lister
	return notes.DeepCopy()
}

func (c *Controller) newest() {
	all, _ := c.maps.List(labels.Everything())
	var best *corev1.ConfigMap
	for _, notes := range all {
		if best == nil || notes.Generation > best.Generation {
			best = notes
		}
	}
	if best != nil {
		best.Data = nil // expect: cachewrite/lister
	}
}

func (c *Controller) cachedOrLive(ctx context.Context, name string) (*corev1.ConfigMap, error) {
	if notes, err := c.maps.Get(name); err == nil {
		return notes, nil
	}
	return c.api.Get(ctx, name, metav1.GetOptions{})
}

func (c *Controller) fallsBack(ctx context.Context, name string) {
	if notes, err := c.cachedOrLive(ctx, name); err == nil {
		notes.Data = nil // expect: cachewrite/lister
	}
}
