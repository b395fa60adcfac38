// Package mended is the Website controller of package flawed without its mistakes.
package mended

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	webv1 "example.com/website/api/v1"
	"example.com/website/cdn"
)

const finalizer = "example.com/cdn"

// WebsiteReconciler runs a Deployment for each Website and publishes it on the CDN.
type WebsiteReconciler struct {
	client.Client
	CDN *cdn.Client
}

// SetupWithManager registers the controller.
func (r *WebsiteReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&webv1.Website{}).
		Owns(&appsv1.Deployment{}, builder.WithPredicates(predicate.Funcs{UpdateFunc: beyondScan})).
		Complete(r)
}

// Reconcile handles one pass for one Website.
func (r *WebsiteReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	site := &webv1.Website{}
	if err := r.Get(ctx, req.NamespacedName, site); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !site.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, site)
	}

	if controllerutil.AddFinalizer(site, finalizer) {
		if err := r.Update(ctx, site); err != nil {
			return ctrl.Result{}, err
		}
	}
	site.Status.URL = "https://" + site.Spec.Host

	secret := &corev1.Secret{}
	err := r.Get(ctx, client.ObjectKey{Namespace: site.Namespace, Name: site.Spec.TLSSecret}, secret)
	if apierrors.IsNotFound(err) {
		if err := r.report(ctx, site, metav1.ConditionFalse, "SecretMissing", err.Error()); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	if err != nil {
		return ctrl.Result{}, errors.Join(err, r.report(ctx, site, metav1.ConditionFalse, "SecretUnreadable", err.Error()))
	}

	server := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name}}
	_, err = controllerutil.CreateOrUpdate(ctx, r.Client, server, func() error { return r.shape(server, site) })
	if err != nil {
		return ctrl.Result{}, errors.Join(err, r.report(ctx, site, metav1.ConditionFalse, "DeployFailed", err.Error()))
	}

	if err := r.CDN.Publish(ctx, site.Spec.Host, secret.Data[corev1.TLSCertKey]); err != nil {
		return ctrl.Result{}, errors.Join(err, r.report(ctx, site, metav1.ConditionFalse, "PublishFailed", err.Error()))
	}

	if server.Status.ObservedGeneration < server.Generation ||
		server.Status.UpdatedReplicas < site.Spec.Replicas || server.Status.ReadyReplicas < site.Spec.Replicas {
		return ctrl.Result{}, r.report(ctx, site, metav1.ConditionFalse, "RollingOut", "Waiting for replicas")
	}

	if !meta.IsStatusConditionTrue(site.Status.Conditions, webv1.ConditionReady) {
		ctrl.LoggerFrom(ctx).Info("Website is up", "host", site.Spec.Host)
	}
	return ctrl.Result{}, r.report(ctx, site, metav1.ConditionTrue, "Serving", "All replicas are ready")
}

// shape makes the Deployment match the Website.
func (r *WebsiteReconciler) shape(server *appsv1.Deployment, site *webv1.Website) error {
	labels := map[string]string{"example.com/website": site.Name}
	server.Spec.Replicas = new(site.Spec.Replicas)
	server.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
	server.Spec.Template.Labels = labels
	server.Spec.Template.Spec.Containers = []corev1.Container{{Name: "server", Image: site.Spec.Image}}
	return controllerutil.SetControllerReference(site, server, r.Scheme())
}

func (r *WebsiteReconciler) finalize(ctx context.Context, site *webv1.Website) error {
	if !controllerutil.RemoveFinalizer(site, finalizer) {
		return nil
	}
	if err := r.CDN.Withdraw(ctx, site.Spec.Host); err != nil {
		return err
	}
	return r.Update(ctx, site)
}

// report stores the outcome of this pass together with the generation that it is about.
func (r *WebsiteReconciler) report(ctx context.Context, site *webv1.Website, ready metav1.ConditionStatus, reason, message string) error {
	setReady(site, ready, reason, message)
	site.Status.ObservedGeneration = site.Generation
	return r.Status().Update(ctx, site)
}

func setReady(site *webv1.Website, ready metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&site.Status.Conditions, metav1.Condition{
		Type:               webv1.ConditionReady,
		Status:             ready,
		Reason:             reason,
		Message:            message,
		ObservedGeneration: site.Generation,
	})
}

// beyondScan drops the updates in which an image scanner only notes its visit.
func beyondScan(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.DeepCopyObject().(client.Object), e.ObjectNew.DeepCopyObject().(client.Object)
	forgetScan(before)
	forgetScan(after)
	return !equality.Semantic.DeepEqual(before, after)
}

func forgetScan(obj client.Object) {
	delete(obj.GetAnnotations(), "example.com/scanned-at")
	obj.SetResourceVersion("")
	obj.SetManagedFields(nil)
}
