package facts

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// MayMatter is the part of [Matters] that needs no source: where it is false, so is that.
func MayMatter(path string, own bool, imports []string) bool {
	if own {
		return true
	}
	if model.Standard(path) || model.Modelled(path) {
		return false
	}
	// What code-generator writes is recognized by its signatures.
	for element := range strings.SplitSeq(model.Canonical(path), "/") {
		switch element {
		case "clientset", "informers", "listers", "applyconfiguration", "applyconfigurations", "fake":
			return false
		}
	}
	return slices.ContainsFunc(imports, handlesObjects)
}

func handlesObjects(path string) bool {
	switch model.Unversioned(path) {
	case "k8s.io/apimachinery/pkg/apis/meta/v1", "k8s.io/apimachinery/pkg/api/meta", "k8s.io/api/core/v1",
		"sigs.k8s.io/controller-runtime", "sigs.k8s.io/controller-runtime/pkg/client", "sigs.k8s.io/controller-runtime/pkg/predicate",
		model.KnativeReconciler:
		return true
	}
	return !model.Standard(path) && (strings.Contains(path, "/apis/") || strings.Contains(path, "/condition"))
}

// Matters reports whether the function bodies of a package are needed: it is the user's own, or it
// has no model and declares something that handles conditions, status or any object. It reads only
// imports and declarations. Every driver asks this, so all see the same code.
func Matters(path string, own bool, files []*ast.File) bool {
	if own || model.Read(path) {
		return true
	}
	var imports []string
	for _, f := range files {
		for _, spec := range f.Imports {
			if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
				imports = append(imports, imported)
			}
		}
	}
	if !MayMatter(path, own, imports) {
		return false
	}
	for _, f := range files {
		for _, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && handlesStatus(fn) {
				return true
			}
		}
	}
	return false
}

// handlesStatus guesses from the names in a declaration, as its types are not known yet. It accepts:
//
//	func (s *Status) MarkReadyCondition()
//	func IsReady(list []metav1.Condition) bool
//	func Save(ctx context.Context, obj client.Object) error
//	func Unpaused() predicate.Funcs
//	func Join(a, b ctrl.Result) ctrl.Result
func handlesStatus(fn *ast.FuncDecl) bool {
	name := fn.Name.Name
	if strings.HasPrefix(name, "DeepCopy") || strings.Contains(strings.ToLower(name), "convert") {
		return false
	}
	if strings.Contains(name, "Condition") || name == "ReconcileKind" || name == "updateStatus" {
		return true
	}
	found := false
	ast.Inspect(fn.Type, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && strings.HasSuffix(strings.ToLower(x.Name), "client") && (n.Sel.Name == "Object" || n.Sel.Name == "Client" && x.Name == "client") ||
				ok && (x.Name == "predicate" || n.Sel.Name == "Result" && (x.Name == "ctrl" || x.Name == "reconcile")) {
				found = true
			}
		case *ast.Ident:
			found = found || strings.Contains(strings.ToLower(n.Name), "condition") && !strings.Contains(strings.ToLower(n.Name), "precondition")
		}
		return !found
	})
	return found
}

func importsOutsideStandard(p *types.Package) bool {
	return !model.Standard(p.Path()) && model.Canonical(p.Path()) == p.Path()
}
