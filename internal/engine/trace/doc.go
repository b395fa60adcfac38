// Package trace holds what the engine recorded of a package, and the queries over it. It is all of the
// engine that a rule sees.
//
// A [Reconciler] has a [Trace] of [Event]s and a list of [Exit]s. A rule ranges over the events of one
// kind with [All], or follows them in order along the paths to each exit with [Fold].
//
// Rules run concurrently on one result, so they must not change it. The methods that do are marked as
// the engine's.
package trace
