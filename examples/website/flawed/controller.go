// Package flawed is the Website controller with one mistake for each rule. The comment on each
// reported line gives the id of the finding.
package flawed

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
		Owns(&appsv1.Deployment{}, builder.WithPredicates(predicate.Funcs{UpdateFunc: beyondScan})). // watch/not-controller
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

	site.Status.URL = "https://" + site.Spec.Host
	if controllerutil.AddFinalizer(site, finalizer) {
		// Update reads the server's answer back into site, and that has no URL.
		if err := r.Update(ctx, site); err != nil { // statuslost/overwritten
			return ctrl.Result{}, err
		}
	}

	secret := &corev1.Secret{}
	err := r.Get(ctx, client.ObjectKey{Namespace: site.Namespace, Name: site.Spec.TLSSecret}, secret)
	if apierrors.IsNotFound(err) {
		// A site that was ready stays Ready=True without its certificate.
		return ctrl.Result{RequeueAfter: time.Minute}, nil // earlyexit/waiting
	}
	if err != nil {
		// A reason may have no space, so the API server refuses the whole status.
		return ctrl.Result{}, errors.Join(err, r.report(ctx, site, metav1.ConditionFalse, "Secret unreadable", err.Error())) // statusvalue/rejected
	}

	server := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name}}
	op, err := controllerutil.CreateOrUpdate(ctx, r.Client, server, func() error { return r.shape(server, site) })
	if err != nil {
		// Clients take this failure for that of an older spec, and wait on.
		setReady(site, metav1.ConditionFalse, "DeployFailed", err.Error())
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, site)) // observedgen/stale-write
	}

	// If Publish fails once, the retry finds the Deployment there and never publishes.
	if op == controllerutil.OperationResultCreated { // createdupdated/write-result
		if err := r.CDN.Publish(ctx, site.Spec.Host, secret.Data[corev1.TLSCertKey]); err != nil {
			// Beside an error the minute is ignored, and the retry comes within milliseconds.
			return ctrl.Result{RequeueAfter: time.Minute}, errors.Join(err, r.report(ctx, site, metav1.ConditionFalse, "PublishFailed", err.Error())) // requeue/ignored-delay
		}
	}

	// Just after a change of image, these are still the old image's replicas.
	if server.Status.ReadyReplicas < site.Spec.Replicas { // stalechild/unchecked
		return ctrl.Result{}, r.report(ctx, site, metav1.ConditionFalse, "RollingOut", "Waiting for replicas")
	}

	// A Website that has not been reported on has no conditions, so this panics.
	if meta.FindStatusCondition(site.Status.Conditions, webv1.ConditionReady).Status != metav1.ConditionTrue { // conditionset/nil-deref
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
	// Owns follows only a controller's reference, so the end of a rollout wakes nothing.
	return controllerutil.SetOwnerReference(site, server, r.Scheme())
}

func (r *WebsiteReconciler) finalize(ctx context.Context, site *webv1.Website) error {
	if !controllerutil.RemoveFinalizer(site, finalizer) { // finalizer/early-removal
		return nil
	}
	if err := r.Update(ctx, site); err != nil {
		return err
	}
	// If this fails, the retry finds no Website, and the host stays on the CDN.
	return r.CDN.Withdraw(ctx, site.Spec.Host)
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
	// These are the cache's own objects, so the next Get has lost the annotation too.
	before, after := e.ObjectOld, e.ObjectNew
	forgetScan(before) // cachewrite/event
	forgetScan(after)
	return !equality.Semantic.DeepEqual(before, after)
}

func forgetScan(obj client.Object) {
	delete(obj.GetAnnotations(), "example.com/scanned-at")
	obj.SetResourceVersion("")
	obj.SetManagedFields(nil)
}
