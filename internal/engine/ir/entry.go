package ir

// An EntryKind is the signature by which a function may be a reconciler.
type EntryKind uint8

// The kinds of entry.
const (
	RequestEntry   EntryKind = iota // controller-runtime, given a request
	ObjectEntry                     // controller-runtime, given the object
	KnativeEntry                    // ReconcileKind
	KeyEntry                        // a client-go sync function
	SyncEntry                       // a library-go SyncFunc
	SingletonEntry                  // operatorpkg, given nothing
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
	// ReportsErrors is set for a library-go controller built with WithSyncDegradedOnError.
	ReportsErrors bool
}

// A Registration is a call that registers a controller whose reconciler is another module's.
type Registration struct {
	In  FuncName
	Pos Pos
	// Package is the one that has the reconciler.
	Package string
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
