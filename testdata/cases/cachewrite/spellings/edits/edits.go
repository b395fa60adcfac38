// Package edits has helpers that the cases call from another package.
package edits

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Label(obj metav1.Object, key string) {
	labels := obj.GetLabels()
	if labels == nil {
		labels = map[string]string{}
	}
	labels[key] = "yes"
	obj.SetLabels(labels)
}

func Labelled(pod *corev1.Pod, key string) *corev1.Pod {
	pod = pod.DeepCopy()
	Label(pod, key)
	return pod
}

func Find(pods corelisters.PodNamespaceLister, name string) (*corev1.Pod, error) {
	pod, err := pods.Get(name)
	if err != nil {
		return nil, err
	}
	return pod, nil
}

func Main(pod *corev1.Pod) *corev1.Container {
	for i := range pod.Spec.Containers {
		if pod.Spec.Containers[i].Name == "main" {
			return &pod.Spec.Containers[i]
		}
	}
	return nil
}

func Merge[M ~map[K]V, K comparable, V any](into, from M) M {
	for k, v := range from {
		into[k] = v
	}
	return into
}

func Unshare(meta *metav1.ObjectMeta) { meta.Labels = maps.Clone(meta.Labels) }

func Check(pod *corev1.Pod, repair bool) bool {
	if pod.Spec.Hostname == "" && repair {
		pod.Spec.Hostname = pod.Name
	}
	return pod.Spec.Hostname != ""
}

func Scrub(obj any) {
	switch o := obj.(type) {
	case *corev1.Secret:
		o.Data = nil
	case *corev1.ConfigMap:
		o.Data = nil
	}
}

type Options struct{ Repair bool }

func Inspect(pod *corev1.Pod, opts Options) {
	if opts.Repair {
		pod.Spec.Hostname = pod.Name
	}
}

func IsNamed(obj client.Object) bool {
	obj.SetGenerateName("")
	return obj.GetName() != ""
}
