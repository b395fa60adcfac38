// Package ir defines the effect graph: what is left of a function's SSA once everything that cannot
// bear on status is sliced away. It holds no go/types or go/token values, so it can travel as a fact.
package ir

import "strconv"

// A Pos is a position, unadjusted by //line directives. File indexes [Package.Files].
type Pos struct{ File, Line, Col int32 }

// A FuncName is "import/path.Func" or "import/path.Type.Method", with "$n" appended for a closure.
// Generic functions go by the name of their origin.
type FuncName string

// A TypeName is "import/path.Name", without type arguments or a /vendor/ prefix.
type TypeName string

// An Operand is a register if positive, the constant -n-1 of its function if negative, and a value
// that was sliced away if zero.
type Operand int32

// A ConstKind says which field of a [Const] holds its value.
type ConstKind uint8

// The kinds of constant.
const (
	ConstZero ConstKind = iota // nil, or the zero value of a struct
	ConstBool
	ConstInt
	ConstString
	ConstFunc   // Text is a FuncName
	ConstGlobal // the address of the variable Text
)

// A Const is a value known at compile time.
type Const struct {
	Kind ConstKind
	Int  int64
	Text string
}

// A Sort is as much of a value's type as the engine cares about.
type Sort uint8

// The sorts.
const (
	SortOther Sort = iota
	SortBool
	SortError
	SortConditions // a slice of conditions
	SortCondition  // a condition, or a pointer to one
	SortObject     // a pointer to a Kubernetes object
	SortSet        // a map whose values say only that the key is there
	SortParts      // a slice of interfaces or functions
	SortErrors     // a slice or a channel of errors
	SortJSON       // a map from strings to any
	SortTable      // a small map whose entries are followed; for an OpUnknown, the start of a loop over what may be one
	SortJump       // the variable by which the body of a range-over-func loop says how it left
)

// An Op is the operation of an instruction.
type Op uint8

// The operations, with their arguments.
const (
	OpUnknown    Op = iota // any: something out of the arguments, or from outside: a map's next key, a receive
	OpCompute              // any: arithmetic that is not followed
	OpAlloc                // none
	OpLoad                 // address
	OpStore                // address, value
	OpFieldAddr            // address
	OpField                // struct
	OpIndexAddr            // slice or address of an array, index
	OpIndex                // array, index
	OpSlice                // slice or address of an array, low, high
	OpMakeSlice            // length
	OpMakeMap              // none
	OpMakeErrors           // none: a channel of errors, or a slice of them that is filled by index
	OpLookup               // map, key
	OpMapUpdate            // the map if the function has made it, nothing, value
	OpSetKey               // map from strings to any, key, value
	OpLen                  // slice
	OpAppend               // slice, slice
	OpCopy                 // destination, source
	OpCompare              // x, y
	OpAdd                  // x, y
	OpMax                  // values
	OpNot                  // x
	OpConvert              // x; sets the dynamic type if Type is given
	OpAssert               // x
	OpExtract              // tuple
	OpClosure              // function, bindings...
	OpBound                // receiver
	OpCall                 // see Call
	OpDefer                // as OpCall
	OpGo                   // as OpCall
	OpSend                 // values: one for a send, any number for a select
	OpSendError            // channel, error
	OpReceive              // channel of errors
	OpRunDefers            // the addresses of the results
	OpIf                   // condition
	OpJump                 // none
	OpReturn               // results...
	OpPanic                // none
)

// A Relation is the operator of an OpCompare.
type Relation uint8

// The relations. Greater-than is lowered with its operands swapped.
const (
	Equal Relation = iota
	NotEqual
	Less
	LessOrEqual
)

// An Instr is one instruction.
type Instr struct {
	Op       Op
	Sort     Sort // of the result; of the map for OpLookup, and of what is allocated for OpAlloc
	Relation Relation
	CommaOK  bool // OpLookup, OpAssert, OpReceive
	IsArray  bool // OpAlloc
	Whole    bool // OpSlice: x[:]
	// InPlace is for an OpLoad, OpStore or OpCompare of an object's status that is a pointer. The object holds
	// by value what that points to, like any other, so the address of the field stands for the pointer.
	InPlace bool
	Dst     Operand
	Index   int32 // OpExtract; the length of an array for OpAlloc
	Pos     Pos
	Args    []Operand
	Type    Type
	Field   *Field
	Call    *Call
}

// A Type is a named type, a type parameter, or a pointer to one.
type Type struct {
	Name TypeName
	// Param is 1 more than the index of a type parameter, which has no Name.
	Param   uint8
	Pointer bool
}

// A Role is what a struct field means to Kubernetes.
type Role uint8

// The roles.
const (
	RoleNone Role = iota
	RoleStatus
	RoleGeneration         // metadata.generation
	RoleObservedGeneration // of a status
	RoleDeletion
	RoleFinalizers
	RolePause
	RoleConditions
	RoleConditionField // any field of a condition
)

// A Field is a struct field.
type Field struct {
	Name  string
	Owner TypeName
	Role  Role
	// Required is set for a pointer that the schema generated from its tag does not let be nil.
	Required bool
	// OmitsZero is set if its JSON tag leaves it out when it is zero.
	OmitsZero bool
	// Types holds, for a list of conditions, the constants that are declared for their type.
	Types []string
}

// Key names the field across packages.
func (f *Field) Key() FieldKey { return FieldKey(string(f.Owner) + "." + f.Name) }

// Element returns what stands for one element of the field, if that is a slice.
func (f *Field) Element(i int) *Field {
	return &Field{Name: f.Name + "[" + strconv.Itoa(i) + "]", Owner: f.Owner}
}

// A FieldKey is "import/path.Type.Field".
type FieldKey string

// A Call describes the callee of a call. The first argument is the receiver of a method, or the
// function value of a dynamic call.
type Call struct {
	Name   FuncName // empty for a dynamic call
	Method string   // set for a call through an interface
	// Signature is set for a call of a function value, or through an interface.
	Signature Signature
	// Siblings are a few of the other methods of that interface.
	Siblings []string
	Receiver bool
	Variadic bool
	// TypeArgs are those of a generic callee, or of its receiver. On is the type parameter that a method is called on.
	TypeArgs []Type
	On       Type
	Model    Model
	Results  []Sort
	Result   Type // of the first result
	// Harmless is set if the callee is known to leave status alone.
	Harmless bool
	// Remote is set if the callee may leave the process.
	Remote bool
	// Sealed has a bit for each argument whose parameter type gives no way to status.
	Sealed uint32
	// Untyped has a bit for each that is passed as an empty interface or as any object, unless the callee is named for filling it in.
	Untyped uint32
}

// A Signature is a hash of the types of a function's parameters and results, without any receiver.
type Signature uint32

// AnySignature is that of a function with type parameters among those, which may fit any call.
const AnySignature Signature = 0

// A Phi picks a value by the predecessor that control came from.
type Phi struct {
	Dst   Operand
	Edges []Operand
}

// A Block is a basic block. Blocks are ordered so that, back edges aside, each comes after its
// predecessors, and a loop's body before what follows the loop.
type Block struct {
	Phis     []Phi
	Instrs   []Instr
	Preds    []int32
	Succs    []int32
	Idom     int32
	LoopHead bool
	// LoopTest is set for a head that only decides whether the loop goes on.
	LoopTest bool
	// ChecksArgument is set if it ends by testing whether an argument, or a field of a struct of them, is missing.
	ChecksArgument bool
	// Body is set for the body of an if, else or case, as opposed to the code after one.
	Body bool
}

// Traits say what a function may do, itself or through its callees.
type Traits uint32

// The traits.
const (
	ReadsStatus Traits = 1 << iota // or generation, deletion, pause or finalizers
	EditsStatus
	EditsConditions
	WritesStatus
	ReadsAPI
	GetsObject // a read of the API that can be NotFound
	WritesAPI
	Remote
	Enqueues
	Cosmetic // logs, sends an event or counts
	// Forwards: it hands a value that could hold an object to code that is not known statically.
	Forwards
	ReadsGeneration
	SetsGeneration
	ReadsConditions
	ReplacesStatus // assigns a whole status
	Watches
	// The rest hold of the function alone.
	Retains    // it stores or returns a parameter that could hold an object
	Derefs     // it dereferences a condition that a call returned
	Leaks      // it Retains one, and sends such a value on a channel or puts it in a map or a slice of another's
	TakesError // it has a parameter of type error
	Mocks      // it records its call with a mocking library, so only tests run it
)

// A Proof says what a function, with its callees, is shown not to do.
type Proof uint8

// The proofs.
const (
	Unproven   Proof = iota
	StatusOnly       // it does nothing but edit and write the status of its arguments, log and send events
	ReadOnly         // likewise, and it edits no status
)

// Transitive is the traits that a caller inherits.
const Transitive = Retains - 1

// A Func is a function. Its registers are the parameters, then the free variables, then the rest.
type Func struct {
	Name      FuncName
	Short     string // as a user would name it: "Type.Method" or "Func", also for a closure inside
	Pos       Pos
	Params    int32 // with the receiver
	FreeVars  int32
	Registers int32
	Signature Signature
	// Objects gives the type of each parameter that points to an object. It is nil if none does.
	Objects []TypeName
	// ValueReceiver is set for a method that takes a copy of its receiver.
	ValueReceiver bool
	// Predicate is set if all that it returns is booleans, conditions or strings.
	Predicate bool
	// Infallible is set if the error that it returns is always nil.
	Infallible bool
	// Fallible is set if its last result is an error.
	Fallible bool
	// FailsOnFixed is set if the body was dropped, and nothing but that can fail in it.
	FailsOnFixed bool
	// LoopBody is set for the body of a range-over-func loop.
	LoopBody bool
	Traits   Traits
	Proof    Proof
	// Weight estimates the instructions that a call runs, callees included.
	Weight int32
	// Assigns has a bit for each free variable that the closure may assign.
	Assigns uint64
	// Yields lists the concrete values that it may return as an interface or a function.
	Yields []Target
	// Values lists the functions that it puts in slices, maps and variables.
	Values []FuncName
	// Aliasing is nil if it writes through no parameter, and nothing is known of its results.
	Aliasing *Aliasing
	// Makes is set for a constructor of a reconciler that leaves something to its caller.
	Makes  *Construction
	Taints FuncTaints
	Consts []Const
	Blocks []Block // nil if the body cannot matter

	pkg         *Package
	flow        flowCache
	definitions definitionCache
}

// Package returns the package that declares the function.
func (f *Func) Package() *Package { return f.pkg }

// Relevant is the traits that make a function one to enter, whatever it is given.
const Relevant = ReadsStatus | EditsStatus | EditsConditions | WritesStatus | ReadsAPI | WritesAPI

// Small reports whether the function is so short that entering it costs next to nothing. Such
// functions build results and errors, or turn one constant into another.
func (f *Func) Small() bool {
	size := 0
	for i := range f.Blocks {
		if f.Blocks[i].LoopHead {
			return false
		}
		size += len(f.Blocks[i].Instrs)
	}
	return size > 0 && (size <= 24 || f.Predicate && size <= 64)
}

// References yields the functions that f calls statically or uses as values, once for each use.
func (f *Func) References(yield func(FuncName) bool) {
	for _, c := range f.Consts {
		if c.Kind == ConstFunc && !yield(FuncName(c.Text)) {
			return
		}
	}
	for i := range f.Blocks {
		for _, in := range f.Blocks[i].Instrs {
			if c := in.Call; c != nil && c.Name != "" && c.Method == "" && c.Model.Effect == NoEffect && !c.Harmless && !yield(c.Name) {
				return
			}
		}
	}
}
