package wrangler

import (
	"k8s.io/apimachinery/pkg/runtime"

	"cases.example/cases/libraries/wrangler/controllers"
	v1 "cases.example/cases/libraries/wrangler/v1"
)

func (h *handler) RegisterGenerator() {
	controllers.RegisterHerdGeneratingHandler(h.ctx, h.herds, "", "finish", h.finish, nil)
}

// finish has its correct twin in storedAndRetried.
func (h *handler) finish(herd *v1.Herd, status v1.HerdStatus) ([]runtime.Object, v1.HerdStatus, error) {
	if err := h.api.Probe(h.ctx, herd.Name); err != nil {
		v1.Complete.SetError(herd, "ProbeFailed", err) // expect: statuslost/unsaved
		return nil, status, err
	}
	v1.Complete.SetError(herd, "Probed", nil)
	return nil, herd.Status, nil
}
