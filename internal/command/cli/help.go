package cli

import (
	"flag"
	"fmt"
	"strings"
)

func help() string {
	var b strings.Builder
	b.WriteString(`reconcilelint finds bugs in Kubernetes controllers: in their status, retries,
finalizers, watches and use of the cache.

Usage:
  reconcilelint [flags] [packages]           lint; ./... if none is named
  reconcilelint inspect [flags] [packages]   show each reconciler's exits, watches and finalizers
  reconcilelint explain [rule[/case]]        list the rules, or explain one
  go vet -vettool=$(which reconcilelint) [packages]

Flags:
`)
	new(options).flagSet().VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(&b, "  %-22s%s\n", "-"+f.Name+" "+value, usage)
	})
	b.WriteString(`
Exit codes: 0 clean, 1 could not analyze, 2 bad usage or settings, 3 findings.
`)
	return b.String()
}
