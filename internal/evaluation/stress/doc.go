// Package stress tests the command on reconcilers whose shape is hard for a path explorer, and
// measures how its cost grows:
//
//	go test ./internal/evaluation/stress -run=NONE -bench=Tenfold -benchtime=5x
//
// The reconcilers are templates in testdata. Each has a correct form and one with a planted bug.
package stress
