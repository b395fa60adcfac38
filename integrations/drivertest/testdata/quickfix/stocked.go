package quickfix

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func stocked(conditions []metav1.Condition) bool {
	return meta.IsStatusConditionTrue(conditions, "Stoked")
}
