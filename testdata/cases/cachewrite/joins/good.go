package joins

import (
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func (c *Controller) copiesOnWrite(name string, keys []string) {
	notes, _ := c.maps.Get(name)
	copied := false
	for _, key := range keys {
		if !copied {
			notes, copied = notes.DeepCopy(), true
		}
		delete(notes.Data, key)
	}
}

func (c *Controller) copiesIfSame(name string, keys []string) {
	original, _ := c.maps.Get(name)
	notes := original
	own := func() {
		if notes == original {
			notes = original.DeepCopy()
		}
	}
	drop := func(key string) {
		own()
		delete(notes.Data, key)
	}
	for _, key := range keys {
		drop(key)
	}
}

func tidy(notes *corev1.ConfigMap) {
	if notes.Labels["draft"] != "" {
		delete(notes.Labels, "draft")
	}
}

func (c *Controller) copiesIfNeeded(name string) {
	notes, _ := c.maps.Get(name)
	if notes.Labels["draft"] != "" || notes.Data == nil {
		notes = notes.DeepCopy()
	}
	if notes.Data == nil {
		notes.Data = map[string]string{}
	}
	tidy(notes)
}

func (c *Controller) fillsOnlyNew(name string) {
	notes, err := c.maps.Get(name)
	missing := apierrors.IsNotFound(err)
	if missing {
		notes = &corev1.ConfigMap{}
	}
	if missing {
		notes.Name = name
	}
	if err != nil {
		notes.Namespace = "default"
	}
	if notes.ResourceVersion == "" {
		notes.Data = map[string]string{}
	}
}

func (c *Controller) copiesWhatItFinds(name string) {
	notes, err := c.maps.Get(name)
	if err == nil {
		notes = notes.DeepCopy()
	}
	if notes == nil {
		notes = &corev1.ConfigMap{}
	}
	notes.Data = nil
}

func (c *Controller) getOrNew(name string) (notes *corev1.ConfigMap, isNew bool) {
	if notes, err := c.maps.Get(name); err == nil {
		return notes, false
	}
	return &corev1.ConfigMap{}, true
}

func fill(notes *corev1.ConfigMap, isNew bool) {
	if isNew {
		notes.Data = map[string]string{}
	}
}

func (c *Controller) isTold(name string) {
	notes, isNew := c.getOrNew(name)
	if isNew {
		notes.Name = name
	}
	fill(notes, isNew)
}

func (c *Controller) get(name string, forEdit bool) *corev1.ConfigMap {
	notes, _ := c.maps.Get(name)
	if forEdit {
		return notes.DeepCopy()
	}
	return notes
}

func (c *Controller) asksForCopy(name string) { c.get(name, true).Data = nil }

func (c *Controller) copiesIfThereIsWork(name string, keys []string) {
	notes, _ := c.maps.Get(name)
	if notes.Immutable != nil || len(notes.Finalizers) > 0 {
		notes = notes.DeepCopy()
	}
	if notes.Immutable != nil {
		notes.Immutable = nil
	}
	for i := range notes.Finalizers {
		notes.Finalizers[i] = keys[i]
	}
}

func upsert(notes *corev1.ConfigMap) {
	if notes.UID == "" {
		notes.Data = map[string]string{}
	}
	if notes.CreationTimestamp.IsZero() {
		notes.Labels = map[string]string{}
	}
}

func (c *Controller) letsTheCalleeTell(name string) {
	notes, _ := c.getOrNew(name)
	upsert(notes)
}
