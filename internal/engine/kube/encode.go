package kube

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/library"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Patches that the code writes out: an encoded object, a map, JSON text, or the difference of two objects.

func isEncoded(v *sym.Value) bool { return v.IsHandle(sym.Encoded, sym.Fields, sym.Diff) }

// encode does not fail: what came from the API server can be encoded again.
func encode(k *Model, c *interp.Call) []*interp.State {
	s, v := c.State, c.Object()
	if k.Primary.Shape != nil && (k.Primary.IsType(v.TypeName()) && !k.schemaless() || s.PartBehind(v) == k.Primary.Object) {
		k.encoded = true
		if c.Callee.Results[0] == ir.SortJSON {
			return c.Succeed(contentOf(c, s.Deref(v)))
		}
		return c.Succeed(sym.NewHandle(sym.Encoded, s.Deref(v)))
	}
	if k.Primary.Shape != nil && s.PartBehind(v) == k.Primary.Status && c.Callee.Results[0] != ir.SortJSON {
		return c.Succeed(sym.NewHandle(sym.EncodedStatus, s.Deref(v)).WithOrigins(c.ProvenanceOf(v)).Lost())
	}
	if k.Primary.Shape != nil && k.Machine.Code.Shape(v.TypeName()) == nil {
		if patch := fieldsOf(s, s.Plain(v, "", c.At), c.At); patch != nil {
			return c.Succeed(patch)
		}
	}
	return c.Succeed(s.Fresh(c.At, 0).WithOrigins(c.ProvenanceOf(v)).Lost())
}

// fieldsOf reads a merge patch, or the operations of a JSON patch. It returns nil for any other value.
//
//	map[string]any{"status": map[string]any{"phase": phase}}
//	[]operation{{Op: "replace", Path: "/status/phase", Value: phase}}
func fieldsOf(s *interp.State, v *sym.Value, at trace.Site) *sym.Value {
	if v.Kind == sym.KindStruct && v.Node == nil && (v.Assigned("Status") != nil || v.Assigned("Spec") != nil || v.Assigned(objectMeta) != nil) {
		return sym.NewHandle(sym.Fields, v)
	} else if v.Kind != sym.KindSlice || v.Partial || len(v.Items) == 0 {
		return nil
	}
	status := sym.Zero
	for _, operation := range v.Items {
		op, path, value := operation.Field("Op").Text, strings.Split(operation.Field("Path").Text, "/"), operation.Field("Value")
		switch {
		case len(path) < 2 || op == "":
			return nil
		case op == "test" || path[1] != "status":
		case len(path) == 2:
			status = value
		case len(path) == 3:
			status = s.With(status, model.FieldName(path[2]), s.Plain(value, model.FieldName(path[2]), at))
		default:
			status = s.With(status, model.FieldName(path[2]), sym.Unknown)
		}
	}
	return sym.NewHandle(sym.Fields, s.With(sym.Zero, "Status", status))
}

// placeholder begins the string that stands for an argument of a template, and is followed by its number.
const placeholder = "\ufffc"

func template(c *interp.Call) *sym.Value {
	var text strings.Builder
	for i, literal := range library.Verb.Split(c.Object().Text, -1) {
		// A verb is in a string if an odd number of quotes comes before it.
		if arg := placeholder + strconv.Itoa(i-1); i > 0 && strings.Count(text.String(), `"`)%2 == 1 {
			text.WriteString(arg)
		} else if i > 0 {
			text.WriteString(`"` + arg + `"`)
		}
		text.WriteString(literal)
	}
	if patch := parse(c, text.String(), c.Operand().Items); patch != nil {
		return patch
	}
	return library.Message(c)
}

// parse reads JSON text as a patch, or returns nil.
func parse(c *interp.Call, text string, args []*sym.Value) *sym.Value {
	var tree any
	if json.Unmarshal([]byte(text), &tree) != nil {
		return nil
	}
	return fieldsOf(c.State, c.State.Plain(fromJSON(c.State, tree, args), "", c.At), c.At)
}

func fromJSON(s *interp.State, tree any, args []*sym.Value) *sym.Value {
	v := sym.Zero
	switch tree := tree.(type) {
	case bool:
		v = sym.Bool(tree)
	case float64:
		v = sym.Int(int64(tree))
	case string:
		number, whole := strings.CutPrefix(tree, placeholder)
		if i, err := strconv.Atoi(number); whole && err == nil && i < len(args) {
			return args[i]
		} else if v = sym.String(tree); strings.Contains(tree, placeholder) {
			return sym.Unknown
		}
	case []any:
		v = &sym.Value{Kind: sym.KindSlice, N: int64(len(tree))}
		for _, item := range tree {
			v.Items = append(v.Items, fromJSON(s, item, args))
		}
	case map[string]any:
		for key, item := range tree {
			v = s.With(v, model.FieldName(key), fromJSON(s, item, args))
		}
	}
	return v
}

// diff computes a patch from two versions of the primary, or from a MergeFrom and the newer one.
func diff(k *Model, c *interp.Call) []*interp.State {
	s, before, after := c.State, c.Object(), c.Operand()
	switch {
	case before.IsHandle(sym.MergeFrom):
		return c.Succeed(sym.NewHandle(sym.Diff, s.Deref(before.Items[0]), s.Deref(after)).WithSite(*before.At))
	case before.IsHandle(sym.Encoded) && after.IsHandle(sym.Encoded):
		return c.Succeed(sym.NewHandle(sym.Diff, before.Items[0], after.Items[0]).WithSite(c.At))
	case c.Callee.Receiver:
		return c.Succeed(before)
	}
	return c.Succeed(s.Fresh(c.At, 0).WithOrigins(sym.Flowing(c.Args...)).Lost())
}

func rawPatch(c *interp.Call) *sym.Value { return decoded(c, c.Object(), c.Operand()) }

// decoded returns the data of a patch as what it encodes, if that is known, and with its type.
func decoded(c *interp.Call, data, patchType *sym.Value) *sym.Value {
	if data.Kind == sym.KindString {
		data = cmp.Or(parse(c, data.Text, nil), data)
	}
	if isEncoded(data) {
		data = data.Clone()
		data.Text = patchType.Text
	}
	return data
}

// sendPatch sends such a patch for the primary's status.
func (k *Model) sendPatch(c *interp.Call, data *sym.Value) {
	s, status := c.State, data.Items[len(data.Items)-1].Status()
	switch {
	case data.IsHandle(sym.Diff):
		k.patchStatus(s, patch{base: data.Items[0].Status(), status: status, baseAt: *data.At, byType: data.Text == model.StrategicMergePatchType}, c.At)
	case data.IsHandle(sym.Fields) && status.IsZero():
	case !status.MayBeStruct() || data.IsHandle(sym.Fields) && status.Base() != nil && status.Base() != k.Primary.Status:
		k.escapeByWrite(c, "is sent a patch that is not followed")
	case data.IsHandle(sym.Fields) && status.Base() == nil:
		k.sendFields(c, status, data.Text)
	case data.Text == model.MergePatchType:
		k.mergeStatus(c, status)
	case status.Base() == k.Primary.Status:
		k.writeStatus(s, status, nil, c.At)
	default:
		k.applyStatus(c, status)
	}
}

// sendFields sends the fields of a status that a patch names, whatever they hold.
func (k *Model) sendFields(c *interp.Call, fields *sym.Value, patchType string) {
	s, p, stored := c.State, k.Primary, StoredStatus(c.State)
	patched := stored
	if patchType == model.ApplyPatchType {
		patched = sym.Zero
	}
	for _, f := range fields.Fields {
		part, v := k.partNamed(f.Name), f.Value
		if part == p.Conditions && patchType == model.StrategicMergePatchType {
			v = StoredConditions(s).Overlay(s.AsList(v), nil, c.At).Value()
		}
		patched = withPart(s, patched, part.Steps(p.Status, nil), v)
	}
	if patchType == model.ApplyPatchType {
		k.applyStatus(c, patched)
		return
	}
	editor{k, s, c.At, false}.fields(p.Status, stored, patched)
	k.writeStatus(s, patched, &trace.Patch{Status: s.Expose(patched), BaseAt: c.At}, c.At)
}

// partNamed returns the field of the status that has a name on the wire. It may be in an embedded struct.
func (k *Model) partNamed(name string) *sym.Node {
	p := k.Primary
	for _, path := range slices.Concat([][]string{p.Shape.Conditions, p.Shape.Generation, p.Shape.Ready}, p.Shape.Phases) {
		if len(path) > 0 && strings.EqualFold(path[len(path)-1], name) {
			return p.Object.Descend(path...)
		}
	}
	return p.Status.Child(name)
}

// withOwnPatch makes a write whose patch is of a project's own type, as the raw patch that its methods return. It
// reports false for any other.
//
//	func (p applyPatch) Type() types.PatchType              { return types.ApplyPatchType }
//	func (p applyPatch) Data(client.Object) ([]byte, error) { return json.Marshal(p.configuration) }
func (k *Model) withOwnPatch(c *interp.Call) ([]*interp.State, bool) {
	patch := c.Operand()
	if fn, _ := k.Machine.Code.Method(patch.Type.Name, "Data"); fn == nil || c.Model().Effect != ir.SubPatch {
		return nil, false
	}
	call := func(s *interp.State, method string, args ...*sym.Value) []*interp.State {
		callee := &ir.Call{Name: ir.FuncName(string(patch.Type.Name) + "." + method), Method: method, Receiver: true, Results: []ir.Sort{ir.SortOther}}
		return s.Callback(c.At, &sym.Value{Kind: sym.KindBound, Call: callee, Items: []*sym.Value{patch}}, args, c.Args...)
	}
	var out []*interp.State
	for _, s := range call(c.State, "Type") {
		patchType := s.Result
		for _, s := range call(s, "Data", c.Object()) {
			raw, data := *c, sym.Unknown
			if results := s.Result.Items; s.Result.Kind == sym.KindTuple && len(results) == 2 {
				if results[1].IsFailure() {
					continue // the write fails, and nothing is claimed of that
				}
				data = results[0]
			}
			raw.State, raw.Args = s, slices.Clone(c.Args)
			raw.Args[slices.Index(c.Args, patch)] = decoded(&raw, data, patchType).WithType(ir.Type{})
			out = append(out, k.writeSubresource(&raw)...)
		}
	}
	return out, true
}
