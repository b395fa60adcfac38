package ir

// An Aliasing sums up what a function does with memory that its caller can reach: what it writes through,
// and what its results and its arguments' fields share memory with afterwards. It covers every field, which
// the effect graph does not. Each [Ref] in it is read before any of the Stores takes effect.
type Aliasing struct {
	Writes []Mutation
	Stores []Stored
	// Results may be shorter than the function's. The rest are not known.
	Results []Held
	// Sources are what the refs with [RootCached] index.
	Sources []Source
}

// A Root is where a [Ref] starts.
type Root uint8

// The roots.
const (
	RootUnknown Root = iota
	RootParam        // counts the receiver first, and a closure's variables last
	RootNew          // a pointer to memory that the function has made
	RootCopy         // the same, made as a copy
	RootCached       // an object of an informer's cache
)

// The steps of a path, other than a field's name or a constant key in brackets. A map or a slice is taken
// for a pointer to its elements.
const (
	StepDeref   = "*"
	StepAddress = "&"
	StepElement = "[]"
)

// A Ref names a value by the way to it: pod.Labels is the parameter pod, then "*", "ObjectMeta" and "Labels".
type Ref struct {
	Root  Root
	Index int32
	Path  []string
	// As is what the root has to be, if that is an interface.
	As    Dynamic
	Doubt Doubt
	// Short is set for a slice that was cut, so that appending to it overwrites elements.
	Short bool
}

// A Dynamic is what is known or asked of the object in an interface: the name of its type, one of the
// constants below, or nothing.
type Dynamic string

// The dynamic types that differ in what they share.
const (
	// Unstructured has getters that return copies.
	Unstructured Dynamic = "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured.Unstructured"
	// Structured is any other object. One of which nothing is known passes for it.
	Structured Dynamic = "structured"
	// SeenUnstructured asks for an Unstructured, and one of which nothing is known does not pass for it.
	SeenUnstructured Dynamic = "seen unstructured"
	// LikelyUnstructured passes for one, unless it is asserted to be something else.
	LikelyUnstructured Dynamic = "likely unstructured"
)

// A Doubt says whether a value is something else on other paths.
type Doubt uint8

// The doubts, least first.
const (
	Sure    Doubt = iota
	OrOther       // on other paths it is another object
	OrCopy        // on other paths it is a copy
)

// A Held is what a value may be. With no refs and no parts it is nil, or a zero struct.
type Held struct {
	Refs []Ref
	// Parts are the fields and elements that differ from those of the refs.
	Parts []HeldPart
}

// A HeldPart is a field or an element of a [Held].
type HeldPart struct {
	Step string
	Held Held
}

// A Stored is what some memory holds when the function returns.
type Stored struct {
	To    Ref
	Value Held
}

// A Spot is a call or an assignment in a function.
type Spot struct {
	In   FuncName
	Pos  Pos
	Call bool
}

// A Mutation is a write to memory that a parameter leads to.
type Mutation struct {
	To Ref
	// At is the write, or the call that leads to it, and Deed the assignment or library call in the end.
	// A library's model has neither.
	At, Deed Spot
	// Callee is the function that is called at At, if any, as a user would name it.
	Callee string
	// Conditional is set if more than an error can keep it from happening.
	Conditional bool
	// Needs lists the tests of parameters that it lies behind.
	Needs []Need
}

// A Need is a comparison of a parameter with a constant, which is given as Go prints it.
type Need struct {
	Param int32
	Const string
	Equal bool
}

// A Via is a way by which code comes to hold an informer's own object.
type Via uint8

// The ways.
const (
	ViaLister  Via = iota + 1 // a lister returned it
	ViaIndexer                // an informer's store or indexer did
	ViaEvent                  // a predicate, a map function or an event handler was given it
)

// A Source is where an informer's object came from.
type Source struct {
	Via Via
	At  Spot
}

// A CacheWrite is a write to memory that an informer's object leads to.
type CacheWrite struct {
	// Mutation has the path from the object, and in To.As its type if that is known.
	Mutation
	Source Source
	// Got is where the function that writes came by the object: the source, or a call that leads to it.
	Got Spot
}

// Package returns a package by its path, or nil if it was not lowered.
func (p *Program) Package(path string) *Package {
	if load, ok := p.packages[path]; ok {
		return load()
	}
	return nil
}
