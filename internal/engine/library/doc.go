// Package library runs the library functions that have nothing to do with the API server or the primary: errors,
// callbacks, contexts, logs and small helpers. The table of effects in package kube says which runs for each model.
package library
