package aftercreate

import (
	"context"
	"errors"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Progress only tells of the Create.
type Progress struct{ base }

func (r *Progress) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	ctrl.LoggerFrom(ctx).Info("created")
	r.Recorder.Event(g, corev1.EventTypeNormal, "Created", "made the door's key")
	if err := r.Pending.Add(g.Name); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Message = "creating"
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Progressing", Status: metav1.ConditionTrue, Reason: "Created"})
	return ctrl.Result{RequeueAfter: time.Second}, r.Status().Update(ctx, g)
}

// Waits only asks.
type Waits struct{ base }

func (r *Waits) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		return r.Depot.Exists(ctx, g.Name)
	})
}

// Ahead creates last what it looks for.
type Ahead struct{ base }

func (r *Ahead) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-till")); client.IgnoreAlreadyExists(err) != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Create(ctx, secret(g, "-door"))
}

// Always works after the branch.
type Always struct{ base }

func (r *Always) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if apierrors.IsNotFound(err) {
		err = r.Create(ctx, secret(g, "-door"))
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name + "-door"
	return ctrl.Result{}, errors.Join(r.Depot.Publish(ctx, g.Name), r.Status().Update(ctx, g))
}

// Both works on either side.
type Both struct{ base }

func (r *Both) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if apierrors.IsNotFound(err) {
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		g.Status.Endpoint = g.Name
		return ctrl.Result{}, errors.Join(r.Depot.Publish(ctx, g.Name), r.Status().Update(ctx, g))
	} else if err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, errors.Join(r.Depot.Publish(ctx, g.Name), r.Status().Update(ctx, g))
}

// Later makes up for the second child.
type Later struct{ base }

func (r *Later) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if apierrors.IsNotFound(err) {
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Create(ctx, secret(g, "-till"))
	} else if err != nil {
		return ctrl.Result{}, err
	}
	_, err = controllerutil.CreateOrUpdate(ctx, r.Client, secret(g, "-till"), func() error { return nil })
	return ctrl.Result{}, err
}

// NextPass leaves the second child to the pass that finds the first.
type NextPass struct{ base }

func (r *NextPass) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if existed, err := r.ensure(ctx, secret(g, "-door")); err != nil || !existed {
		return ctrl.Result{Requeue: true}, err
	}
	_, err := r.ensure(ctx, service(g))
	return ctrl.Result{}, err
}

// Race meets AlreadyExists only when its cache is behind.
type Race struct{ base }

func (r *Race) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{}); apierrors.IsNotFound(err) {
		if err := r.Create(ctx, secret(g, "-door")); apierrors.IsAlreadyExists(err) {
			return ctrl.Result{Requeue: true}, nil
		} else if err != nil {
			return ctrl.Result{}, err
		}
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// TakesBack deletes the child if the rest fails.
type TakesBack struct{ base }

func (r *TakesBack) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Delete(ctx, secret(g, "-door")))
	}
	return ctrl.Result{}, nil
}

// FailedCreate undoes what it did ahead of a Create that fails.
type FailedCreate struct{ base }

func (r *FailedCreate) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Depot.Resize(ctx, g.Name, 0))
	}
	return ctrl.Result{}, nil
}

// Remembered looks for the name that it has recorded, and so makes another Job if that was lost.
type Remembered struct{ base }

func (r *Remembered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Status.Endpoint}, &batchv1.Job{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, GenerateName: g.Name}}
	if err := r.Create(ctx, job); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = job.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Upsert updates the child that its Create runs into.
type Upsert struct{ base }

func (r *Upsert) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	door := secret(g, "-door")
	err := r.Create(ctx, door)
	if apierrors.IsAlreadyExists(err) {
		err = r.Update(ctx, door)
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Ordered has what it looks for at the end of its loop.
type Ordered struct{ base }

func (r *Ordered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	for _, child := range []client.Object{service(g), secret(g, "-till"), secret(g, "-door")} {
		if err := r.Create(ctx, child); client.IgnoreAlreadyExists(err) != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// Swept goes through all its children afterwards.
type Swept struct{ base }

func (r *Swept) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if apierrors.IsNotFound(err) {
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		err = r.Create(ctx, service(g))
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	for _, child := range []client.Object{service(g), secret(g, "-till")} {
		if _, err := r.ensure(ctx, child); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// OneShot runs a Job to its end, and deletes it.
type OneShot struct{ base }

func (r *OneShot) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	job := &batchv1.Job{ObjectMeta: named(g, "")}
	if err := r.Create(ctx, job); err != nil {
		return ctrl.Result{}, client.IgnoreAlreadyExists(err)
	}
	return ctrl.Result{}, errors.Join(r.Depot.Publish(ctx, g.Name), r.Delete(ctx, job))
}

// Drifted also writes the status of a child that exists, if a field that is not followed has changed.
type Drifted struct{ base }

func (r *Drifted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	child := service(g)
	if err := r.Get(ctx, keyOf(g, ""), child); apierrors.IsNotFound(err) {
		if err := r.Create(ctx, child); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Status().Update(ctx, child)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	before := child.DeepCopy()
	child.Spec.ExternalName = g.Spec.Source
	if equality.Semantic.DeepEqual(before, child) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, child)
}

// OtherKind creates a child because a list of something else is empty.
type OtherKind struct{ base }

func (r *OtherKind) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	pods, err := r.pods(ctx, g)
	if err != nil || len(pods) > 0 {
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); client.IgnoreAlreadyExists(err) != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}
