// Package stalechild defines an Analyzer that reports a Kubernetes reconciler that relies on another
// object's status too soon.
//
// Its cases, each with examples and limits, are in docs/rules/stalechild.md, and
// "reconcilelint explain stalechild" prints them.
package stalechild
