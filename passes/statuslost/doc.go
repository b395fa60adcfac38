// Package statuslost defines an Analyzer that reports changes to a Kubernetes object's status that
// never reach the API server.
//
// Its cases, each with examples and limits, are in docs/rules/statuslost.md, and
// "reconcilelint explain statuslost" prints them.
package statuslost
