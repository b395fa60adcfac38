// Package absent uses conditions that may be absent.
package absent

import (
	"github.com/fluxcd/pkg/runtime/conditions"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/pkg/apis"

	booksv1 "cases.example/cases/api/books/v1"
	harborv1 "cases.example/cases/api/harbor/v1"
	shopv1 "cases.example/cases/api/shop/v1"
)

func IsDown(g *shopv1.Gadget) bool {
	return meta.FindStatusCondition(g.Status.Conditions, "Ready").Status != metav1.ConditionTrue // expect: conditionset/nil-deref
}

func Has(g *shopv1.Gadget, status metav1.ConditionStatus) bool {
	return meta.FindStatusCondition(g.Status.Conditions, "Ready").Status == status // expect: conditionset/nil-deref
}

func IsFluxReady(g *shopv1.Gadget) bool {
	return conditions.Get(g, "Ready").Status == metav1.ConditionTrue // expect: conditionset/nil-deref
}

func Complaint(g *shopv1.Gadget) string {
	ready := meta.FindStatusCondition(g.Status.Conditions, "Ready")
	if g.Spec.Paused || ready.Status == metav1.ConditionFalse { // expect: conditionset/nil-deref
		return "not serving"
	}
	if g.Spec.Size > 0 && ready.Reason != "Provisioned" {
		return "not provisioned"
	}
	return ""
}

func Summary(g *shopv1.Gadget) string {
	ready := meta.FindStatusCondition(g.Status.Conditions, "Ready")
	if ready.Status != metav1.ConditionTrue { // expect: conditionset/nil-deref
		return "not ready"
	}
	return ready.Message
}

func IsFull(p *booksv1.Pantry) string {
	if p.Status.Conditions.Get(booksv1.Stocked).Reason == "Full" { // expect: conditionset/nil-deref
		return "full"
	}
	return "has room"
}

func CanalMessage(c *harborv1.Canal) string {
	return c.Status.GetCondition(apis.ConditionReady).Message // expect: conditionset/nil-deref
}

// Why gets no fix: a guard on the comparison would leave the second use to panic.
func Why(g *shopv1.Gadget) string {
	ready := meta.FindStatusCondition(g.Status.Conditions, "Ready")
	if ready.Status != metav1.ConditionTrue { // expect: conditionset/nil-deref
		return ready.Message
	}
	return ""
}

// IsPending gets no fix: absent may be meant to count as Unknown.
func IsPending(g *shopv1.Gadget) bool {
	return meta.FindStatusCondition(g.Status.Conditions, "Ready").Status == metav1.ConditionUnknown // expect: conditionset/nil-deref
}
