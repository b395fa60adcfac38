// Package harness runs reconcilers against controller-runtime's fake client, once for every way in
// which their steps can fail. It reads requests from standard input and writes a reply to each.
package harness

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"generated.example/generated/protocol"
	"generated.example/generated/world"
)

// maxRuns bounds the runs for one start, which double with each failure that a reconciler survives.
const maxRuns = 256

var programs = map[int]func(client.Client, world.World) reconcile.Reconciler{}

// Register makes a reconciler available under a number.
func Register(program int, build func(client.Client, world.World) reconcile.Reconciler) {
	programs[program] = build
}

// Main serves requests until the input ends. An argument names the file of a real server to use instead.
func Main() {
	if len(os.Args) > 1 {
		realServer = connect(os.Args[1])
	}
	out := bufio.NewWriter(os.Stdout)
	decoder, encoder := json.NewDecoder(os.Stdin), json.NewEncoder(out)
	for {
		var request protocol.Request
		if err := decoder.Decode(&request); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		if err := encoder.Encode(serve(request)); err != nil {
			log.Fatal(err)
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

// serve walks the tree of choices breadth first, so that single failures come before the bound does.
func serve(request protocol.Request) protocol.Reply {
	var reply protocol.Reply
	for _, start := range request.Starts {
		queue := [][]int{nil}
		for runs := 0; len(queue) > 0 && runs < maxRuns; runs++ {
			p := runWithinSecond(request, start, queue[0])
			reply.Runs = append(reply.Runs, p.record)
			queue = queue[1:]
			for i := len(p.script); i < len(p.options); i++ {
				for option := 1; option < p.options[i]; option++ {
					queue = append(queue, slices.Concat(p.script, make([]int, i-len(p.script)), []int{option}))
				}
			}
		}
		reply.Truncated = reply.Truncated || len(queue) > 0
	}
	return reply
}

// runWithinSecond repeats a run during which the second changed. A transition time is sent in whole
// seconds, so whether a merge patch carries a condition that was flipped twice depends on the clock.
func runWithinSecond(request protocol.Request, start protocol.Start, script []int) *pass {
	for {
		p, second := &pass{script: script, forgetful: request.Forgetful}, time.Now().Unix()
		p.run(programs[request.Program], start)
		if time.Now().Unix() == second {
			return p
		}
	}
}
