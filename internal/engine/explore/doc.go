// Package explore interprets effect graphs, following every path through a reconciler.
//
// It is an abstract interpreter that inlines. A [state] stands for a group of paths; each function
// runs once per call site ([context]) on all the states that reach it. Where control flow meets,
// states that agree on what the rules ask about are joined (merge.go), which keeps their number
// small without inventing paths that matter.
//
// Values are symbolic: what the pass did not compute is named by where it came from ([node]), so
// "still the status that was fetched" is a value like any other. Values also carry [clue]s, which
// say what a branch on them means.
//
// Nothing is claimed about a path on which a status write fails, so such writes always succeed here.
package explore
