// Package conditionset defines an Analyzer that reports Kubernetes status conditions that are read
// but never initialized.
//
// Its cases, each with examples and limits, are in docs/rules/conditionset.md, and
// "reconcilelint explain conditionset" prints them.
package conditionset
