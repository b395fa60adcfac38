module github.com/reconcilelint/reconcilelint/integrations/drivertest

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/sourcegraph/jsonrpc2 v0.2.5
)
