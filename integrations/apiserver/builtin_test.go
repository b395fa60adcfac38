package apiserver

import (
	"encoding/json"
	"path"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A filter on the generation drops every update of a kind that has none.
func TestWhichBuiltInKindsHaveAGeneration(t *testing.T) {
	type row struct {
		apiVersion, fields string
		want               int64
	}
	const (
		rbac     = "rbac.authorization.k8s.io/v1"
		roleRef  = `"roleRef": {"kind": "ClusterRole", "name": "view"}`
		pod      = `"spec": {"containers": [{"name": "a", "image": "a"}]}`
		template = `"spec": {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, ` + pod + `}}`
	)
	c, err := client.New(server, client.Options{})
	must(t, err)
	each(t, map[string]row{
		"ConfigMap":             {"v1", `"data": {}`, 0},
		"Secret":                {"v1", `"data": {}`, 0},
		"Service":               {"v1", `"spec": {"clusterIP": "None"}`, 0},
		"ServiceAccount":        {"v1", `"secrets": []`, 0},
		"Endpoints":             {"v1", `"subsets": []`, 0},
		"Node":                  {"v1", `"spec": {}`, 0},
		"Namespace":             {"v1", `"spec": {}`, 0},
		"PersistentVolume":      {"v1", `"spec": {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1"}, "csi": {"driver": "a", "volumeHandle": "a"}}`, 0},
		"PersistentVolumeClaim": {"v1", `"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1"}}}`, 0},
		"StorageClass":          {"storage.k8s.io/v1", `"provisioner": "a"`, 0},
		"Lease":                 {"coordination.k8s.io/v1", `"spec": {}`, 0},
		"Role":                  {rbac, `"rules": []`, 0},
		"ClusterRole":           {rbac, `"rules": []`, 0},
		"RoleBinding":           {rbac, roleRef, 0},
		"ClusterRoleBinding":    {rbac, roleRef, 0},
		"Deployment":            {"apps/v1", template, 1},
		"StatefulSet":           {"apps/v1", template, 1},
		"DaemonSet":             {"apps/v1", template, 1},
	}, func(t *testing.T, r row) {
		object := &unstructured.Unstructured{}
		must(t, json.Unmarshal([]byte("{"+r.fields+"}"), &object.Object))
		object.SetAPIVersion(r.apiVersion)
		object.SetKind(path.Base(t.Name()))
		object.SetNamespace("default")
		object.SetGenerateName("built-in-")
		must(t, c.Create(running, object))
		equal(t, "the generation", object.GetGeneration(), r.want)
	})
}
