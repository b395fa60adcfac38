// Package evicted edits an object that it has kept from an earlier list, once the API server no longer has it.
package evicted

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
)

type Sweeper struct {
	Lister  corelisters.ConfigMapLister
	Maps    coreclient.ConfigMapInterface
	Secrets coreclient.SecretInterface
}

func (s *Sweeper) MarkGone(ctx context.Context, wait func()) {
	kept, _ := s.Lister.List(labels.Everything())
	wait()
	for _, notes := range kept {
		if _, err := s.Maps.Get(ctx, notes.Name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
			notes.DeletionTimestamp = new(metav1.Now())
		}
	}
}

// MarkOrphans misses another kind, which says nothing of what the cache holds.
func (s *Sweeper) MarkOrphans(ctx context.Context) {
	all, _ := s.Lister.List(labels.Everything())
	for _, notes := range all {
		if _, err := s.Secrets.Get(ctx, notes.Name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
			notes.DeletionTimestamp = new(metav1.Now()) // expect: cachewrite/lister
		}
	}
}
