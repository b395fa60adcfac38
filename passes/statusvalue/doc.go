// Package statusvalue defines an Analyzer that reports status that misleads, is refused or never settles.
//
// Its cases, each with examples and limits, are in docs/rules/statusvalue.md, and
// "reconcilelint explain statusvalue" prints them.
package statusvalue
