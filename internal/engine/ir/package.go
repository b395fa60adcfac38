package ir

import "strings"

// A Package is the lowered form of one package. Every list is sorted, so its encoding is
// deterministic.
type Package struct {
	Path  string
	Files []string
	Funcs []*Func

	Entries []Entry
	// Registrations are in source order.
	Registrations []Registration
	Shapes        []*Shape
	Structs       []Struct
	Bindings      []Binding
	Wrappers      []Wrapper
	// Constructions are in source order.
	Constructions []Construction
	// Subresources lists the object types that a marker or a status write shows to have one.
	Subresources []TypeName
	// NoStatus lists those that a marker says have none.
	NoStatus []TypeName
	// FixedSpecs lists the object types whose validation compares the whole spec with the last one.
	FixedSpecs []TypeName
	// Enums are in source order.
	Enums []Enum
	// Mentions lists the strings that may be written as a condition type.
	Mentions []Mention
	// Owners are in source order.
	Owners []OwnerReference
	// SetsGeneration lists the object and status types whose generation field something assigns.
	// The empty name stands for code that could do it to any.
	SetsGeneration []TypeName
	// Assigned lists the variables that are assigned, or whose maps are edited, after initialization.
	Assigned []string
	// CacheWrites are in the order in which they were found. Only the user's own packages have them.
	CacheWrites []CacheWrite
}

// A Shape says where a Kubernetes object, or a status, keeps what the engine tracks. Paths are
// lists of Go field names.
type Shape struct {
	Name   TypeName
	Object bool
	// Status is the type of an object's status field.
	Status     TypeName
	Conditions []string
	// ConditionGeneration is set if its conditions have an ObservedGeneration of their own.
	ConditionGeneration bool
	Generation          []string
	// GenerationInherited is set if the field comes from a struct embedded from another module.
	GenerationInherited bool
	Ready               []string
	Phases              [][]string
}

// HandledAs reports whether code that handles a type, or any if that is empty, may be handling this object's status.
func (s *Shape) HandledAs(owner TypeName) bool {
	return owner == "" || owner == s.Name || owner == s.Status
}

// ConditionsPath returns Conditions, or the usual place if that or the shape is nil.
func (s *Shape) ConditionsPath() []string {
	if s == nil || s.Conditions == nil {
		return []string{"Status", "Conditions"}
	}
	return s.Conditions
}

// A Struct lists the embedded fields of a type, which promote their methods.
type Struct struct {
	Name     TypeName
	Embedded []Embedded
}

// An Embedded is an embedded field.
type Embedded struct {
	Field     string
	Type      Type
	Interface bool
}

// A Target is a concrete value of an interface or function type. The zero Target is unknown.
type Target struct {
	Type Type
	Func FuncName
	// Bound is set if Func is a method with its receiver, or a closure with its variables.
	Bound bool
}

// A Binding is a value that a package puts in a field of interface or function type.
type Binding struct {
	Field  FieldKey
	Target Target
}

// A Mention is a string in a function that edits conditions. Owner is an object or status type
// that the function handles, or empty if it names none.
type Mention struct {
	Text  string
	Owner TypeName
}

// IsTestFile reports whether a file holds tests.
func IsTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

// InTest reports whether a test file declares the function.
func (f *Func) InTest() bool { return f.Pos.Line != 0 && IsTestFile(f.pkg.Files[f.Pos.File]) }

// Link makes the package's functions point back to it. Decoders and builders call it last.
func (p *Package) Link() {
	for _, f := range p.Funcs {
		f.pkg = p
	}
}

// A Construction is a place that makes a value of a type with a method Reconcile, and says what it is made with.
type Construction struct {
	In   FuncName
	Pos  Pos
	Type TypeName
	// Object is the first of its type arguments that is an object, if any is.
	Object TypeName
	// Bindings are the values of the module's own types that its fields are given.
	Bindings []Binding
	// Params has, if the function leaves some fields or type arguments to its caller, the field for each parameter or "".
	Params []FieldKey
}

// An Enum is a string field that is meant to hold one of a few values.
type Enum struct {
	Field FieldKey
	// Allowed are those that its schema restricts it to, if it does. The empty one is among them if it may be left out.
	Allowed []string
	// Declared are the constants of its type. Nothing keeps it from holding another value.
	Declared []string
}
