package unitspellings

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

const soon = 10 * time.Microsecond

var period time.Duration = 30

// SetPeriod makes the initial value of period no more than a placeholder.
func SetPeriod(d time.Duration) { period = d }

func afterSeconds(n time.Duration) (ctrl.Result, error) { return after(n * time.Second) }

// Meant writes a unit, or the least delay that there is.
type Meant struct{ base }

func (r *Meant) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch l.Spec.Size {
	case 1:
		return ctrl.Result{RequeueAfter: time.Nanosecond}, nil
	case 2:
		return ctrl.Result{RequeueAfter: soon}, nil
	case 3:
		return ctrl.Result{RequeueAfter: 1}, nil
	case 4:
		return ctrl.Result{RequeueAfter: period}, nil
	case 5:
		return afterSeconds(15)
	}
	result.RequeueAfter = pollSeconds * time.Second
	return result, nil
}
