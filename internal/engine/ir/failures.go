package ir

// Failures is a set of things that can fail in a call.
type Failures uint8

// The failures.
const (
	FailsToRead    Failures = 1 << iota // from the API server
	FailsToDelete                       // an object
	FailsToWrite                        // to the API server in any other way
	FailsOutside                        // the process, or in code that is not resolved
	FailsToCompute                      // on what may differ from pass to pass, or makes an error
	FailsOnFixed                        // computes on constants or on the stored status, or looks up a type in the scheme
)
