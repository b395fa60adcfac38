package clockforms

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// SetOnce sets the time if there is none.
type SetOnce struct {
	client.Client
}

func (r *SetOnce) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Status.CheckedAt == nil {
		c.Status.CheckedAt = ptr.To(metav1.Now())
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *SetOnce) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Hourly sets it when it is an hour old.
type Hourly struct {
	client.Client
}

func (r *Hourly) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Status.CheckedAt == nil || time.Since(c.Status.CheckedAt.Time) > time.Hour {
		c.Status.CheckedAt = ptr.To(metav1.Now())
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Hourly) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Due leaves early until a helper says that the time has come.
type Due struct {
	client.Client
}

func (r *Due) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !isDue(c) {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	c.Status.CheckedAt = ptr.To(metav1.Now())
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Due) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

func isDue(c *shopv1.Convoy) bool {
	return c.Status.CheckedAt == nil || time.Now().After(c.Status.CheckedAt.Add(time.Hour))
}

// AfterLoop asks the same helper once it has been through a loop.
type AfterLoop struct {
	client.Client
	Depot *depot.Client
}

func (r *AfterLoop) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for name := range c.Labels {
		if err := r.Depot.Probe(ctx, name); err != nil {
			return ctrl.Result{}, err
		}
	}
	if isDue(c) {
		c.Status.CheckedAt = ptr.To(metav1.Now())
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *AfterLoop) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Finished never comes back to a convoy that has arrived.
type Finished struct {
	client.Client
}

func (r *Finished) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Status.Stage == "Arrived" {
		return ctrl.Result{}, nil
	}
	c.Status.Stage, c.Status.CheckedAt = "Arrived", ptr.To(metav1.Now())
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Finished) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Flagged sets it if something else has changed.
type Flagged struct {
	client.Client
}

func (r *Flagged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	changed := false
	if message := c.Labels["note"]; message != c.Status.Message {
		c.Status.Message, changed = message, true
	}
	if meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: "Checked", Status: metav1.ConditionTrue, Reason: "Probed"}) {
		changed = true
	}
	if changed {
		c.Status.CheckedAt = ptr.To(metav1.Now())
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Flagged) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Ignored only writes if more than the time differs.
type Ignored struct {
	client.Client
}

func (r *Ignored) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := c.Status.DeepCopy()
	c.Status.Message, c.Status.CheckedAt = c.Labels["note"], ptr.To(metav1.Now())
	if old.Message == c.Status.Message {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Ignored) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Lenient compares in a way of its own, to which all times are alike.
type Lenient struct {
	client.Client
}

func (r *Lenient) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := c.Status.DeepCopy()
	c.Status.Message, c.Status.CheckedAt = c.Labels["note"], ptr.To(metav1.Now())
	if alike(old, &c.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Lenient) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

var timeless = conversion.EqualitiesOrDie(func(_, _ metav1.Time) bool { return true })

func alike(a, b *shopv1.ConvoyStatus) bool { return timeless.DeepEqual(a, b) }

// Careful has setters that keep the old time unless the status changes.
type Careful struct {
	client.Client
}

func (r *Careful) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	carry(&c.Status, metav1.Condition{Type: "Checked", Status: metav1.ConditionTrue, Reason: "Probed", LastTransitionTime: metav1.Now()})
	amend(&c.Status, "Loaded", metav1.ConditionTrue, "Weighed")
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Careful) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

func carry(status *shopv1.ConvoyStatus, condition metav1.Condition) {
	for i, old := range status.Conditions {
		if old.Type == condition.Type {
			if old.Status == condition.Status {
				condition.LastTransitionTime = old.LastTransitionTime
			}
			status.Conditions[i] = condition
			return
		}
	}
	status.Conditions = append(status.Conditions, condition)
}

func amend(status *shopv1.ConvoyStatus, kind string, to metav1.ConditionStatus, reason string) {
	now := metav1.Now()
	for i := range status.Conditions {
		if old := &status.Conditions[i]; old.Type == kind {
			if old.Status != to || old.Reason != reason {
				old.LastTransitionTime = now
			}
			old.Status, old.Reason = to, reason
			return
		}
	}
	status.Conditions = append(status.Conditions, metav1.Condition{Type: kind, Status: to, Reason: reason, LastTransitionTime: now})
}

// Returned has a setter that returns the list, with the time only in a condition that it adds.
type Returned struct {
	client.Client
}

func (r *Returned) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.Status.Conditions = with(c.Status.Conditions, "Loaded", "Weighed")
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Returned) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

func with(list []metav1.Condition, kind, reason string) []metav1.Condition {
	if old := meta.FindStatusCondition(list, kind); old != nil {
		old.Reason = reason
	} else {
		list = append(list, metav1.Condition{Type: kind, Status: metav1.ConditionTrue, Reason: reason, LastTransitionTime: metav1.Now()})
	}
	return list
}

// Coarse stores the day, and a time that it has rounded.
type Coarse struct {
	client.Client
}

func (r *Coarse) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.Status.Message = time.Now().Format(time.DateOnly)
	c.Status.CheckedAt = &metav1.Time{Time: time.Now().Truncate(time.Hour)}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Coarse) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Restored has a helper put the old times back in a new list.
type Restored struct {
	client.Client
}

func (r *Restored) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	list := []metav1.Condition{{Type: "Loaded", Status: metav1.ConditionTrue, Reason: "Weighed", LastTransitionTime: metav1.Now()}}
	keepTimes(list, c.Status.Conditions)
	c.Status.Conditions = list
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Restored) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

func keepTimes(list, old []metav1.Condition) {
	for i := range list {
		if o := meta.FindStatusCondition(old, list[i].Type); o != nil && o.Status == list[i].Status {
			list[i].LastTransitionTime = o.LastTransitionTime
		}
	}
}

// Creating only gets there in the pass that creates something.
type Creating struct {
	client.Client
}

func (r *Creating) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Create(ctx, &corev1.Pod{}); err != nil { // allow: createdupdated
		return ctrl.Result{}, client.IgnoreAlreadyExists(err)
	}
	c.Status.CheckedAt = ptr.To(metav1.Now())
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Creating) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Capping changes the spec that it has tested.
type Capping struct {
	client.Client
}

func (r *Capping) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Spec.Size > 3 {
		c.Spec.Size = 3
		if err := r.Update(ctx, c); err != nil {
			return ctrl.Result{}, err
		}
		c.Status.CheckedAt = ptr.To(metav1.Now())
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Capping) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Logging adds a condition unless the last one is of that type.
type Logging struct {
	client.Client
}

func (r *Logging) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if n := len(c.Status.Conditions); n == 0 || c.Status.Conditions[n-1].Type != "Loaded" {
		c.Status.Conditions = append(c.Status.Conditions, metav1.Condition{Type: "Loaded", Status: metav1.ConditionTrue, Reason: "Weighed", LastTransitionTime: metav1.Now()})
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Logging) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// Searching leaves from a loop once its entry is there.
type Searching struct {
	client.Client
}

func (r *Searching) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, t := range c.Status.Trucks {
		if t.Name == c.Name {
			return ctrl.Result{}, nil
		}
	}
	c.Status.Trucks = append(c.Status.Trucks, shopv1.Truck{Name: c.Name})
	c.Status.CheckedAt = ptr.To(metav1.Now())
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *Searching) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// OnFailure notes when it last failed.
type OnFailure struct {
	client.Client
	Depot *depot.Client
}

func (r *OnFailure) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		c.Status.CheckedAt = ptr.To(metav1.Now())
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *OnFailure) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}

// OnRequest sets it when an annotation asks for that, and then removes the annotation.
type OnRequest struct {
	client.Client
}

func (r *OnRequest) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Annotations["check"] == "" {
		return ctrl.Result{}, nil
	}
	delete(c.Annotations, "check")
	if err := r.Update(ctx, c); err != nil {
		return ctrl.Result{}, err
	}
	c.Status.CheckedAt = ptr.To(metav1.Now())
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func (r *OnRequest) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Convoy{}).Complete(r)
}
