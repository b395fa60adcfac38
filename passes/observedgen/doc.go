// Package observedgen defines an Analyzer that reports exits of a Kubernetes reconciler that leave
// status.observedGeneration behind.
//
// Its cases, each with examples and limits, are in docs/rules/observedgen.md, and
// "reconcilelint explain observedgen" prints them.
package observedgen
