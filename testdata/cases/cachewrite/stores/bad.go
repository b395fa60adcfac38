// Package stores shows indexers, dynamic listers and a project's own interfaces.
package stores

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic/dynamicinformer"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
)

type nodeGetter interface {
	Get(name string) (*corev1.Node, error)
}

type Controller struct {
	indexer cache.Indexer
	nodes   nodeGetter
	factory dynamicinformer.DynamicSharedInformerFactory
}

func New(informer cache.SharedIndexInformer, nodes corelisters.NodeLister) *Controller {
	return &Controller{indexer: informer.GetIndexer(), nodes: nodes}
}

func (c *Controller) byKey(key string) {
	obj, exists, err := c.indexer.GetByKey(key)
	if err != nil || !exists {
		return
	}
	obj.(*corev1.Pod).Spec.NodeName = "" // expect: cachewrite/lister
}

func (c *Controller) byIndex(node string) {
	all, _ := c.indexer.ByIndex("node", node)
	for _, obj := range all {
		if pod, ok := obj.(*corev1.Pod); ok {
			pod.Spec.NodeName = "" // expect: cachewrite/lister
		}
	}
}

func (c *Controller) cordon(name string) {
	node, _ := c.nodes.Get(name)
	node.Spec.Unschedulable = true // expect: cachewrite/lister
}

func (c *Controller) anyKind(name string) {
	obj, _ := c.factory.ForResource(corev1.SchemeGroupVersion.WithResource("nodes")).Lister().Get(name)
	unstructured.RemoveNestedField(obj.(*unstructured.Unstructured).Object, "status") // expect: cachewrite/lister
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	(&unstructured.Unstructured{Object: content}).SetLabels(nil) // expect: cachewrite/lister
}
