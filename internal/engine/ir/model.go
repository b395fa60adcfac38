package ir

// An Arg is the position of an argument, from 0 and without the receiver.
type Arg int8

// Receiver stands for the receiver where an [Arg] is wanted.
const Receiver Arg = -1

// States is a set of the states that a condition can be in.
type States uint8

// The states of a condition.
const (
	Absent States = 1 << iota
	True
	False
	Unknown

	Present  = True | False | Unknown
	AnyState = Absent | Present
)

// Reasons is a set of the reasons for which an API call can fail.
type Reasons uint8

// The reasons.
const (
	NotFound Reasons = 1 << iota
	Conflict
	AlreadyExists
	OtherReason

	AnyReason = NotFound | Conflict | AlreadyExists | OtherReason
)

// A Model says what a library function does. Object and Operand locate the arguments that its
// effect speaks of.
type Model struct {
	Effect  Effect
	Object  Arg
	Operand Arg
	States  States
	Reasons Reasons
	// Text is a field, or a condition type that the function implies.
	Text string
	// Stamps is set if the library gives each condition the object's generation.
	Stamps bool
	// InPlace is set for a setter that edits a condition which is present in the array that holds it.
	InPlace bool
	// List is the kind of conditions that it works on, where a type may have a list of each kind.
	List ListKind
	// Rivals are conditions that marking this one removes, and that fail a test of it if they are True.
	Rivals [2]string
}

// A ListKind tells apart the two lists of a type that is moving from one type of condition to another.
type ListKind uint8

// The kinds of list.
const (
	AnyList       ListKind = iota
	StampedList            // its conditions have an ObservedGeneration of their own
	UnstampedList          // they have none
)

// An Effect is something that the engine knows how to do without seeing the body that does it.
type Effect uint8

// The effects. Each comment gives the meaning of Object, then of Operand.
const (
	NoEffect Effect = iota

	// Reads and writes of the API server.

	Get            // destination, key
	Fetch          // none, name: returns the object
	FetchIfExists  // none, key: returns the object, and whether there is one
	List           //
	Create         // object
	Update         // object: the reply is decoded into it
	UpdateCopy     // object: the reply is returned
	Delete         // object
	Apply          // configuration: of the main resource
	Scale          // name: of an object whose type is Text
	Write          // any other write
	PatchByName    // name, subresources: the patch is raw bytes
	SubResource    // none, name; or the one in Text
	SubUpdate      // object: through a subresource writer
	SubPatch       // object, patch
	UpdateStatus   // object: the reply is returned
	MergeFrom      // base
	CreateOrUpdate // object, mutate
	CreateOrPatch  // object, mutate
	NewPatcher     // object: takes a base for PatcherPatch
	PatcherPatch   // object, options
	OperatorUpdate // none, functions: applies them to an operator's status and stores it
	OperatorApply  // none, configuration: applies it as an operator's status
	Housekeeping   // object: adds or removes a finalizer with a plain write, unless that is done already
	EnsurePaused   // object: stores the condition in Text, and says whether it or its owner is paused
	WriteWrapped   // wrapper: writes the child that it holds, of the type in Text, and fetches it again

	// Conditions. The object is a list, a pointer to one, something that has one, or a managed set.

	SetCondition    // object, condition
	MarkCondition   // object, type: to States
	MarkConditionTo // object, type: to the status in the last argument, or to States if that is nil or false
	MatchCondition  // object, type: whether it already is what MarkConditionTo would make it
	MirrorCondition // object, type: from the Ready of the next argument, followed by the options
	RemoveCondition // object, type
	FindCondition   // object, type: returns nil or a pointer into the list
	CopyCondition   // object, type: returns nil or a pointer to a copy
	TestCondition   // object, type or types: whether each is in States
	TestConditionIs // object, type: whether it has the status in the next argument
	PeekCondition   // object, type: returns something else about it
	StateIs         // condition: whether it is in States, where nil is absent
	NewCondition    // none, type: returns one in States
	NewList         // conditions: returns a list of them
	Summarize       // object, type: followed by the options
	NewSummary      // object, type: returns what Summarize would set
	SummaryOption   // none, types: the inputs, or with States False those of negative polarity
	ResetConditions // object, initial list
	AllPresentTrue  // object
	MirrorWorst     // object, type: returns a condition as bad as the worst one
	NewSet          // none, dependents: the ready condition is Text
	Manage          // set, object; with States Unknown it initializes too
	InitializeSet   // managed set
	PreProcess      // object
	PostProcess     // object

	// Objects and values.

	MetaField    // object: the metadata field in Text
	SetMetaField // object, value: likewise
	ObjectKey    // object
	SplitKey     // key
	Finalizer    // object: tests or edits the finalizers
	Paused       // Text is "owner" if that takes another object, which can pause this one
	Deleted      // object: whether it is being deleted
	Constant     // returns something that stands for Text
	IsZero       // value
	DeepCopy     // value
	CopyInto     // source, destination
	Equality     // x, y: followed by any options
	IgnoreFields // struct, names: an option of Equality
	Identity     // value
	PointerTo    // value
	Deref        // pointer
	Ternary      // condition: then the two values
	NewApply     // none, name: returns an apply configuration
	ApplyField   // configuration, value: sets the field in Text
	Encode       // value: returns it in another form, as JSON say
	Template     // format, arguments: returns JSON text
	Diff         // old, new: returns the patch between two objects, or their encodings
	RawPatch     // data, type
	Content      // unstructured object: returns its map
	SetContent   // unstructured object, map
	FromContent  // destination, map or bytes
	GetNested    // map, path
	SetNested    // map, value: followed by the path
	Message      // returns a string that is not empty
	Overwrite    // destination: fills it in a way that is not followed
	Search       // list, predicate: Text is "index", "contains", "find", "delete" or "filter"
	Run          // none, function: calls it, and returns its error
	Poll         // none, function: calls it until it is done; with an Operand of 0 it is the last argument
	NewGroup     // returns an errgroup
	GroupGo      // group, function
	GroupWait    // group
	Seen         // set, key: whether an in-memory set has it
	Remember     // map, value
	WithValue    // value, key: returns a context that carries it
	ContextValue // context, key
	Reflect      // value: Text is "of", "new", "part", "value", "nil", "valid", "kind" or "edit"

	// Errors.

	NewError    // builds or wraps one
	JoinErrors  // nil if all of them are
	ErrorIs     // error: whether it has one of Reasons
	ErrorReason // error: returns its reason as a string
	ErrorMatch  // error: a test that nil fails
	IgnoreError // error: nil for Reasons
	FilterError // error, tests: nil if one of them holds
	Terminal    // error: is not retried
	Signal      // an error that is no failure; Text is "requeue" if it asks for another pass
	EventError  // none, event type: a Knative event

	// Things that only tell.

	Log
	LogError
	Event // none, event type
	NoReturn
	Enqueue // item
	Dequeue // returns an item

	// Watches.

	NewBuilder
	WatchPrimary // object, options
	WatchOther   // object, options
	NewSource    // object, handler: followed by predicates
	WatchKind    // source: followed, in older versions, by a handler and predicates
	WatchSource  // source: likewise, for a builder
	Predicates   // predicates
	AnyPredicate // predicates: one must hold
	NotPredicate // predicate
	EventFilter  // predicate
	Complete     // reconciler
	AddHandler   // handler
)

// Traits returns the traits of a function that has the effect.
func (e Effect) Traits() Traits {
	switch e {
	case Get, Fetch, FetchIfExists:
		return ReadsAPI | GetsObject
	case List:
		return ReadsAPI
	case Create, Update, UpdateCopy, Delete, Apply, Scale, Write, CreateOrUpdate, CreateOrPatch, Housekeeping, EnsurePaused, WriteWrapped:
		return WritesAPI
	case SubUpdate, SubPatch, UpdateStatus, PatcherPatch, OperatorUpdate, OperatorApply, PatchByName:
		return WritesAPI | WritesStatus
	case SetCondition, MarkCondition, MarkConditionTo, MirrorCondition, RemoveCondition, Summarize, ResetConditions, InitializeSet, PreProcess, PostProcess:
		return ReadsStatus | EditsStatus | EditsConditions
	case NewCondition, NewList, NewSet, NewSummary, SummaryOption, MirrorWorst:
		return ReadsStatus | EditsConditions
	case FindCondition, CopyCondition, TestCondition, TestConditionIs, MatchCondition, PeekCondition, StateIs, AllPresentTrue, Manage:
		return ReadsStatus | ReadsConditions
	case Finalizer, Paused, Deleted, NewPatcher, MergeFrom, Seen:
		return ReadsStatus

	case Log, LogError, Event:
		return Cosmetic
	case Enqueue:
		return Enqueues
	case NewBuilder, WatchPrimary, WatchOther, NewSource, WatchKind, WatchSource, Predicates, AnyPredicate, NotPredicate,
		EventFilter, Complete, AddHandler:
		return Watches
	}
	return 0
}
