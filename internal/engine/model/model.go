// Package model says what library functions do, where that cannot be inferred from their bodies.
// Each library is one file with one [library] value, listed in libraries.
package model

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A table maps "Func" or "Type.Method" to its model. A key may end in "*" to match a prefix.
type table map[string]ir.Model

// A library is what is known about one project's packages.
type library struct {
	// packages holds a table for each import path, without any major version.
	packages map[string]table
	// modelled lists path prefixes whose bodies are never read, and whose other functions leave
	// status alone.
	modelled []string
	// read lists packages whose bodies are read although they lie below those, and whatever they declare.
	read []string
	// match recognizes functions by their signature, for generated code and for interfaces that
	// projects declare themselves.
	match func(Callee) (ir.Model, bool)
}

var libraries = []library{
	standard, apimachinery, controllerRuntime, clientGo, knative, flux, clusterAPI, crossplane,
	operatorPkg, libCommon, libraryGo, manifestival, wrangler, logging,
}

// A Callee is a function, a method or a variable that holds a function.
type Callee struct {
	Package   string // without a /vendor/ prefix or major version
	Receiver  string // the name of the type that declares the method
	Name      string
	Signature *types.Signature
	// On is the static type of the receiver at the call, or nil.
	On types.Type
}

// NewCallee describes obj, called with the given signature on a receiver of the given type.
func NewCallee(obj types.Object, sig *types.Signature, on types.Type) Callee {
	c := Callee{Name: obj.Name(), Signature: sig, On: on}
	if obj.Pkg() != nil {
		c.Package = Unversioned(obj.Pkg().Path())
	}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		if named := Named(fn.Signature().Recv().Type()); named != nil {
			c.Receiver = named.Obj().Name()
		}
	}
	return c
}

// Lookup returns the model of a function. Its effect is [ir.NoEffect] if there is none.
func Lookup(c Callee) ir.Model {
	key := c.key()
	for _, lib := range libraries {
		if m, ok := lib.packages[c.Package].find(key); ok {
			return m
		}
	}
	for _, lib := range libraries {
		if lib.match != nil {
			if m, ok := lib.match(c); ok {
				return m
			}
		}
	}
	return ir.Model{}
}

// key returns the name of the function in its package's table.
func (c Callee) key() string {
	if c.Receiver == "" {
		return c.Name
	}
	return c.Receiver + "." + c.Name
}

func (t table) find(name string) (ir.Model, bool) {
	m, ok := t[t.keyOf(name)]
	return m, ok
}

// keyOf returns the key that is the name, or else the longest pattern that matches it, or else "".
func (t table) keyOf(name string) string {
	if _, ok := t[name]; ok {
		return name
	}
	for n := len(name); n >= 0 && len(t) > 0; n-- {
		if _, ok := t[name[:n]+"*"]; ok {
			return name[:n] + "*"
		}
	}
	return ""
}

// Modelled reports whether a package is described by its model alone. Its functions that have none
// leave status alone.
func Modelled(path string) bool {
	path = Unversioned(path)
	for _, lib := range libraries {
		for _, prefix := range lib.modelled {
			if under(path, prefix) {
				return !slices.Contains(lib.read, path)
			}
		}
	}
	return false
}

// Read reports whether a library's model asks for the bodies of one of its packages.
func Read(path string) bool {
	path = Unversioned(path)
	return slices.ContainsFunc(libraries, func(lib library) bool { return slices.Contains(lib.read, path) })
}

func under(path, prefix string) bool {
	rest, ok := strings.CutPrefix(path, prefix)
	return ok && (rest == "" || rest[0] == '/')
}

// Canonical strips the prefix that GOPATH mode gives a vendored package.
func Canonical(path string) string {
	if i := strings.LastIndex(path, "/vendor/"); i >= 0 {
		return path[i+len("/vendor/"):]
	}
	return strings.TrimPrefix(path, "vendor/")
}

// A major version follows the module's root. The "v2" of an API group, such as autoscaling/v2, is
// stripped too, which does no harm: no model names one.
var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9])(/|$)`)

// Unversioned strips the vendor prefix and major version from a path, and undoes known moves.
func Unversioned(path string) string {
	path = Canonical(path)
	if strings.Contains(path, "/v") {
		path = majorVersion.ReplaceAllString(path, "$2")
	}
	if rest, ok := strings.CutPrefix(path, "github.com/knative/pkg"); ok {
		return "knative.dev/pkg" + rest
	}
	return path
}

func (c Callee) param(i int) types.Type {
	if i < 0 || i >= c.Signature.Params().Len() {
		return types.Typ[types.Invalid]
	}
	return c.Signature.Params().At(i).Type()
}

func (c Callee) result(i int) types.Type {
	if i >= c.Signature.Results().Len() {
		return types.Typ[types.Invalid]
	}
	return c.Signature.Results().At(i).Type()
}

// first returns the position of the first parameter after any context.
func (c Callee) first() int {
	if Is(c.param(0), "context", "Context") {
		return 1
	}
	return 0
}

func does(e ir.Effect) ir.Model { return ir.Model{Effect: e} }

func on(e ir.Effect, object ir.Arg) ir.Model { return ir.Model{Effect: e, Object: object} }

func with(e ir.Effect, object, operand ir.Arg) ir.Model {
	return ir.Model{Effect: e, Object: object, Operand: operand}
}

func states(e ir.Effect, object, operand ir.Arg, s ir.States) ir.Model {
	return ir.Model{Effect: e, Object: object, Operand: operand, States: s}
}

func implying(m ir.Model, text string) ir.Model {
	m.Text = text
	return m
}

func stamping(m ir.Model) ir.Model {
	m.Stamps = true
	return m
}
