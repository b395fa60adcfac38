package execcheck

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/protocol"
)

var apiServer = flag.String("apiserver", "", "run against the server in this `file`, which integrations/apiserver writes")

func (r runner) onChosenServer() runner {
	if *apiServer == "" {
		return r
	}
	return append(r, *apiServer)
}

// onFake returns the runner without the argument that names a real server.
func (r runner) onFake() runner { return r[:1] }

// narrowed spares a real server the search of every start, which would take minutes. The fake client finds
// a start that bears each stale exit out, and the server then has to do so from those.
func (e experiment) narrowed(t *testing.T, programs []int, requests []protocol.Request) []protocol.Request {
	if *apiServer == "" {
		return requests
	}
	for i, reply := range e.runner.onFake().run(t, requests) {
		if starts, found := e.claims[programs[i]].witnessingStarts(reply); found {
			requests[i].Starts = starts
		}
	}
	return requests
}

func (c Claims) witnessingStarts(reply protocol.Reply) (starts []protocol.Start, found bool) {
	for _, x := range c.StaleExits() {
		i := slices.IndexFunc(reply.Runs, func(run protocol.Run) bool {
			return c.Witness(x, protocol.Reply{Runs: []protocol.Run{run}}) == Confirmed
		})
		if i < 0 {
			return nil, false
		}
		if !slices.Contains(starts, reply.Runs[i].Start) {
			starts = append(starts, reply.Runs[i].Start)
		}
	}
	return starts, true
}

// compareWithFake demands that each run against the fake client was also seen against the real server,
// since the large batches use only the fake one. A conflict is the known difference: the fake client
// moves the resource version even for a write that changes nothing, so it refuses more.
func (e experiment) compareWithFake(t *testing.T) {
	fake := e
	fake.runner = e.runner.onFake()
	var compared, fakeConflicts, realConflicts int
	var differing []example
	for i, reply := range fake.run(t, false) {
		seen := map[string]int{}
		for _, run := range e.replies[i].Runs {
			seen[fmt.Sprintf("%+v", run)]++
			realConflicts += count(run.Conflict)
		}
		var missing string
		for _, run := range reply.Runs {
			fakeConflicts += count(run.Conflict)
			text := fmt.Sprintf("%+v", run)
			if run.Conflict || seen[text] == 0 && e.replies[i].Truncated {
				continue
			}
			compared++
			if seen[text]--; seen[text] < 0 {
				missing = describeRun(run)
			}
		}
		if missing != "" {
			differing = append(differing, example{e.batch[i], missing})
		}
	}
	t.Logf("%d runs compared, which differ in %d programs; a conflict in %d runs against the fake client, and in %d against the server",
		compared, len(differing), fakeConflicts, realConflicts)
	reportShortest(t, "run that only the fake client gives", differing)
	if compared == 0 {
		t.Error("no run was compared")
	}
}
