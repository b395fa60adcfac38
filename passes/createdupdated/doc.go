// Package createdupdated defines an Analyzer that reports work of a Kubernetes controller that
// depends on created versus updated, and so is lost in a crash or a restart.
//
// Its cases, each with examples and limits, are in docs/rules/createdupdated.md, and
// "reconcilelint explain createdupdated" prints them.
package createdupdated
