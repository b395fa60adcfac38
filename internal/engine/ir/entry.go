package ir

// An EntryKind is the signature by which a function may be a reconciler.
type EntryKind uint8

// The kinds of entry.
const (
	RequestEntry   EntryKind = iota // controller-runtime, given a request
	ObjectEntry                     // controller-runtime, given the object
	KnativeEntry                    // ReconcileKind
	KeyEntry                        // a client-go sync function, or a worker that takes the key off its queue
	SyncEntry                       // a library-go SyncFunc
	SingletonEntry                  // operatorpkg, given nothing
	ManagedEntry                    // Crossplane's managed reconciler around a provider, as a graph without source
	ChangeEntry                     // wrangler's OnChange, given the key and the object
	RemoveEntry                     // wrangler's OnRemove, likewise
	StatusEntry                     // wrangler, given the object and its status, and returning the status to store
)

// An Entry is a function that may be a reconciler. Exploring it tells whether it is one.
type Entry struct {
	Func FuncName
	Kind EntryKind
	// Param is the position of the request, key or object, counting the receiver; -1 if none.
	Param int32
	// Object is the type of the primary, where the signature or a type argument gives it.
	Object   TypeName
	Receiver Type
	// Registered is set if the package hands the function to its framework.
	Registered bool
	// SkipsStatus is set for a Knative controller built with SkipStatusUpdates.
	SkipsStatus bool
	// ReportsErrors is set if the framework stores each error in a condition of its own, as library-go does for
	// a controller built with WithSyncDegradedOnError.
	ReportsErrors bool
	// Condition is the one in which wrangler stores the outcome of a status handler.
	Condition Condition
}

// A Condition names a condition type: by its text, or by the package-level variable that holds it.
type Condition struct {
	Text, Variable string
	// Unknown is set if it is neither.
	Unknown bool
}

// A Registration is a call that registers a controller whose reconciler is another module's.
type Registration struct {
	In  FuncName
	Pos Pos
	// Package is the one that has the reconciler.
	Package string
	// Connects is set if the reconciler is Crossplane's, and what the package has is its external client.
	Connects bool
	// HandsOver is set if the call only gives that package a manager, with which it may register any or none.
	HandsOver bool
}

// A Wrapper is the reconciler that Knative generates around ReconcileKind.
type Wrapper struct {
	Object TypeName
	// Processes is set if it calls PreProcessReconcile and PostProcessReconcile.
	Processes bool
	// Writes is set if it stores a changed status, as it does for any type that has one.
	Writes bool
}
