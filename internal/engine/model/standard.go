package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// standard is the standard library, and the small general libraries that extend it.
var standard = library{
	modelled: []string{
		"golang.org/x", "github.com/pkg/errors", "github.com/samber/lo", "github.com/google/go-cmp",
		"github.com/hashicorp/go-multierror", "go.uber.org/multierr", "k8s.io/utils", "sigs.k8s.io/yaml",
		"github.com/davecgh/go-spew", "github.com/evanphx/json-patch",
	},
	packages: map[string]table{
		"errors": {
			"New": does(ir.NewError), "Join": does(ir.JoinErrors), "Unwrap": on(ir.Identity, 0),
			"Is": on(ir.ErrorMatch, 0), "As": on(ir.ErrorMatch, 0), "AsType": on(ir.ErrorMatch, 0),
		},
		"fmt": {"Errorf": implying(on(ir.NewError, 0), Formatted), "Print*": does(ir.Log), "Sprintf": does(ir.Message)},
		"":    {"error.Error": does(ir.Message)},
		// A pass that is cancelled is at shutdown, and could write no status.
		"context":          {"Context.Err": does(ir.Constant), "WithValue": with(ir.WithValue, 2, 1), "Context.Value": with(ir.ContextValue, ir.Receiver, 0)},
		"os":               {"Exit": does(ir.NoReturn)},
		"reflect":          reflection,
		"encoding/json":    {"Unmarshal": with(ir.FromContent, 1, 0), "Marshal": on(ir.Encode, 0)},
		"sigs.k8s.io/yaml": {"Unmarshal": with(ir.FromContent, 1, 0), "Marshal": on(ir.Encode, 0)},
		"testing":          {"common.Fatal*": does(ir.NoReturn), "common.FailNow": does(ir.NoReturn), "common.Skip": does(ir.NoReturn), "common.Skipf": does(ir.NoReturn), "TB.Fatal*": does(ir.NoReturn), "TB.FailNow": does(ir.NoReturn)},
		"sync":             {"Map.Load*": with(ir.Seen, ir.Receiver, 0), "Map.Store": with(ir.Remember, ir.Receiver, 1), "WaitGroup.Go": with(ir.GroupGo, ir.Receiver, 0)},
		"golang.org/x/sync/errgroup": {
			"WithContext": does(ir.NewGroup), "Group.Go": with(ir.GroupGo, ir.Receiver, 0), "Group.Wait": on(ir.GroupWait, ir.Receiver),
			"Group.SetLimit": on(ir.Identity, ir.Receiver),
		},
		"github.com/evanphx/json-patch": {"CreateMergePatch": with(ir.Diff, 0, 1)},
		"slices":                        sliceFunctions,
		"maps":                          {"Equal": with(ir.Equality, 0, 1)},
		"golang.org/x/exp/slices":       sliceFunctions,
		"github.com/pkg/errors":         pkgErrors,
		"github.com/google/go-cmp/cmp":  {"Equal": with(ir.Equality, 0, 1)},
		"go.uber.org/multierr":          {"Append": does(ir.JoinErrors), "Combine": does(ir.JoinErrors)},
		"github.com/hashicorp/go-multierror": {
			"Append": does(ir.JoinErrors), "Error.ErrorOrNil": on(ir.Identity, ir.Receiver),
		},
		"github.com/google/go-cmp/cmp/cmpopts": {"IgnoreFields": with(ir.IgnoreFields, 0, 1)},
		"k8s.io/utils/ptr":                     {"To": on(ir.PointerTo, 0), "Deref": on(ir.Deref, 0)},
		"k8s.io/utils/pointer": {
			"Bool": on(ir.PointerTo, 0), "BoolPtr": on(ir.PointerTo, 0),
			"Int64": on(ir.PointerTo, 0), "Int64Ptr": on(ir.PointerTo, 0),
		},
		"github.com/samber/lo": {
			"ToPtr": on(ir.PointerTo, 0), "FromPtr": on(ir.Deref, 0), "Ternary": on(ir.Ternary, 0),
			"Find":       implying(with(ir.Search, 0, 1), "find"),
			"ContainsBy": implying(with(ir.Search, 0, 1), "contains"),
			"Reject":     implying(with(ir.Search, 0, 1), "delete"),
			"Filter":     implying(with(ir.Search, 0, 1), "filter"),
		},
	},
}

// Formatted marks an [ir.NewError] whose object is a format, and that only wraps what that gives to %w.
const Formatted = "formatted"

// reflection is enough of package reflect to follow a test for nil, a new object of the same type, and
// an edit that is not followed.
var reflection = table{
	"DeepEqual": with(ir.Equality, 0, 1),
	"ValueOf":   reflects("of", 0), "TypeOf": reflects("of", 0), "New": reflects("new", 0), "Indirect": reflects("part", 0),
	"Type.Elem": reflects("part", ir.Receiver), "Type.Kind": reflects("kind", ir.Receiver),
	"Value.Elem": reflects("part", ir.Receiver), "Value.Field*": reflects("part", ir.Receiver),
	"Value.Index": reflects("part", ir.Receiver), "Value.Method*": reflects("part", ir.Receiver),
	"Value.Interface": reflects("value", ir.Receiver), "Value.Kind": reflects("kind", ir.Receiver),
	"Value.IsNil": reflects("nil", ir.Receiver), "Value.IsValid": reflects("valid", ir.Receiver),
	"Value.Set*": reflects("edit", ir.Receiver), "Value.Call*": reflects("edit", ir.Receiver), "Value.Addr": reflects("edit", ir.Receiver),
}

func reflects(how string, object ir.Arg) ir.Model { return implying(on(ir.Reflect, object), how) }

var sliceFunctions = table{
	"Clone":        on(ir.DeepCopy, 0),
	"Equal":        with(ir.Equality, 0, 1),
	"IndexFunc":    implying(with(ir.Search, 0, 1), "index"),
	"ContainsFunc": implying(with(ir.Search, 0, 1), "contains"),
	"DeleteFunc":   implying(with(ir.Search, 0, 1), "delete"),
}

// pkgErrors is the API of github.com/pkg/errors, whose wrappers keep nil.
var pkgErrors = table{
	"New": does(ir.NewError), "Errorf": implying(on(ir.NewError, 0), Formatted),
	"Wrap*": on(ir.Identity, 0), "With*": on(ir.Identity, 0), "Cause": on(ir.Identity, 0),
	"Is": on(ir.ErrorMatch, 0), "As": on(ir.ErrorMatch, 0), "Join": does(ir.JoinErrors),
}

// Standard reports whether a package that is not the user's own belongs to the standard library.
func Standard(path string) bool {
	first, _, _ := strings.Cut(Canonical(path), "/")
	return !strings.Contains(first, ".")
}

// LeavesProcess reports whether the functions of a package talk to the outside world.
func LeavesProcess(path string) bool {
	return path == "net" || path == "net/http" || path == "os" || path == "os/exec" || path == "database/sql"
}

// fillingWords are in the names of functions that assign through an empty interface, by reflection.
var fillingWords = []string{
	"apply", "assign", "bind", "cond", "convert", "copy", "decode", "default", "field", "fill", "into", "load", "mark", "merge",
	"parse", "path", "populate", "read", "reflect", "scan", "status", "unmarshal", "update",
}

// FillsArgument reports whether a function without a model, or its package, is named for assigning to
// what it is given. To patch an object takes a client, and without one a function only computes the patch.
func FillsArgument(pkg, name string, hasClient bool) bool {
	name = strings.ToLower(pkg + " " + name)
	return hasClient && strings.Contains(name, "patch") || slices.ContainsFunc(fillingWords, func(word string) bool { return strings.Contains(name, word) })
}

// IsMocking reports whether a package is one with which generated mocks record their calls.
func IsMocking(path string) bool {
	return path == "go.uber.org/mock/gomock" || path == "github.com/golang/mock/gomock" || path == "github.com/stretchr/testify/mock"
}

// PointerHelper returns the model of a function such as each SDK has for its optional numbers and flags, or none:
//
//	func Int64(v int64) *int64
//	func ToInt64(p *int64) int64
func PointerHelper(obj types.Object, sig *types.Signature) ir.Model {
	if sig.Recv() != nil || sig.Params().Len() != 1 || sig.Results().Len() != 1 {
		return ir.Model{}
	}
	pointsTo := func(p, t types.Type) bool {
		basic, ok := t.(*types.Basic)
		name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(obj.Name(), "To"), "Value"), "Ptr")
		return ok && (name == "" || strings.EqualFold(name, basic.Name())) && types.Identical(p, types.NewPointer(t))
	}
	switch in, out := sig.Params().At(0).Type(), sig.Results().At(0).Type(); {
	case pointsTo(out, in):
		return on(ir.PointerTo, 0)
	case pointsTo(in, out):
		return on(ir.Deref, 0)
	}
	return ir.Model{}
}
