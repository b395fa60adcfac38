// Package kube gives the interpreter the meaning of Kubernetes: what the API server does with a read or
// a write, and what each effect of the library models does to memory.
//
// Nothing is claimed about the status on a path on which a status write or a re-fetch fails, so those succeed
// here, unless the [Plan] names the write.
package kube

import (
	"cmp"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Plan is what a run is told of the primary before it starts. Much of it is learned from an earlier run.
type Plan struct {
	// Reconciles is set if the function is a reconciler. Any other has no primary.
	Reconciles bool
	// Kind is the primary's type, if known. With FixedKey it is fetched by a name other than the request's.
	Kind     ir.TypeName
	FixedKey bool
	// Ready is the ready condition, or ReadyPath the field that stands in for one. GuessReady, if not nil,
	// gives the condition once the type is known.
	Ready      string
	ReadyPath  []string
	GuessReady func(*ir.Shape) string
	// GenerationPath is the field that does the job of observedGeneration, in a type without that.
	GenerationPath []string
	// Subresource is set if the status is known to be written apart from the rest.
	Subresource bool
	// Large is set for a reconciler whose run is to be brief, unless it has a ready condition.
	Large bool
	// Failing holds the status writes that may fail.
	Failing map[*ir.Instr]bool
}

// A Summary is what a run has seen on any path, and that the engine itself goes by.
type Summary struct {
	FetchedAt trace.Site
	// FirstFetched is the type of the first other object that was fetched, and FetchedAndWritten holds the
	// types of those that then had their status written.
	FirstFetched      ir.TypeName
	FetchedAndWritten []ir.TypeName
	// NamesakeWrite is a write of the status of another kind of object that has the primary's name.
	NamesakeWrite trace.Site
	SplitsKey     bool
	WritesStatus  bool
	// WroteOther is set once the status of another object has been written.
	WroteOther bool
	// WroteSubresource is set once the primary's status has been written through its subresource.
	WroteSubresource bool
	// GenerationField is one that was assigned the generation, in a type without observedGeneration.
	GenerationField *sym.Node
	// Withheld is the first sign that observedGeneration is left old on purpose.
	Withheld trace.Note
	// PatchBases holds, for an assignment of observedGeneration, the base of a patch that already had it.
	PatchBases map[trace.Site]trace.Site
	// PauseChecks are the calls that ask whether the primary, or an object that owns it, is paused.
	PauseChecks []trace.Site
	// Signals holds what each error that asks for another pass asks for.
	Signals map[*trace.Step]trace.Retry

	Conditions trace.Conditions
	// Raises are the sites that may make the ready condition True.
	Raises []trace.Site
	// DeclaredReady is the ready condition of a declared set.
	DeclaredReady string
	// ResetsReady is set if the framework resets it whenever the generation is new.
	ResetsReady bool
}

// A Model is the [interp.Semantics] of one run.
type Model struct {
	Plan
	Summary
	Machine *interp.Machine
	Primary *sym.Primary

	// encoded is set once an object of the primary's type has been turned into JSON or a map.
	encoded bool
	// fetched holds the types of the other objects that were fetched outside any loop.
	fetched []ir.TypeName
	// changed holds the other objects whose spec any path may have changed.
	changed []*sym.Node
	// derived holds, for each condition, the other objects from whose status it is made True.
	derived map[string][]*trace.Path
}

// New returns the semantics for a machine, and installs them.
func New(m *interp.Machine, plan Plan) *Model {
	k := &Model{Plan: plan, Machine: m, Primary: &m.Table.Primary, derived: map[string][]*trace.Path{}}
	k.PatchBases, k.Primary.Ready = map[trace.Site]trace.Site{}, plan.Ready
	k.Conditions = trace.Conditions{
		Writes: map[string]*trace.ConditionWrites{}, Initial: map[string]bool{}, Declared: map[string]bool{}, ReadyInputs: map[string]bool{},
	}
	m.Semantics = k
	return k
}

// NewPass implements [interp.Semantics].
func (k *Model) NewPass() interp.Pass { return &Object{} }

// Call implements [interp.Semantics]. The settings go before the models.
func (k *Model) Call(c *interp.Call) ([]*interp.State, bool) {
	declared := k.Machine.Code.Declared[c.Callee.Name]
	if declared == nil && c.Func != nil {
		declared = k.Machine.Code.Declared[c.Func.Name]
	}
	switch {
	case declared != nil:
		return k.callDeclared(c, declared), true
	case isDryRun(c):
		return k.dryRun(c), true
	case c.Model().Effect != ir.EnsurePaused && !k.follows(c, c.Object()):
		c.Callee = new(*c.Callee)
		c.Callee.Model = ir.Model{}
	case c.Model().Effect != ir.NoEffect:
		failed := k.failedWrite(c)
		return append(effects[c.Model().Effect](k, c), failed...), true
	}
	return nil, false
}

// Inline implements [interp.Semantics]. Any function may be the one that fetches the primary.
func (k *Model) Inline(c *interp.Call) (inline, ok bool) {
	return true, k.Reconciles && k.Primary.Shape == nil && c.Func.Traits&ir.GetsObject != 0
}

// Enter implements [interp.Semantics]. It and the next four are for the packages that build on this one.
func (k *Model) Enter(*interp.State, trace.Site, *ir.Func) {}

// Step implements [interp.Semantics].
func (k *Model) Step(*interp.State, trace.Site) {}

// Return implements [interp.Semantics].
func (k *Model) Return(*interp.State, trace.Site, []*sym.Value) {}

// Coarsen implements [interp.Semantics].
func (k *Model) Coarsen(trace.Site, []*interp.State) bool { return false }

// Kept implements [interp.Semantics].
func (k *Model) Kept(*interp.State, *ir.Field, *sym.Value) {}

// Adopt makes a type the primary's.
func (k *Model) Adopt(shape *ir.Shape) {
	p := k.Primary
	if p.Shape, p.Object.Type = shape, shape.Name; k.GuessReady != nil {
		p.Ready = k.GuessReady(shape)
	}
	p.Status = p.Object.Status()
	meta := p.Object.Child(objectMeta)
	p.Name, p.Generation, p.Deletion = meta.Child("Name"), meta.Child("Generation"), meta.Child("DeletionTimestamp")
	p.Name.NonEmpty = true
	for _, name := range []string{"Name", "UID", "CreationTimestamp"} {
		meta.Child(name).NonEmpty = true // it has been stored
	}
	p.Conditions = p.Object.Descend(shape.ConditionsPath()...)
	if k.GenerationPath != nil {
		p.Observed = p.Object.Descend(k.GenerationPath...)
	} else if shape.Generation != nil {
		p.Observed = p.Object.Descend(shape.Generation...)
	}
	if p.Ready != "" {
		p.ReadyElement = p.Conditions.Element(p.Ready)
	}
	if k.ReadyPath != nil {
		p.ReadyField = p.Object.Descend(k.ReadyPath...)
	}
	k.Machine.Brief = k.Large && p.Ready == "" && p.ReadyField == nil
	k.Subresource = k.Subresource || strings.HasPrefix(string(shape.Name), "k8s.io/api/") || shape.Status == "" || k.Machine.Code.Program.HasSubresource(shape.Name)
}

const objectMeta = "ObjectMeta"

// ShapeOf returns the shape of an object, or an empty one if its type is not known.
func (k *Model) ShapeOf(typ ir.TypeName) *ir.Shape {
	return cmp.Or(k.Machine.Code.Shape(typ), unknownShape(typ))
}

// fetchesPrimary reports whether a read of the given type and key is one of the primary. The first read
// by the request's own key decides what the primary is: r.Get(ctx, req.NamespacedName, w).
func (k *Model) fetchesPrimary(c *interp.Call, typ ir.TypeName) bool {
	p, o := k.Primary, Of(c.State)
	if !k.Reconciles || model.IsMetadataOnly(typ) || !p.Identifies(c.Operand()) && (!k.FixedKey || typ != k.Kind || c.At.Repeats()) {
		return false
	}
	if p.Shape == nil {
		if typ = cmp.Or(typ, k.Kind); k.Kind != "" && typ != k.Kind {
			return false
		}
		k.Adopt(k.ShapeOf(typ))
		k.FetchedAt = c.At
	}
	if typ != "" && typ != p.Shape.Name || k.schemaless() && c.At != k.FetchedAt && c.State.PartBehind(c.Object()) == nil {
		return false
	}
	if o.Stored == nil {
		o.Stored = p.Object.Symbol()
	}
	if !k.schemaless() && k.Machine.Code.Shape(p.Shape.Name) == nil {
		c.State.Escape(c.At, "is of a type that wraps another, and has no status of its own")
		k.Machine.Budget = min(k.Machine.Budget, interp.SmallBudget) // there is no status left to follow
	}
	return true
}

// isPrimary reports whether the object of a call is a copy of the primary, or a new object or apply
// configuration of its type and name.
func (k *Model) isPrimary(c *interp.Call) bool {
	s, p, v := c.State, k.Primary, unwrapped(c.State, c.Object())
	addr := v.Address()
	return addr != nil && p.Shape != nil && Of(s).Stored != nil &&
		(s.Load(addr).Base() == p.Object || !k.schemaless() && p.IsType(v.TypeName()) && p.Identifies(s.Metadata(v, "Name", c.At)))
}
