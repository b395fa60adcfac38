package operatorpkg

import (
	"context"
	"errors"

	"github.com/awslabs/operatorpkg/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

// +kubebuilder:subresource:status
type Crate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Status            CrateStatus `json:"status,omitempty"`
}

type CrateStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []status.Condition `json:"conditions,omitempty"`
}

func (in *Crate) DeepCopyObject() runtime.Object { out := *in; return &out }

func (in *Crate) GetConditions() []status.Condition { return in.Status.Conditions }

func (in *Crate) SetConditions(list []status.Condition) { in.Status.Conditions = list }

func (in *Crate) StatusConditions(options ...status.ForOption) status.ConditionSet {
	return status.NewReadyConditions("Packed", "Shipped").For(in, options...)
}

// Stamped leaves Shipped at an older generation, which makes Ready Unknown.
type Stamped struct {
	client.Client
	Depot *depot.Client
}

func (r *Stamped) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Crate{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() { err = errors.Join(err, r.Status().Update(ctx, g)) }()
	g.Status.ObservedGeneration = g.Generation
	g.StatusConditions().SetTrue("Packed")
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	g.StatusConditions().SetTrue("Shipped")
	return ctrl.Result{}, nil
}

// Reader reads conditions that are known to be there, and one that is not.
type Reader struct {
	client.Client
	Depot *depot.Client
}

func (r *Reader) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &Crate{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	set, log := g.StatusConditions(), ctrl.LoggerFrom(ctx)
	if set.IsTrue("Weighed", "Labelled") {
		log.Info("labelled", "reason", set.Get("Labelled").Reason)
		log.Info("sealed", "reason", set.Get("Sealed").Reason) // expect: conditionset/nil-deref
	}
	_ = set.Clear("Packed") // refused, as it is a dependent
	log.Info("packed", "reason", set.Get("Packed").Reason)
	set.SetTrue("Weighed")
	set.SetTrue("Labelled")
	set.SetTrue("Sealed")
	g.Status.ObservedGeneration = g.Generation
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
