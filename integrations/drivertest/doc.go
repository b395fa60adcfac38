// Package drivertest builds the real command, golangci-lint and gopls from this checkout, and tests
// that they and go vet agree on one operator. Go's test cache cannot see what the tests build, so
// run them with
//
//	go test -C integrations/drivertest -count=1 ./...
package drivertest
