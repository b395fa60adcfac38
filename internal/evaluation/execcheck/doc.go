// Package execcheck tests the engine against execution.
//
// It generates reconcilers, runs each against controller-runtime's fake client for every input and
// every way in which its steps can fail, and compares what was stored with what "reconcilelint
// inspect" says of the exit that the run took. A second test checks that refactoring a generated
// reconciler changes no finding.
//
//	go test ./internal/evaluation/execcheck -v -timeout=0 -run=AgainstExecution -programs=5000 -seed=1
//
// With -wide the programs also use the idioms that package generate lists, such as counters, maps and
// iterators. Runs about which the engine claims nothing are no disagreement, but are counted for each idiom,
// and too many of them fail the test.
//
// A failure prints the shortest programs of each kind. To see one again, add -first=NUMBER -programs=1,
// and -keep=DIR to be left with its module. The module integrations/apiserver runs the same check against
// a real API server.
package execcheck
