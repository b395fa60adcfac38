// Package wrangler shows the handlers of Rancher's wrangler. Of a status handler, the status that it returns
// is stored, and beside an error only the condition that it was registered with.
package wrangler

import (
	"context"

	"github.com/rancher/wrangler/v3/pkg/condition"
	"k8s.io/apimachinery/pkg/runtime"

	"cases.example/cases/internal/depot"
	"cases.example/cases/libraries/wrangler/controllers"
	v1 "cases.example/cases/libraries/wrangler/v1"
)

const sized condition.Cond = "Sized"

type handler struct {
	ctx   context.Context
	herds controllers.Herds
	api   *depot.Client
}

func Register(ctx context.Context, herds controllers.Herds, api *depot.Client) {
	h := &handler{ctx, herds, api}
	controllers.RegisterHerdStatusHandler(ctx, herds, v1.Ready, "told", h.toldByWrangler)
	controllers.RegisterHerdStatusHandler(ctx, herds, "", "beside", h.besideError)
	controllers.RegisterHerdStatusHandler(ctx, herds, "", "untold", h.untold)
	controllers.RegisterHerdStatusHandler(ctx, herds, "", "stored", h.storedAndRetried)
	controllers.RegisterHerdStatusHandler(ctx, herds, sized, "object", h.editsObject)
	controllers.RegisterHerdGeneratingHandler(ctx, herds, "", "generate", func(herd *v1.Herd, status v1.HerdStatus) ([]runtime.Object, v1.HerdStatus, error) {
		if !sized.IsTrue(herd) {
			v1.Published.False(herd) // the status shares its conditions with the object
			return nil, status, nil
		}
		v1.Published.True(herd)
		herd.Status.Endpoint = depot.Endpoint(herd.Name)
		return nil, herd.Status, nil
	}, nil)
	herds.OnChange(ctx, "leaves", h.leavesReady)
	herds.OnChange(ctx, "lowers", h.lowersReady)
	herds.OnChange(ctx, "plain", h.plainUpdate)
	herds.OnRemove(ctx, "remove", h.remove)
}

func (h *handler) toldByWrangler(herd *v1.Herd, status v1.HerdStatus) (v1.HerdStatus, error) {
	if err := h.api.Provision(h.ctx, herd.Name, herd.Spec.Size); err != nil {
		return status, err
	}
	status.Endpoint = depot.Endpoint(herd.Name)
	return status, nil
}

func (h *handler) besideError(herd *v1.Herd, status v1.HerdStatus) (v1.HerdStatus, error) {
	if err := h.api.Publish(h.ctx, herd.Name); err != nil {
		status.Endpoint = "" // expect: statuslost/unsaved
		return status, err
	}
	status.Endpoint = depot.Endpoint(herd.Name)
	return status, nil
}

func (h *handler) untold(herd *v1.Herd, status v1.HerdStatus) (v1.HerdStatus, error) {
	if err := h.api.Provision(h.ctx, herd.Name, herd.Spec.Size); err != nil {
		v1.Ready.False(&status)
		return status, err // expect: earlyexit/unsaved
	}
	v1.Ready.True(&status)
	return status, nil
}

func (h *handler) storedAndRetried(herd *v1.Herd, status v1.HerdStatus) (v1.HerdStatus, error) {
	err := h.api.Provision(h.ctx, herd.Name, herd.Spec.Size)
	if v1.Ready.SetError(&status, "", err); err != nil {
		h.herds.Enqueue(herd.Namespace, herd.Name)
	}
	return status, nil
}

func (h *handler) editsObject(herd *v1.Herd, status v1.HerdStatus) (v1.HerdStatus, error) {
	if err := h.api.Resize(h.ctx, herd.Name, herd.Spec.Size); err != nil {
		return status, err
	}
	herd.Status.Endpoint = depot.Endpoint(herd.Name) // expect: statuslost/unsaved
	return status, nil
}
