// Package watch defines an Analyzer that reports events that never arrive.
//
// Its cases, each with examples and limits, are in docs/rules/watch.md, and
// "reconcilelint explain watch" prints them.
package watch
