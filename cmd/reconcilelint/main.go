// Reconcilelint finds bugs in Kubernetes controllers: in their status, retries,
// finalizers, watches and use of the cache.
//
// Usage:
//
//	reconcilelint [flags] [packages]
//	reconcilelint inspect [flags] [packages]
//	reconcilelint explain [rule[/case]]
//	go vet -vettool=$(which reconcilelint) [packages]
//
// Run "reconcilelint -help" for the flags.
package main

import (
	"github.com/reconcilelint/reconcilelint/internal/command/cli"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
)

func main() { cli.Main(suite.New) }
