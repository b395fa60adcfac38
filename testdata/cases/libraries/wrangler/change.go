package wrangler

import (
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cases.example/cases/internal/depot"
	v1 "cases.example/cases/libraries/wrangler/v1"
)

func (h *handler) leavesReady(_ string, herd *v1.Herd) (*v1.Herd, error) {
	if herd == nil {
		return nil, nil
	}
	if err := h.api.Provision(h.ctx, herd.Name, herd.Spec.Size); err != nil {
		return herd, err // expect: earlyexit/failure
	}
	herd = herd.DeepCopy()
	v1.Ready.True(herd)
	return h.herds.UpdateStatus(herd)
}

func (h *handler) lowersReady(_ string, herd *v1.Herd) (*v1.Herd, error) {
	if herd == nil {
		return nil, nil
	}
	failure := h.api.Provision(h.ctx, herd.Name, herd.Spec.Size)
	if v1.Ready.MatchesError(herd, "", failure) {
		return herd, failure
	}
	current, err := h.herds.Get(herd.Namespace, herd.Name, metav1.GetOptions{})
	if err != nil {
		return herd, err
	}
	v1.Ready.SetError(current, "", failure)
	current, err = h.herds.UpdateStatus(current)
	return current, errors.Join(failure, err)
}

func (h *handler) plainUpdate(_ string, herd *v1.Herd) (*v1.Herd, error) {
	if herd == nil {
		return nil, nil
	}
	current, err := h.herds.Cache().Get(herd.Namespace, herd.Name)
	if err != nil {
		return herd, err
	}
	current = current.DeepCopy()
	current.Status.Endpoint = depot.Endpoint(herd.Name)
	return h.herds.Update(current) // expect: statuslost/wrong-endpoint
}

func (h *handler) remove(_ string, herd *v1.Herd) (*v1.Herd, error) {
	if err := h.api.Release(h.ctx, herd.Name); err != nil {
		return herd, err
	}
	herd = herd.DeepCopy()
	v1.Ready.False(herd)
	return h.herds.UpdateStatus(herd)
}
