// Package finalizer defines an Analyzer that reports deletion that hangs or leaks.
//
// Its cases, each with examples and limits, are in docs/rules/finalizer.md, and
// "reconcilelint explain finalizer" prints them.
package finalizer
