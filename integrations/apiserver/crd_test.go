package apiserver

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// A definition is what varies among the CRDs of these tests.
type definition struct {
	group string
	// noSubresource stands for a type without +kubebuilder:subresource:status.
	noSubresource bool
	// atomicConditions stands for conditions without +listType=map and +listMapKey=type.
	atomicConditions bool
}

// install serves a Go type as version v1 of the group. The schema comes from the type, so it has every field.
func (d definition) install(t *testing.T, typ reflect.Type) {
	t.Helper()
	plural := strings.ToLower(typ.Name()) + "s"
	version := apiextensions.CustomResourceDefinitionVersion{
		Name: "v1", Served: true, Storage: true,
		Schema: &apiextensions.CustomResourceValidation{OpenAPIV3Schema: d.schema(t, typ)},
	}
	if !d.noSubresource {
		version.Subresources = &apiextensions.CustomResourceSubresources{Status: &apiextensions.CustomResourceSubresourceStatus{}}
	}
	_, err := envtest.InstallCRDs(server, envtest.CRDInstallOptions{MaxTime: time.Minute, CRDs: []*apiextensions.CustomResourceDefinition{{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + d.group},
		Spec: apiextensions.CustomResourceDefinitionSpec{
			Group: d.group, Scope: apiextensions.NamespaceScoped,
			Names:    apiextensions.CustomResourceDefinitionNames{Kind: typ.Name(), Plural: plural},
			Versions: []apiextensions.CustomResourceDefinitionVersion{version},
		},
	}}})
	must(t, err)
}

func (d definition) schema(t *testing.T, typ reflect.Type) *apiextensions.JSONSchemaProps {
	switch {
	case typ.Kind() == reflect.Pointer:
		return d.schema(t, typ.Elem())
	case typ == reflect.TypeFor[metav1.ObjectMeta]():
		return &apiextensions.JSONSchemaProps{Type: "object"}
	case typ == reflect.TypeFor[metav1.Time]():
		return &apiextensions.JSONSchemaProps{Type: "string", Format: "date-time"}
	case typ.Implements(reflect.TypeFor[json.Marshaler]()): // its fields do not tell what is sent
		return &apiextensions.JSONSchemaProps{XPreserveUnknownFields: new(true)}
	}
	switch zero := reflect.Zero(typ); {
	case typ.Kind() == reflect.Bool:
		return &apiextensions.JSONSchemaProps{Type: "boolean"}
	case typ.Kind() == reflect.String:
		return &apiextensions.JSONSchemaProps{Type: "string"}
	case zero.CanInt(), zero.CanUint():
		return &apiextensions.JSONSchemaProps{Type: "integer"}
	case zero.CanFloat():
		return &apiextensions.JSONSchemaProps{Type: "number"}
	case typ.Kind() == reflect.Map:
		return &apiextensions.JSONSchemaProps{Type: "object", AdditionalProperties: &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: d.schema(t, typ.Elem())}}
	case typ.Kind() == reflect.Slice:
		list := &apiextensions.JSONSchemaProps{Type: "array", Items: &apiextensions.JSONSchemaPropsOrArray{Schema: d.schema(t, typ.Elem())}}
		if typ.Elem() == reflect.TypeFor[metav1.Condition]() && !d.atomicConditions {
			list.XListType, list.XListMapKeys = new("map"), []string{"type"}
		}
		return list
	case typ.Kind() == reflect.Struct:
		return d.object(t, typ)
	}
	t.Fatalf("no schema is known for %v", typ)
	return nil
}

func (d definition) object(t *testing.T, typ reflect.Type) *apiextensions.JSONSchemaProps {
	object := &apiextensions.JSONSchemaProps{Type: "object", Properties: map[string]apiextensions.JSONSchemaProps{}}
	var markers map[string][]string
	if typ == reflect.TypeFor[metav1.Condition]() {
		markers = conditionMarkers(t)
	}
	for field := range typ.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			maps.Copy(object.Properties, d.schema(t, field.Type).Properties)
		} else if name != "-" && field.IsExported() {
			name = cmp.Or(name, field.Name)
			object.Properties[name] = validated(t, *d.schema(t, field.Type), markers[field.Name])
			if slices.Contains(markers[field.Name], "Required") {
				object.Required = append(object.Required, name)
			}
		}
	}
	return object
}

// conditionMarkers returns the +kubebuilder:validation markers on each field of metav1.Condition, from which
// controller-gen makes an operator's schema. With a copy of them, the tests would only check that copy.
func conditionMarkers(t *testing.T) map[string][]string {
	dir, err := exec.CommandContext(running, "go", "list", "-find", "-f={{.Dir}}", reflect.TypeFor[metav1.Condition]().PkgPath()).Output()
	must(t, err)
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(strings.TrimSpace(string(dir)), "types.go"), nil, parser.ParseComments)
	must(t, err)
	markers := map[string][]string{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == "Condition" {
			for _, field := range spec.Type.(*ast.StructType).Fields.List {
				for line := range strings.Lines(field.Doc.Text()) {
					if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+kubebuilder:validation:"); ok {
						markers[field.Names[0].Name] = append(markers[field.Names[0].Name], marker)
					}
				}
			}
		}
	}
	return markers
}

func validated(t *testing.T, schema apiextensions.JSONSchemaProps, markers []string) apiextensions.JSONSchemaProps {
	for _, marker := range markers {
		name, value, _ := strings.Cut(marker, "=")
		number := func() int64 {
			n, err := strconv.ParseInt(value, 10, 64)
			must(t, err)
			return n
		}
		switch name {
		case "Required": // belongs to the enclosing object
		case "Type":
			schema.Type = value
		case "Format":
			schema.Format = value
		case "Pattern":
			schema.Pattern = strings.Trim(value, "`")
		case "MinLength":
			schema.MinLength = new(number())
		case "MaxLength":
			schema.MaxLength = new(number())
		case "Minimum":
			schema.Minimum = new(float64(number()))
		case "Enum":
			for option := range strings.SplitSeq(value, ";") {
				schema.Enum = append(schema.Enum, apiextensions.JSON{Raw: []byte(strconv.Quote(option))})
			}
		default:
			t.Fatalf("the marker %s is not known", marker)
		}
	}
	return schema
}
