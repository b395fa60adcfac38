package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/library"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An unstructured primary is followed as if it were a Go type with the usual fields. What reads its
// conditions as maps is not.

// schemaless reports whether the primary has no Go type that tells it from other objects.
func (k *Model) schemaless() bool {
	return k.Primary.Shape != nil && (k.Primary.Shape.Name == model.UnknownType || model.IsUnstructured(k.Primary.Shape.Name))
}

// pathOf returns the fields that a call's variadic arguments name, or nil if they are not all constants.
func pathOf(c *interp.Call) []string {
	keys, all := texts(c.Args[len(c.Args)-1])
	if !all {
		return nil
	}
	for i, key := range keys {
		keys[i] = model.FieldName(key)
	}
	return keys
}

func content(_ *Model, c *interp.Call) []*interp.State {
	if c.State.PartBehind(c.Object()) != nil {
		return c.Succeed(c.Object())
	}
	return c.Succeed(c.State.Deref(c.Object()).Field(contentField))
}

// contentField is the field of an unstructured object that holds its map.
const contentField = "Object"

func setContent(k *Model, c *interp.Call) []*interp.State {
	if s, object := c.State, c.Object(); object.Kind == sym.KindPointer && !s.Reaches(object) {
		s.Put(object.Node.Child(contentField), c.Operand(), s.Edit(c.At))
		return c.Succeed()
	}
	return library.Overwrite(c)
}

// fromContent takes back a map that was made from the primary:
//
//	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(w)
//	err = unstructured.SetNestedField(content, value, "status", "lastHandled")
//	err = runtime.DefaultUnstructuredConverter.FromUnstructured(content, w)
func fromContent(k *Model, c *interp.Call) []*interp.State {
	s, from, to := c.State, c.Operand(), c.Object()
	if from.IsHandle(sym.Encoded) && to.Kind == sym.KindPointer && model.IsUnstructured(to.TypeName()) && !s.Reaches(to) {
		s.Put(to.Node.Child(contentField), contentOf(c, from.Items[0]), s.Edit(c.At))
		return c.Succeed()
	}
	if from.IsHandle(sym.EncodedStatus) && to.Kind == sym.KindPointer && !s.Reaches(to) && to.TypeName().Short() == k.Primary.Shape.Status.Short()+model.ApplyConfiguration {
		s.Put(to.Node, from.Items[0], s.Edit(c.At))
		return c.Succeed()
	}
	if !from.IsHandle(sym.Content) || s.Content(from.Node).Base() != k.Primary.Object || s.PartBehind(c.Object()) != k.Primary.Object {
		return library.Overwrite(c)
	}
	s.Store(c.Object().Address(), s.Content(from.Node), c.At)
	return c.Succeed()
}

// unwrapped returns the copy of the primary that an unstructured object was made from, or else the object.
func unwrapped(s *interp.State, object *sym.Value) *sym.Value {
	if content := s.Deref(object).Assigned(contentField); content != nil && content.IsHandle(sym.Content) {
		return content.Node.Pointer()
	}
	return object
}

func getNested(k *Model, c *interp.Call) []*interp.State {
	s, object, path := c.State, c.Object(), pathOf(c)
	if object.IsHandle(sym.Content) && !strings.HasSuffix(c.Name(), "NoCopy") {
		if slices.Equal(path, []string{"Status"}) {
			// A struct is always encoded. Its copy is for comparing with another.
			return c.Succeed(s.Allocate(c.At, 0, ir.Type{}, s.Content(object.Node).Status()), sym.True)
		}
		return c.Succeed(s.Fresh(c.At, 0).WithOrigin(trace.Origin{Kind: trace.FromComparison, At: c.At}), s.Fresh(c.At, 1))
	} else if s.PartBehind(object) != k.Primary.Object {
		return c.Opaque()
	}
	if path == nil || slices.Equal(path, []string{"Status"}) || slices.Equal(path, k.Primary.Shape.ConditionsPath()) {
		s.Escape(c.At, "has its status read as a map")
		return c.TryUnknown(interp.Local)
	}
	// The schema has checked the field's type, so there is no error.
	return c.Succeed(s.Load(object.Address().Descend(path...)), s.Fresh(c.At, 1))
}

func setNested(k *Model, c *interp.Call) []*interp.State {
	s, object, path, v := c.State, c.Object(), pathOf(c), c.Operand()
	if c.Model().Operand == model.NoValue {
		v = sym.Zero
	}
	if len(path) == 2 && path[0] == "Status" && k.Primary.Shape != nil {
		path = k.partNamed(path[1]).Names()
	}
	switch {
	case object.IsHandle(sym.Content) && path != nil:
		// It is no edit of the primary until it is taken back.
		s.Put(object.Node.Descend(path...), s.Plain(v, path[len(path)-1], c.At), s.Edit(c.At))
	case s.PartBehind(object) != k.Primary.Object:
		return c.Opaque()
	case path == nil:
		s.Escape(c.At, "is given a field whose name is not a constant")

	default:
		s.SetField(object.Address(), path, v, c.At)
	}
	return c.Succeed()
}

// unknownShape returns the shape of an object whose type says nothing of its status.
func unknownShape(typ ir.TypeName) *ir.Shape {
	shape := &ir.Shape{Name: cmp.Or(typ, model.UnknownType), Object: true}
	if typ == "" || model.IsUnstructured(typ) {
		shape.Conditions = shape.ConditionsPath()
	}
	return shape
}

// contentOf returns the map that a version of the primary is turned into.
func contentOf(c *interp.Call, object *sym.Value) *sym.Value {
	content := sym.NewHandle(sym.Content)
	content.Node = c.State.Allocate(c.At, 0, ir.Type{Name: c.State.Primary.Shape.Name, Pointer: true}, detached(c.State, object)).Node
	return content
}
