// Package earlyexit defines an Analyzer that reports early exits of a Kubernetes reconciler that
// leave a stale Ready=True.
//
// Its cases, each with examples and limits, are in docs/rules/earlyexit.md, and
// "reconcilelint explain earlyexit" prints them.
package earlyexit
