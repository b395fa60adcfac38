package absent

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shopv1 "cases.example/cases/api/shop/v1"
)

// IsUp has the file's only use of an import, which the fix must keep.
func IsUp(g *shopv1.Gadget) bool {
	return meta.FindStatusCondition(g.Status.Conditions, "Ready").Status == metav1.ConditionTrue // expect: conditionset/nil-deref
}
