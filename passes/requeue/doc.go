// Package requeue defines an Analyzer that reports a Kubernetes reconciler that asks for another pass
// in a way that has no effect.
//
// Its cases, each with examples and limits, are in docs/rules/requeue.md, and
// "reconcilelint explain requeue" prints them.
package requeue
