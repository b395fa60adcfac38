package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// TypeOf names a type, and records its shape if it has one.
func (l *Lowerer) TypeOf(t types.Type) ir.Type {
	named := model.Named(t)
	if named == nil {
		return ir.Type{}
	}
	name, ok := l.names[named.Obj()]
	if !ok {
		name = ir.TypeName(Qualified(named.Obj()))
		l.names[named.Obj()] = name
		l.Shapes[name] = l.shape(name, named)
	}
	_, pointer := types.Unalias(t).(*types.Pointer)
	return ir.Type{Name: name, Pointer: pointer}
}

// ConcreteType is like [Lowerer.TypeOf], but yields nothing for an interface.
func (l *Lowerer) ConcreteType(t types.Type) ir.Type {
	if types.IsInterface(t) {
		return ir.Type{}
	}
	return l.TypeOf(t)
}

func sortOf(t types.Type) ir.Sort {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Info()&types.IsBoolean != 0 {
			return ir.SortBool
		}
	case *types.Interface:
		if model.IsError(t) {
			return ir.SortError
		}
	case *types.Slice:
		switch {
		case model.IsConditions(t):
			return ir.SortConditions
		case model.IsError(u.Elem()):
			return ir.SortErrors
		case IsDynamic(u.Elem()):
			return ir.SortParts
		}
	case *types.Chan:
		if model.IsError(u.Elem()) {
			return ir.SortErrors
		}
	case *types.Map:
		if key, ok := u.Key().Underlying().(*types.Basic); ok && key.Kind() == types.String {
			if iface, ok := u.Elem().Underlying().(*types.Interface); ok && iface.Empty() {
				return ir.SortJSON
			} else if _, nested := types.Unalias(u.Elem()).(*types.Map); nested && sortOf(u.Elem()) == ir.SortJSON {
				return ir.SortJSON
			}
		}
		if s, ok := u.Elem().Underlying().(*types.Struct); ok && s.NumFields() == 0 || sortOf(u.Elem()) == ir.SortBool {
			return ir.SortSet
		}
	case *types.Pointer, *types.Struct:
		if model.IsCondition(t) {
			return ir.SortCondition
		}
		if model.IsObject(t) {
			return ir.SortObject
		}
	}
	return ir.SortOther
}

// Field describes field i of the struct that t is or points to, or returns nil if it has no struct.
func (l *Lowerer) Field(t types.Type, i int) *ir.Field {
	s := model.Struct(coreType(t))
	if s == nil {
		return nil
	}
	v := s.Field(i)
	f, ok := l.fields[v]
	if !ok {
		f = &ir.Field{Name: v.Name(), Owner: l.TypeOf(t).Name, Role: role(coreType(t), s, i), Required: required(s, i), OmitsZero: omitsZero(s, i)}
		if f.Role == ir.RoleConditions {
			f.Types = declaredTypes(v.Type())
		}
		l.fields[v] = f
	}
	return f
}

// coreType sees through a type parameter that has a single term.
func coreType(t types.Type) types.Type {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		if constraint, ok := param.Constraint().Underlying().(*types.Interface); ok {
			for embedded := range constraint.EmbeddedTypes() {
				if union, ok := embedded.(*types.Union); ok && union.Len() == 1 {
					return union.Term(0).Type()
				}
				if !types.IsInterface(embedded) {
					return embedded
				}
			}
		}
	}
	return t
}

func role(owner types.Type, s *types.Struct, i int) ir.Role {
	f := s.Field(i)
	name := f.Name()
	switch {
	case model.IsObjectMeta(owner):
		return metaRoles[name]
	case model.IsCondition(owner):
		return ir.RoleConditionField
	case name == "Status" && model.IsObject(owner):
		return ir.RoleStatus
	case model.IsConditions(f.Type()):
		return ir.RoleConditions
	case jsonName(s, i) == "observedGeneration":
		return ir.RoleObservedGeneration
	case asksPause(f) && !strings.HasSuffix(TypeString(owner), "Status"):
		return ir.RolePause
	}
	return ir.RoleNone
}

// asksPause reports whether a field asks for a pause. A boolean does whatever it pauses: PauseRollouts.
func asksPause(f *types.Var) bool {
	t := f.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return ir.MeansPause(f.Name()) || sortOf(t) == ir.SortBool && slices.ContainsFunc(ir.Words(f.Name()), ir.MeansPause)
}

var metaRoles = map[string]ir.Role{
	"Generation": ir.RoleGeneration, "DeletionTimestamp": ir.RoleDeletion, "Finalizers": ir.RoleFinalizers,
}

// TypeString returns the name of a type without its package, or "" if it has none.
func TypeString(t types.Type) string {
	if named := model.Named(t); named != nil {
		return named.Obj().Name()
	}
	return ""
}

// required reads a field's tag as controller-gen does. An +optional marker is not seen, which only
// hides the paths on which the field is nil.
//
//	Source *Source `json:"source"`           // required
//	Backup *Backup `json:"backup,omitempty"` // may be nil
func required(s *types.Struct, i int) bool {
	_, pointer := s.Field(i).Type().Underlying().(*types.Pointer)
	tag := reflect.StructTag(s.Tag(i)).Get("json")
	return pointer && tag != "" && tag != "-" && !strings.Contains(tag, ",")
}

// omitsZero reports whether encoding/json leaves a field out when it is zero. For a struct, omitempty does not.
func omitsZero(s *types.Struct, i int) bool {
	_, isStruct := s.Field(i).Type().Underlying().(*types.Struct)
	tag := reflect.StructTag(s.Tag(i)).Get("json") + ","
	return strings.Contains(tag, ",omitzero,") || strings.Contains(tag, ",omitempty,") && !isStruct
}

// jsonName returns the name of a field on the wire, which internal API types leave to be guessed.
func jsonName(s *types.Struct, i int) string {
	if name, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); name != "" {
		return name
	}
	name := s.Field(i).Name()
	return strings.ToLower(name[:1]) + name[1:]
}

// Untracked reports whether a field is part of a built-in type's spec or metadata. Operators fill
// in such fields by the hundred, and none of them bears on status.
func Untracked(f *ir.Field) bool {
	if f == nil {
		return true
	}
	owner := string(f.Owner)
	if f.Role != ir.RoleNone || !strings.HasPrefix(owner, "k8s.io/api/") && !strings.HasPrefix(owner, "k8s.io/apimachinery/pkg/apis/meta/v1.") {
		return false
	}
	if f.Name == "ObjectMeta" || (f.Name == "Name" || f.Name == "Namespace" || f.Name == "UID" || f.Name == "Annotations" || f.Name == "CreationTimestamp") && f.Owner.Short() == "ObjectMeta" {
		return false
	}
	if f.Name == "ResourceVersion" && f.Owner.Short() == "ObjectMeta" || (f.Name == "DryRun" || f.Name == "FieldManager") && model.IsWriteOptions(f.Owner) {
		return false // these decide what a write does
	}
	return !strings.Contains(f.Owner.Short(), "Stat")
}

// shape finds the tracked fields of an object or status type. It returns nil for any other type.
func (l *Lowerer) shape(name ir.TypeName, named *types.Named) *ir.Shape {
	s, ok := named.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	shape := &ir.Shape{Name: name, Object: model.IsObject(named)}
	if !shape.Object {
		l.describe(shape, named, named, nil)
		if shape.Conditions == nil {
			return nil
		}
		return shape
	}
	for f := range s.Fields() {
		if f.Name() == "Status" && model.Struct(f.Type()) != nil {
			shape.Status = l.TypeOf(f.Type()).Name
			l.describe(shape, named, f.Type(), []string{"Status"})
		}
	}
	return shape
}

// describe records the fields of a status, then those of the structs that it embeds.
func (l *Lowerer) describe(shape *ir.Shape, object *types.Named, status types.Type, path []string) {
	s := model.Struct(status)
	if s == nil || len(path) > 5 {
		return
	}
	for i := range s.NumFields() {
		f, at := s.Field(i), append(slices.Clip(path), s.Field(i).Name())
		wire := jsonName(s, i)
		switch {
		case wire == "conditions" && model.IsConditions(f.Type()) && shape.Conditions == nil:
			shape.Conditions = at
			own, _, _ := types.LookupFieldOrMethod(f.Type().Underlying().(*types.Slice).Elem(), true, nil, "ObservedGeneration")
			shape.ConditionGeneration = own != nil
		case wire == "observedGeneration" && shape.Generation == nil:
			shape.Generation = at
			shape.GenerationInherited = f.Pkg() != nil && !model.SameProject(f.Pkg().Path(), object.Obj().Pkg().Path(), l.Module)
		case wire == "ready" && sortOf(f.Type()) == ir.SortBool && shape.Ready == nil:
			shape.Ready = at
		case wire == "phase" || wire == "state":
			shape.Phases = append(shape.Phases, at)
		}
	}
	for f := range s.Fields() {
		if _, byValue := f.Type().Underlying().(*types.Struct); f.Embedded() && byValue {
			l.describe(shape, object, f.Type(), append(slices.Clip(path), f.Name()))
		}
	}
}

// declareTypes records, for each struct of the package, its embedded fields and its markers.
func (l *Lowerer) declareTypes() {
	scope := l.Types.Scope()
	for _, name := range scope.Names() {
		obj, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || obj.IsAlias() {
			continue
		}
		s, ok := obj.Type().Underlying().(*types.Struct)
		if !ok {
			continue
		}
		decl := ir.Struct{Name: l.TypeOf(obj.Type()).Name}
		for f := range s.Fields() {
			if f.Embedded() {
				decl.Embedded = append(decl.Embedded,
					ir.Embedded{Field: f.Name(), Type: l.TypeOf(f.Type()), Interface: types.IsInterface(f.Type())})
			}
		}
		if decl.Embedded != nil {
			l.Out.Structs = append(l.Out.Structs, decl)
		}
	}
	for _, f := range l.Files {
		l.findMarkers(f)
	}
	l.findEnums()
}

// findMarkers takes a marker to belong to the next type, as it often stands in a comment of its own.
//
//	// +kubebuilder:subresource:status
//
//	// A Widget is ...
//	type Widget struct{ ... }
func (l *Lowerer) findMarkers(f *ast.File) {
	with := l.marked(f, "+kubebuilder:subresource:status")
	l.Out.Subresources = append(l.Out.Subresources, with...)
	for _, name := range slices.Concat(l.marked(f, "+kubebuilder:object:root=true"), l.marked(f, "+genclient:noStatus")) {
		if !slices.Contains(with, name) { // controller-gen then writes a CRD without it
			l.Out.NoStatus = append(l.Out.NoStatus, name)
		}
	}
}

func (l *Lowerer) marked(f *ast.File, marker string) []ir.TypeName {
	var names []ir.TypeName
	for _, group := range f.Comments {
		if !slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.Contains(c.Text, marker) }) {
			continue
		}
		for _, decl := range f.Decls {
			if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.TYPE && gen.Pos() > group.Pos() && len(gen.Specs) > 0 {
				names = append(names, ir.TypeName(l.Out.Path+"."+gen.Specs[0].(*ast.TypeSpec).Name.Name))
				break
			}
		}
	}
	return names
}

// mayHoldObject reports whether a value of type t could lead to an object or its status.
func mayHoldObject(t types.Type, depth int) bool {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return !model.IsError(t) && !model.Is(t, "context", "Context")
	case *types.Signature:
		return true
	case *types.Pointer:
		return mayHoldObject(u.Elem(), depth)
	case *types.Slice:
		return depth < 2 && mayHoldObject(u.Elem(), depth+1)
	case *types.Struct:
		if model.IsObject(t) || model.IsCondition(t) || strings.HasSuffix(TypeString(t), "Status") {
			return true
		}
		if depth < 2 {
			for f := range u.Fields() {
				if mayHoldObject(f.Type(), depth+1) {
					return true
				}
			}
		}
	}
	return false
}

// declaredTypes returns the constants that a built-in kind declares for the type of its conditions. Other
// projects often spread theirs over packages.
func declaredTypes(conditions types.Type) []string {
	field, _, _ := types.LookupFieldOrMethod(conditions.Underlying().(*types.Slice).Elem(), true, nil, "Type")
	named := model.Named(field.Type())
	if named == nil || !strings.HasPrefix(Qualified(named.Obj()), "k8s.io/api/") {
		return nil
	}
	var names []string
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type() == named {
			names = append(names, constant.StringVal(c.Val()))
		}
	}
	return names
}

// TypeParameter returns the type parameter that t is or points to, or the zero type.
func TypeParameter(t types.Type) ir.Type {
	pointer, indirect := types.Unalias(t).(*types.Pointer)
	if indirect {
		t = pointer.Elem()
	}
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		return ir.Type{Param: uint8(param.Index() + 1), Pointer: indirect}
	}
	return ir.Type{}
}
