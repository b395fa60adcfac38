// Package protocol holds the JSON messages between the check and the binary that runs reconcilers.
// That binary is built in another module, which gets a copy of this file.
package protocol

// A Request asks for every run of one program from each of some starts.
type Request struct {
	Program int
	Starts  []Start
	// Forgetful makes the server drop status writes, to show that the check notices.
	Forgetful bool
}

// An APIServer says how to reach a real server that a test has started. It has no host, because the
// harness deletes objects and so talks to 127.0.0.1 alone.
type APIServer struct {
	Port          int
	CA, Cert, Key []byte // in PEM
}

// A Reply answers one request.
type Reply struct {
	Runs      []Run
	Truncated bool // there are more ways to fail than were tried
}

// A Start is the object that a pass finds.
type Start struct {
	Fast, Large bool
	Size        int
	Image       string
	Status      Status
	// UpToDate says that the rest of the status already has the values that programs give it.
	UpToDate bool
	// Provisioned is the state of that condition, or empty if it is absent.
	Provisioned Ready
	// Applied says that the status was stored by server-side apply, under the programs' field manager.
	Applied bool
}

// A Status is the part of a stored status that the engine makes claims about.
type Status struct {
	Current bool // observedGeneration equals the generation
	Ready   Ready
}

// Ready is the state of the Ready condition.
type Ready string

// The states of the Ready condition.
const (
	ReadyEarlier Ready = "True, from an earlier pass" // with a reason that no program gives
	ReadyTrue    Ready = "True"
	ReadyFalse   Ready = "False"
	ReadyUnknown Ready = "Unknown"
	ReadyAbsent  Ready = "absent"
)

// IsTrue reports whether a client would take the object for ready.
func (r Ready) IsTrue() bool { return r == ReadyEarlier || r == ReadyTrue }

// A Run is what happened in one call of Reconcile. Lines are those of the program's file.
type Run struct {
	Start    Start
	Failures []Failure
	Returns  []int // the line of each return statement that ran
	Return   int   // the line of the reconciler's own
	Stored   Status
	// Conflict says that the server refused a stale resource version, and WriteFailed that it
	// did so in a status write.
	Conflict, WriteFailed bool
}

// A Failure is a call that failed.
type Failure struct {
	Stack    []int // the line of the call, then those of its callers
	Fetch    bool  // it was a Get of the object reconciled
	Returned bool  // Reconcile's error wraps this one
}
