package trace

// A LossKind is how an edit of status failed to reach the API server.
type LossKind string

// The kinds of loss.
const (
	Overwritten   LossKind = "overwritten"    // a re-fetch or a plain write replaced it before the status write
	LateBase      LossKind = "late-base"      // the patch's base already held it
	WrongEndpoint LossKind = "wrong-endpoint" // it was only sent with a plain write
	Unsaved       LossKind = "unsaved"        // no write followed
)

// A Loss is an edit that is not stored, other than a bump or a lowering of the top.
type Loss struct {
	Kind LossKind
	// Part is what was edited: "status.Phase", or "condition Ready".
	Part string
	Edit Place
	// By is the call that lost it, and its name; for [Unsaved], the return.
	By Note
}

// A Trust is a condition made True on the ground of another object's status.
type Trust struct {
	Read Place
	// Child is the kind of the other object, and Part what was read of it.
	Child, Part string
	Condition   string
	Raise       Place
	// Write is where the pass may have changed the child's spec, if it has a generation field that
	// nothing compares.
	Write Place
	// NotFalse is set if the child's top only had to be other than False.
	NotFalse bool
}
