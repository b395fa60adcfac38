package trace

// A SignalKind is something that holds in one pass only, or only until a restart.
type SignalKind string

// The kinds of signal.
const (
	Wrote           SignalKind = "wrote"            // this pass made a write
	FirstGeneration SignalKind = "first-generation" // the generation is 1
	NeverObserved   SignalKind = "never-observed"   // the generation field is 0
	EventKind       SignalKind = "event-kind"       // a value that event handlers set
	Seen            SignalKind = "seen"             // an in-memory set of keys
)

// A Signal is a branch on a signal alone.
type Signal struct {
	Kind SignalKind
	At   Place
	// Origin is where the signal comes from. Its text names the write or the field.
	Origin Note
	// Work is what runs only on the signal's side, and Otherwise only on the other. Each text names
	// a call or a status field.
	Work, Otherwise Note
	// Cosmetic is set if the branch picks an event, a log line or a metric.
	Cosmetic bool
}

// A WatchFault is a way in which event handlers depend on which event came.
type WatchFault string

// The faults.
const (
	RejectsCreates WatchFault = "rejects-creates" // a predicate is false for every create event
	IgnoresCreates WatchFault = "ignores-creates" // a handler has no function for them
	SplitHandlers  WatchFault = "split-handlers"  // Add and Update make different API writes
)

// A Watch is a controller's watch that a restart would catch out.
type Watch struct {
	Fault WatchFault
	At    Place
	Kind  string // of the watched object, if known
	Path  []Note
}
