package harness

import (
	"context"
	"encoding/json"
	"log"
	"net"
	"os"
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"generated.example/generated/api"
	"generated.example/generated/protocol"
)

// An apiServer is a real server that serves Widgets, and that nothing else writes them to.
type apiServer struct {
	client.Client
	// asked is what the Widget was last created from, and created what the server made of that. Both lack a status.
	asked, created *api.Widget
}

// realServer is nil while passes run against the fake client.
var realServer *apiServer

// connect reads a protocol.APIServer from a file.
func connect(file string) *apiServer {
	var to protocol.APIServer
	text, err := os.ReadFile(file)
	must(err)
	must(json.Unmarshal(text, &to))
	metav1.AddToGroupVersion(scheme, version)
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(version.WithKind("Widget"), meta.RESTScopeNamespace)
	c, err := client.New(&rest.Config{
		Host:            "https://" + net.JoinHostPort("127.0.0.1", strconv.Itoa(to.Port)),
		TLSClientConfig: rest.TLSClientConfig{CAData: to.CA, CertData: to.Cert, KeyData: to.Key},
		QPS:             -1,
		WarningHandler:  failOnWarning{},
	}, client.Options{Scheme: scheme, Mapper: mapper})
	must(err)
	return &apiServer{Client: c}
}

// failOnWarning catches a field that the schema lacks, which the server drops with only a warning.
type failOnWarning struct{}

func (failOnWarning) HandleWarningHeader(_ int, _, text string) {
	if strings.HasPrefix(text, "unknown field") {
		log.Fatalf("the API server warns: %s", text)
	}
}

// holding returns the server once it stores w. Most passes change only the status, and writing that
// back takes a third of the requests that a new object does.
func (s *apiServer) holding(w *api.Widget, applied bool) client.Client {
	ctx, found := context.Background(), &api.Widget{}
	must(client.IgnoreNotFound(s.Get(ctx, key, found)))
	if !reflect.DeepEqual(withoutStatus(w), s.asked) || !reflect.DeepEqual(withoutStatus(found), s.created) {
		found = s.recreate(ctx, w)
		s.asked, s.created = withoutStatus(w), withoutStatus(found)
	}
	if found.Status = w.Status; applied {
		found.Status = api.WidgetStatus{} // so that no other manager shares a field
	}
	must(s.Status().Update(ctx, found))
	if applied {
		applyAsProgram(s, w.Status)
	}
	return s.Client
}

// recreate reaches w's generation by changing the spec, since a client cannot set it.
func (s *apiServer) recreate(ctx context.Context, w *api.Widget) *api.Widget {
	must(client.IgnoreNotFound(s.Patch(ctx, w.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))))
	must(client.IgnoreNotFound(s.Delete(ctx, w.DeepCopy())))
	made := w.DeepCopy()
	made.Spec.Size += int(w.Generation) - 1
	must(s.Create(ctx, made))
	for made.Spec.Size > w.Spec.Size {
		made.Spec.Size--
		must(s.Update(ctx, made))
	}
	if made.Generation != w.Generation {
		log.Fatalf("the generation is %d, want %d", made.Generation, w.Generation)
	}
	return made
}

// withoutStatus also leaves out what a write of the status changes in the metadata.
func withoutStatus(w *api.Widget) *api.Widget {
	w = w.DeepCopy()
	w.Status, w.ResourceVersion, w.ManagedFields = api.WidgetStatus{}, "", nil
	return w
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
