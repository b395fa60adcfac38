package trace

// Conditions is what a reconciler does with the conditions of its primary.
type Conditions struct {
	// Owned is set if it writes the top or initializes the conditions.
	Owned bool
	// Open is set if it may write conditions whose types are not known.
	Open bool
	// Written lists the types that it writes, and Initial those that it initializes.
	Written, Initial []string

	Reads []Read
	// Stamped is a place that writes a condition with its own ObservedGeneration, if there is one.
	Stamped   Place
	Unstamped []Literal
	Splits    []Split
	Summaries []Summary
}

// A Read is a lookup or a comparison of a condition.
type Read struct {
	At        Place
	Condition string
	// Provided is set if a set lists the condition, the settings call it external, or something in the
	// package or its imports may write it.
	Provided bool
}

// A Literal is a condition that is written without an ObservedGeneration, although it has the field.
type Literal struct {
	At        Place
	Condition string
}

// A Split is a branch that goes one way if a condition is absent, and another if it is Unknown.
type Split struct {
	Read, Branch Place
	Condition    string
	// Unknown is a place that sets the condition to Unknown, if there is one.
	Unknown Place
	// Initializes is set if the branch writes the condition, and Cosmetic if it only tells.
	Initializes, Cosmetic bool
}

// A Summary raises the top because all conditions that are present are True, while some are not there.
type Summary struct {
	At Place
	// Missing is a condition that a later step would have set. It is empty if the list was not
	// initialized at all.
	Missing string
	Path    []Note
}

// A Dereference uses a condition that its lookup may not have found.
type Dereference struct {
	At, Lookup Place
	Condition  string // empty if its type is not a constant
}
