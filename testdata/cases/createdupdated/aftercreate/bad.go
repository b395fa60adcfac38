package aftercreate

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// SecondKind creates a Service only along with the Secret.
type SecondKind struct{ base }

func (r *SecondKind) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if err != nil && apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		if err := r.Create(ctx, service(g)); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{RequeueAfter: time.Second}, nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Resize(ctx, g.Name, g.Spec.Size)
}

// Nested looks for the second child, but only when the first is missing.
type Nested struct{ base }

func (r *Nested) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if err != nil {
		if !apierrors.IsNotFound(err) { // expect: createdupdated/after-create
			return ctrl.Result{}, err
		}
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		_, err = r.ensure(ctx, service(g))
	}
	return ctrl.Result{}, err
}

// Formatted has a third Secret, which is no stand-in for the second.
type Formatted struct{ base }

func (r *Formatted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := r.ensure(ctx, secret(g, "-safe")); err != nil {
		return ctrl.Result{}, err
	}
	switch err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: fmt.Sprintf("%s-door", g.Name)}, &corev1.Secret{}); {
	case apierrors.IsNotFound(err): // expect: createdupdated/after-create
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Create(ctx, secret(g, "-till"))
	default:
		return ctrl.Result{}, err
	}
}

// Endpoint records the name of the child only when it creates that.
type Endpoint struct{ base }

func (r *Endpoint) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		g.Status.Endpoint = g.Name + "-door"
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Refused learns from the Create that the child exists.
type Refused struct{ base }

func (r *Refused) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		if apierrors.IsAlreadyExists(err) { // expect: createdupdated/after-create
			return ctrl.Result{}, nil
		}
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Ignored does so without a branch of its own.
type Ignored struct{ base }

func (r *Ignored) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil { // expect: createdupdated/after-create
		return ctrl.Result{}, client.IgnoreAlreadyExists(err)
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Accepted works in the branch for success.
type Accepted struct{ base }

func (r *Accepted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Create(ctx, secret(g, "-door"))
	if err == nil { // expect: createdupdated/after-create
		return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
	} else if !apierrors.IsAlreadyExists(err) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

// Flag asks a helper.
type Flag struct{ base }

func (r *Flag) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	found, err := r.hasSecret(ctx, keyOf(g, "-door"))
	if err != nil {
		return ctrl.Result{}, err
	}
	if !found { // expect: createdupdated/after-create
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
	}
	return ctrl.Result{}, r.Depot.Resize(ctx, g.Name, g.Spec.Size)
}

// Nil is told by a nil.
type Nil struct{ base }

func (r *Nil) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	found, err := r.findSecret(ctx, keyOf(g, "-door"))
	if err != nil || found != nil { // expect: createdupdated/after-create
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Caller leaves the Create to a helper.
type Caller struct{ base }

func (r *Caller) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	existed, err := r.ensure(ctx, secret(g, "-door"))
	if err != nil {
		return ctrl.Result{}, err
	}
	if existed { // expect: createdupdated/after-create
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Blank finds that the Get has left its variable alone.
type Blank struct{ base }

func (r *Blank) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var found corev1.Secret
	if err := r.Get(ctx, keyOf(g, "-door"), &found); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if found.UID == "" { // expect: createdupdated/after-create
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
	}
	return ctrl.Result{}, nil
}

// Lister uses client-go.
type Lister struct{ base }

func (r *Lister) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	_, err := r.Secrets.Secrets(g.Namespace).Get(g.Name + "-door")
	if apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		if _, err = r.Kube.CoreV1().Secrets(g.Namespace).Create(ctx, secret(g, "-door"), metav1.CreateOptions{}); err == nil {
			_, err = r.Kube.CoreV1().Services(g.Namespace).Create(ctx, service(g), metav1.CreateOptions{})
		}
	}
	return ctrl.Result{}, err
}

// ListerList gets an empty slice from a lister.
type ListerList struct{ base }

func (r *ListerList) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	all, err := r.Secrets.Secrets(g.Namespace).List(labels.Everything())
	if err != nil {
		return ctrl.Result{}, err
	}
	if len(all) < 1 { // expect: createdupdated/after-create
		if err := r.Create(ctx, secret(g, "-door")); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
	}
	return ctrl.Result{}, nil
}

// NoItems gets one from a helper.
type NoItems struct{ base }

func (r *NoItems) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	pods, err := r.pods(ctx, g)
	if err != nil {
		return ctrl.Result{}, err
	}
	if len(pods) > 0 { // expect: createdupdated/after-create
		return ctrl.Result{}, nil
	}
	if err := r.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, GenerateName: g.Name}}); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Each has the mistake in every turn of a loop.
type Each struct{ base }

func (r *Each) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, suffix := range []string{"-door", "-till"} {
		err := r.Get(ctx, keyOf(g, suffix), &corev1.Secret{})
		if err == nil {
			continue
		} else if !apierrors.IsNotFound(err) { // expect: createdupdated/after-create
			return ctrl.Result{}, err
		}
		if err := r.Create(ctx, secret(g, suffix)); err != nil {
			return ctrl.Result{}, err
		}
		if err := r.Depot.Publish(ctx, g.Name+suffix); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// Batch creates all its children in a loop, and looks only for the first.
type Batch struct{ base }

func (r *Batch) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		return ctrl.Result{}, err
	}
	for _, child := range []client.Object{secret(g, "-door"), service(g)} {
		if err := r.Create(ctx, child); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// Migrates has one chance to delete what the new child replaces.
type Migrates struct{ base }

func (r *Migrates) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, client.IgnoreNotFound(r.Delete(ctx, &corev1.ConfigMap{ObjectMeta: named(g, "-door")}))
}

// Unborn tests a time that only a stored object has.
type Unborn struct{ base }

func (r *Unborn) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var found corev1.Secret
	if err := r.Get(ctx, keyOf(g, "-door"), &found); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if !found.CreationTimestamp.IsZero() { // expect: createdupdated/after-create
		return ctrl.Result{}, nil
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Generic has the mistake in a helper for any kind, which it calls twice.
type Generic struct{ base }

func (r *Generic) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.createWithStatus(ctx, &shopv1.Widget{ObjectMeta: named(g, "")}); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.createWithStatus(ctx, &shopv1.Widget{ObjectMeta: named(g, g.Spec.Source)})
}

func (r *Generic) createWithStatus(ctx context.Context, child client.Object) error {
	wanted := child.DeepCopyObject().(client.Object)
	switch err := r.Create(ctx, child); {
	case apierrors.IsAlreadyExists(err): // expect: createdupdated/after-create
		return nil
	case err != nil:
		return err
	}
	return r.Status().Patch(ctx, wanted, client.MergeFrom(child))
}

// Cleared assigns the field elsewhere only during deletion.
type Cleared struct{ base }

func (r *Cleared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		g.Status.Endpoint = ""
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Registers calls an interface that takes no context.
type Registers struct{ base }

func (r *Registers) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Directory.Register(g.Name)
}

// Earlier has already seen to a Secret whose name does not show.
type Earlier struct{ base }

func (r *Earlier) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	name := g.Name
	if g.Spec.Source != "" {
		name = g.Spec.Source
	}
	if _, err := r.ensure(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: name}}); err != nil {
		return ctrl.Result{}, err
	}
	err := r.Get(ctx, keyOf(g, "-door"), &corev1.Secret{})
	if !apierrors.IsNotFound(err) { // expect: createdupdated/after-create
		return ctrl.Result{}, err
	}
	if err := r.Create(ctx, secret(g, "-door")); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Create(ctx, secret(g, "-till"))
}

// ChildStatus fills in the status of a child, which its Create drops.
type ChildStatus struct{ base }

func (r *ChildStatus) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	part := &shopv1.Widget{ObjectMeta: named(g, "-part")}
	if err := r.Create(ctx, part); apierrors.IsAlreadyExists(err) { // expect: createdupdated/after-create
		return ctrl.Result{}, nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	part.Status.Endpoint = g.Spec.Source
	return ctrl.Result{}, r.Status().Update(ctx, part)
}
