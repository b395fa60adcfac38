package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// This file says what library functions write through, and what their results share memory with.

const (
	deref           = ir.StepDeref
	element         = ir.StepElement
	unstructuredPkg = metaV1 + "/unstructured"
)

// AliasingOf returns the summary of a library function, or nil. It counts a receiver as the first parameter.
func AliasingOf(c Callee) *ir.Aliasing {
	if c.On != nil {
		if a := aliasingOfMethod(c); a != nil {
			return a
		}
	}
	if a := aliasingByName(c); a != nil {
		return a
	}
	if !Modelled(c.Package) && !Standard(c.Package) && c.Package != "knative.dev/pkg/apis" {
		return nil // the signature of a project's own function does not show that it writes
	}
	return aliasingByEffect(c)
}

// aliasingOfMethod matches the methods that every object has, and the setters of an interface for objects.
func aliasingOfMethod(c Callee) *ir.Aliasing {
	params, results := c.Signature.Params().Len(), c.Signature.Results().Len()
	switch {
	case (c.Name == "DeepCopy" || c.Name == "DeepCopyObject") && params == 0:
		return copies(unknown())
	case c.Name == "DeepCopyInto" && params == 1:
		return fills(1)
	case (c.Name == "GetObjectKind" || c.Name == "GetObjectMeta") && params == 0:
		return returns(held(param(0)))
	case c.Name == "SetGroupVersionKind" && params == 1:
		return writes(param(0, deref, "TypeMeta"))
	case c.Name == "UnstructuredContent" && params == 0:
		return returns(held(param(0, deref, "Object")))
	}
	field, sets := strings.CutPrefix(c.Name, "Set")
	sets = sets && results == 0
	if c.Package == unstructuredPkg && c.Receiver == "Unstructured" && sets {
		if field == "UnstructuredContent" {
			return assigns(param(0, deref, "Object"), held(param(1)))
		}
		return writes(param(0, deref, "Object", deref, element))
	}
	field, gets := strings.CutPrefix(field, "Get")
	if c.Package != metaV1 || c.Receiver != "Object" && c.Receiver != "ObjectMeta" {
		if sets && types.IsInterface(c.On) && IsStorable(c.On) {
			return writes(param(0, deref, field))
		}
		return nil
	}
	at := param(0, deref, field)
	if c.Receiver == "Object" {
		at = param(0, deref, "ObjectMeta", field)
	}
	switch {
	case sets && c.Receiver == "Object":
		a := assigns(at, held(param(1)))
		a.Writes = append(a.Writes, ir.Mutation{To: as(param(0, deref, "Object", deref, element), ir.SeenUnstructured)})
		return a
	case sets:
		return assigns(at, held(param(1)))
	case gets && c.Receiver == "Object":
		return returns(held(as(at, ir.Structured)))
	case gets:
		return returns(held(at))
	}
	return nil
}

func aliasingByName(c Callee) *ir.Aliasing {
	is := func(names ...string) bool { return slices.Contains(names, c.key()) }
	elements, metadata := param(0, deref, element), func(i int32, path ...string) ir.Ref {
		return param(i, append([]string{deref, "ObjectMeta"}, path...)...)
	}
	switch strings.TrimPrefix(c.Package, "golang.org/x/exp/") {
	case "sort":
		if is("Slice", "SliceStable", "Strings", "Ints", "Float64s", "Sort", "Stable") {
			return writes(elements)
		}
	case "slices":
		if is("Sort", "SortFunc", "SortStableFunc", "Reverse", "Delete", "DeleteFunc", "Compact", "CompactFunc", "Replace") {
			a := writes(elements)
			a.Results = []ir.Held{held(param(0))}
			return a
		} else if is("MinFunc", "MaxFunc") {
			return returns(held(elements))
		} else if is("Clone") {
			return copies(held(param(0, deref)))
		}
	case "maps":
		if is("Copy", "DeleteFunc", "Insert") {
			return writes(elements)
		} else if is("Clone") {
			return copies(held(param(0, deref)))
		}
	case "github.com/samber/lo":
		if is("Filter", "Reject") {
			return copies(held(param(0, deref)))
		} else if is("Find") {
			return returns(held(elements))
		}
	case "github.com/imdario/mergo", "dario.cat/mergo":
		if is("Merge", "MergeWithOverwrite") {
			return fills(0)
		}
	case metaV1:
		if field, ok := strings.CutPrefix(c.key(), "SetMetaData"); ok {
			return writes(param(0, deref, field+"s", deref, element))
		}
	case unstructuredPkg:
		if strings.HasPrefix(c.key(), "SetNested") || is("RemoveNestedField") {
			return writes(elements)
		} else if is("NestedFieldNoCopy") {
			return returns(held(elements))
		}
	case "k8s.io/apimachinery/pkg/api/meta":
		if is("Accessor") {
			return returns(held(param(0)))
		} else if is("SetStatusCondition") {
			return writes(param(0, deref), param(0, deref, deref, element))
		} else if is("FindStatusCondition") {
			return returns(held(param(0, deref, element, ir.StepAddress)))
		}
	case "k8s.io/apimachinery/pkg/runtime":
		if is("Scheme.Default", "ObjectDefaulter.Default") {
			return writes(param(1, deref))
		} else if is("UnstructuredConverter.ToUnstructured", "unstructuredConverter.ToUnstructured") {
			// It returns the map of an object that is unstructured already.
			return returns(held(as(param(1, deref, "Object"), ir.SeenUnstructured)))
		}
	case ctrlRoot, ctrlRoot + "/pkg/controller/controllerutil":
		if is("AddFinalizer") {
			return writes(metadata(0, "Finalizers"))
		} else if is("RemoveFinalizer") {
			return writes(metadata(0, "Finalizers"), as(metadata(0, "Finalizers", deref, element), ir.Structured))
		} else if is("SetControllerReference", "SetOwnerReference", "RemoveControllerReference", "RemoveOwnerReference") {
			return writes(metadata(1, "OwnerReferences"))
		}
	}
	return nil
}

// aliasingByEffect makes use of what the libraries' tables say.
func aliasingByEffect(c Callee) *ir.Aliasing {
	m := Lookup(c)
	position := func(arg ir.Arg) int32 {
		if c.On != nil {
			arg++
		}
		return int32(arg)
	}
	object := position(m.Object)
	switch m.Effect {
	case ir.Get, ir.Create, ir.Update, ir.SubUpdate, ir.SubPatch, ir.CreateOrUpdate, ir.CreateOrPatch, ir.Overwrite, ir.FromContent:
		// controller-runtime decodes the reply into its argument, where a typed client returns a new object.
		if m.Effect != ir.Create || c.Signature.Results().Len() == 1 {
			return fills(object)
		}
	case ir.SetCondition, ir.MarkCondition, ir.MarkConditionTo, ir.MirrorCondition, ir.RemoveCondition, ir.Summarize, ir.InitializeSet:
		return writes(param(object, deref))
	case ir.Manage:
		return returns(held(param(position(m.Operand))))
	}
	return nil
}

func param(i int32, path ...string) ir.Ref { return ir.Ref{Root: ir.RootParam, Index: i, Path: path} }

func as(r ir.Ref, d ir.Dynamic) ir.Ref {
	r.As = d
	return r
}

func held(r ir.Ref) ir.Held { return ir.Held{Refs: []ir.Ref{r}} }

func unknown() ir.Held { return held(ir.Ref{}) }

func returns(h ir.Held) *ir.Aliasing { return &ir.Aliasing{Results: []ir.Held{h}} }

func writes(to ...ir.Ref) *ir.Aliasing {
	a := &ir.Aliasing{}
	for _, r := range to {
		a.Writes = append(a.Writes, ir.Mutation{To: r})
	}
	return a
}

func assigns(to ir.Ref, h ir.Held) *ir.Aliasing {
	a := writes(to)
	a.Stores = []ir.Stored{{To: to, Value: h}}
	return a
}

// fills is the summary of a function that may replace anything in what a parameter points to.
func fills(i int32) *ir.Aliasing { return assigns(param(i, deref), unknown()) }

// copies is the summary of a function that returns new memory with the given content.
func copies(content ir.Held) *ir.Aliasing {
	a := returns(held(ir.Ref{Root: ir.RootCopy}))
	a.Stores = []ir.Stored{{To: ir.Ref{Root: ir.RootCopy, Path: []string{deref}}, Value: content}}
	return a
}
