// Package cachewrite defines an Analyzer that reports edits to an informer's objects.
//
// Its cases, each with examples and limits, are in docs/rules/cachewrite.md, and
// "reconcilelint explain cachewrite" prints them.
package cachewrite
