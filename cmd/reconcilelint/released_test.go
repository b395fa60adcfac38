package main

import (
	"slices"
	"testing"
)

// Users have committed files like these, so they are never brought up to date. The entries are
// those that commit b1389f7 wrote, with its six rules.
const (
	releasedBaseline = `{"version": 1, "accepted": [
  {"package": "example.com/operator/controller", "function": "GadgetReconciler.Reconcile", "id": "createdupdated/write-result", "subject": "Reserve", "code": "if op == controllerutil.OperationResultCreated {", "count": 1},
  {"package": "example.com/operator/controller", "function": "GadgetReconciler.Reconcile", "id": "earlyexit/skip", "subject": "", "code": "return ctrl.Result{}, nil", "count": 1},
  {"package": "example.com/operator/controller", "function": "GadgetReconciler.Reconcile", "id": "stalechild/unchecked", "subject": "Widget", "code": "if !meta.IsStatusConditionTrue(child.Status.Conditions, \"Ready\") {", "count": 1},
  {"package": "example.com/operator/controller", "function": "GadgetReconciler.Reconcile", "id": "statuslost/overwritten", "subject": "Status.Endpoint", "code": "if err := r.Update(ctx, g); err != nil {", "count": 1},
  {"package": "example.com/operator/controller", "function": "Message", "id": "conditionset/nil-deref", "subject": "Ready", "code": "return health.Ready(w).Message", "count": 1},
  {"package": "example.com/operator/controller", "function": "WidgetReconciler.Reconcile", "id": "earlyexit/failure", "subject": "Reserve", "code": "return ctrl.Result{}, err", "count": 1},
  {"package": "example.com/operator/controller", "function": "WidgetReconciler.Reconcile", "id": "observedgen/stale-write", "subject": "Provision", "code": "return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))", "count": 1},
  {"package": "example.com/operator/controller", "function": "WidgetReconciler.Reconcile", "id": "observedgen/unrecorded", "subject": "Reserve", "code": "return ctrl.Result{}, err", "count": 1},
  {"package": "example.com/operator/fixable", "function": "Reconciler.Reconcile", "id": "observedgen/condition", "subject": "Ready", "code": "meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{", "count": 1},
  {"package": "example.com/operator/health", "function": "Reason", "id": "conditionset/nil-deref", "subject": "Ready", "code": "return Ready(w).Reason", "count": 1}
]}`
	releasedSettings = `enable: [earlyexit/skip]
disable: [stalechild]
policy: auto
externalConditions: [Approved]
types:
  - type: Widget
    readyConditions: [Ready]
`
)

func TestReleasedFilesKeepTheirMeaning(t *testing.T) {
	op := newOperator(t)
	want := without(op.lint(t, "-strict"), "finalizer/blocked")
	op.write(t, settingsFile, releasedSettings)
	checkFindings(t, "with the settings", op.lint(t), without(want, "stalechild"))

	released := []string{"observedgen", "earlyexit", "createdupdated", "conditionset", "statuslost", "stalechild"}
	want = slices.DeleteFunc(want, func(f finding) bool { return slices.Contains(released, string(f.ID.Rule())) })
	op.write(t, "baseline.json", releasedBaseline)
	checkFindings(t, "with the baseline", op.lint(t, "-baseline=baseline.json", "-enable=stalechild"), want)
}
