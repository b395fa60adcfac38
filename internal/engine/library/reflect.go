package library

import (
	"reflect"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// ReflectOn runs a function of package reflect. A Value and a Type are both known by what they were taken
// of. That decides a guard against nil, and names the type of a new object:
//
//	if v := reflect.ValueOf(o); v.Kind() == reflect.Pointer && v.IsNil() {
//	fresh := reflect.New(reflect.TypeOf(o).Elem()).Interface().(client.Object)
func ReflectOn(c *interp.Call) *sym.Value {
	s, v, how := c.State, c.Object(), c.Model().Text
	if how == "of" {
		return sym.NewHandle(sym.Reflected, v)
	}
	lost := s.Fresh(c.At, 0).WithOrigins(sym.Flowing(v)).Lost()
	if !v.IsHandle(sym.Reflected) {
		return lost
	}
	of := v.Items[0]
	isPointer := !v.Partial && of.Kind == sym.KindPointer
	switch {
	case how == "edit":
		s.Leak(c.At, of, "is edited through reflection")
		s.Clobber(of, 0, s.Edit(c.At))
	case how == "part":
		part := sym.NewHandle(sym.Reflected, of)
		part.Partial, part.N = true, min(v.N+1, 2)
		return part
	case how == "new" && v.N == 1 && of.TypeName() != "":
		return sym.NewHandle(sym.Reflected, s.Allocate(c.At, 0, ir.Type{Name: of.TypeName(), Pointer: true}, sym.Zero))
	case how == "value" && !v.Partial:
		return of
	case how == "nil" && isPointer, how == "valid" && isPointer:
		return sym.Bool(how == "valid")
	case how == "kind" && isPointer:
		return sym.Int(int64(reflect.Pointer))
	}
	return lost
}
