package meta

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

func SetStatusCondition(*[]metav1.Condition, metav1.Condition) bool    { return true }
func FindStatusCondition([]metav1.Condition, string) *metav1.Condition { return new(metav1.Condition) }
func IsStatusConditionTrue([]metav1.Condition, string) bool            { return false }
