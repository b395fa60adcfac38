package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// findEnums reads the markers that restrict a string field, on the field or on a type of the same package, and
// the constants of such a type:
//
//	// +kubebuilder:validation:Enum=Git;Bucket
//	Kind string `json:"kind"`
func (l *Lowerer) findEnums() {
	ofType, constants := map[string][]string{}, map[types.Type][]string{}
	var structs []*ast.TypeSpec
	for _, f := range l.Files {
		for _, decl := range f.Decls {
			gen, ok := decl.(*ast.GenDecl)
			for i := 0; ok && i < len(gen.Specs); i++ {
				switch spec := gen.Specs[i].(type) {
				case *ast.TypeSpec:
					ofType[spec.Name.Name] = append(enumOf(gen.Doc), enumOf(spec.Doc)...)
					structs = append(structs, spec)
				case *ast.ValueSpec:
					l.addConstants(constants, spec)
				}
			}
		}
	}
	for _, spec := range structs {
		s, ok := spec.Type.(*ast.StructType)
		for i := 0; ok && i < len(s.Fields.List); i++ {
			field := s.Fields.List[i]
			values := enumOf(field.Doc)
			if values == nil {
				values = slices.Clone(ofType[types.ExprString(field.Type)])
			}
			declared := constants[l.Info.TypeOf(field.Type)]
			if values == nil && declared == nil || len(field.Names) != 1 || field.Tag == nil {
				continue
			}
			optional := strings.Contains(field.Tag.Value, ",omit") || hasMarker(field.Doc, "+optional") || hasMarker(field.Doc, "+kubebuilder:validation:Optional")
			if values != nil && optional && !hasMarker(field.Doc, "+kubebuilder:default") && !hasMarker(field.Doc, "+default") {
				values = append(values, "")
			}
			key := (&ir.Field{Name: field.Names[0].Name, Owner: ir.TypeName(l.Out.Path + "." + spec.Name.Name)}).Key()
			l.Out.Enums = append(l.Out.Enums, ir.Enum{Field: key, Allowed: values, Declared: declared})
		}
	}
}

// addConstants files the strings that a declaration names under their types, if those are the package's own.
func (l *Lowerer) addConstants(byType map[types.Type][]string, spec *ast.ValueSpec) {
	for _, name := range spec.Names {
		c, ok := l.Info.Defs[name].(*types.Const)
		if !ok || c.Val().Kind() != constant.String {
			continue
		}
		named, ok := c.Type().(*types.Named)
		if text := constant.StringVal(c.Val()); ok && named.Obj().Pkg() == l.Types && !slices.Contains(byType[named], text) {
			byType[named] = append(byType[named], text)
		}
	}
}

// marker returns what follows a marker's name in a comment, which may be nil.
func marker(doc *ast.CommentGroup, name string) (string, bool) {
	for i := 0; doc != nil && i < len(doc.List); i++ {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(doc.List[i].Text, "/ "), name); ok {
			return rest, true
		}
	}
	return "", false
}

func hasMarker(doc *ast.CommentGroup, name string) bool {
	_, ok := marker(doc, name)
	return ok
}

// enumOf returns the values in either form of the marker: Enum=a;b and Enum:={"a","b"}.
func enumOf(doc *ast.CommentGroup) []string {
	list, ok := marker(doc, "+kubebuilder:validation:Enum")
	if !ok {
		return nil
	}
	values := strings.FieldsFunc(strings.TrimLeft(list, ":="), func(r rune) bool { return strings.ContainsRune(";,{}", r) })
	for i, v := range values {
		values[i] = strings.Trim(v, "\"` ")
	}
	return values
}
