// Package uncopied shows where a missing DeepCopy is added, and where it cannot be.
package uncopied

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/event"
)

func unbind(pod *corev1.Pod) { pod.Spec.NodeName = "" }

func throughAnAlias(pods corelisters.PodNamespaceLister, name string) (*corev1.Pod, error) {
	pod, err := pods.Get(name)
	if err != nil {
		return nil, err
	}
	// The spec is edited in place.
	spec := &pod.Spec
	spec.Hostname = name // expect: cachewrite/lister
	unbind(pod)          // expect: cachewrite/lister
	return pod, nil
}

func eachOfAList(pods corelisters.PodNamespaceLister, send func(*corev1.Pod)) {
	all, _ := pods.List(labels.Everything())
	for _, pod := range all {
		unbind(pod) // expect: cachewrite/lister
		send(pod)
	}
}

func listIsReturned(pods corelisters.PodNamespaceLister) []*corev1.Pod {
	all, _ := pods.List(labels.Everything())
	for _, pod := range all {
		unbind(pod) // expect: cachewrite/lister
	}
	return all
}

func isCompared(pods corelisters.PodNamespaceLister, last *corev1.Pod) bool {
	pod, _ := pods.Get(last.Name)
	unbind(pod) // expect: cachewrite/lister
	return pod == last
}

func isReadByAnEarlierClosure(pods corelisters.PodNamespaceLister, name string) (node string) {
	all, _ := pods.List(labels.Everything())
	defer func() { node = all[0].Spec.NodeName }()
	for _, pod := range all {
		pod.Spec.NodeName = name // expect: cachewrite/lister
	}
	return ""
}

func bothOfAnUpdate(e event.UpdateEvent) bool {
	before := e.ObjectOld.(*corev1.Pod)
	after, ok := e.ObjectNew.(*corev1.Pod)
	if !ok {
		return false
	}
	before.Spec.NodeName = after.Spec.NodeName // expect: cachewrite/event
	return before.String() != after.String()
}

func handlers(out chan<- any) cache.ResourceEventHandler {
	return cache.ResourceEventHandlerFuncs{
		AddFunc: func(obj any) {
			pod, ok := obj.(*corev1.Pod)
			if !ok {
				return
			}
			unbind(pod) // expect: cachewrite/event
			out <- pod
		},
		DeleteFunc: func(obj any) {
			pod := obj.(*corev1.Pod)
			unbind(pod) // expect: cachewrite/event
			out <- obj
		},
	}
}
