// Package enginetest runs the engine on a few lines of Go, in process, against stubs of Kubernetes.
package enginetest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/reconcilelint/reconcilelint/internal/engine"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

const preamble = `package p

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "example.com/operator/api/v1"
)

type Base struct {
	client.Client
	Remote interface{ Do(context.Context) error }
	Plugin interface{ Handle(*v1.Widget) }
	Flags  []bool
}

var errSpec = errors.New("spec")

func set(w *v1.Widget, name string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: "R"})
}
`

const reconciler = `
type %[1]s struct{ Base }

func (r *%[1]s) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w, g := &v1.Widget{}, &v1.Gadget{}
	_ = g
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	%[2]s
	w.Status.ObservedGeneration = w.Generation
	set(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
`

// Run returns a reconciler for each body, by its key, which must be an identifier. The body runs after the
// Widget w has been fetched, and before that is stored as ready. It may use an empty Gadget g, what
// the preamble declares, and the given declarations.
func Run(t *testing.T, declarations string, bodies map[string]string) map[string]*trace.Reconciler {
	t.Helper()
	source := preamble + declarations
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		source += fmt.Sprintf(reconciler, name, bodies[name])
	}
	_, here, _, _ := runtime.Caller(0)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(here, "../../../../integrations/drivertest/testdata"))); err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(dir, "operator")
	if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	found := map[string]*trace.Reconciler{}
	for _, result := range analysistest.Run(t, dir, engine.Analyzer, ".") {
		pkg, ok := result.Result.(*trace.Package)
		if !ok || len(pkg.Crashes) > 0 {
			t.Fatalf("the engine failed: %v %v", result.Err, pkg)
		}
		for _, r := range pkg.Reconcilers {
			found[strings.TrimSuffix(r.Name, ".Reconcile")] = r
		}
	}
	if len(found) != len(bodies) {
		t.Fatalf("%d of %d reconcilers were found", len(found), len(bodies))
	}
	return found
}

// A Case is a body, with the lines that describe it.
type Case struct{ Body, Want string }

// Check runs the cases, and compares what describe says of each. That is joined with "; ".
func Check(t *testing.T, declarations string, cases map[string]Case, describe func(*trace.Reconciler) []string) {
	t.Helper()
	bodies := map[string]string{}
	for name, c := range cases {
		bodies[name] = c.Body
	}
	for name, r := range Run(t, declarations, bodies) {
		if got := strings.Join(describe(r), "; "); got != cases[name].Want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, cases[name].Want)
		}
	}
}
