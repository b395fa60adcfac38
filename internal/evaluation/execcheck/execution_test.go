package execcheck

import (
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/generate"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/protocol"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
)

// An experiment is a compiled batch, with the engine's claims and the runs from stale starts.
type experiment struct {
	batch   []sample
	runner  runner
	claims  []Claims
	replies []protocol.Reply
}

func newExperiment(t *testing.T) experiment {
	m := scratch.New(t)
	e := experiment{batch: write(t, m, "plain", unchanged)}
	e.runner = compile(t, m, e.batch)
	e.replies = e.run(t, false)
	reconcilers, _ := m.Inspect(t, "./plain/...")
	byFile := map[string][]scratch.Reconciler{}
	for _, r := range reconcilers {
		byFile[r.Location.File] = append(byFile[r.Location.File], r)
	}
	for _, s := range e.batch {
		if found := byFile[s.file]; len(found) != 1 {
			t.Fatalf("%s: the engine finds %d reconcilers, want 1\n%s", s.file, len(found), listing(s.Main))
		}
		e.claims = append(e.claims, Claims{byFile[s.file][0], s.Main})
	}
	return e
}

func (e experiment) run(t *testing.T, forgetful bool) []protocol.Reply {
	var requests []protocol.Request
	for _, s := range e.batch {
		requests = append(requests, protocol.Request{Program: s.Number, Starts: staleStarts(s.Program), Forgetful: forgetful})
	}
	return e.runner.run(t, requests)
}

func (e experiment) judgeRuns() *tally {
	runs := newTally()
	for i, c := range e.claims {
		for _, run := range e.replies[i].Runs {
			runs.add(c.Judge(run), e.batch[i], func() string {
				exits := c.Candidates(run)
				if len(exits) == 0 {
					exits = c.Exits
				}
				return describeRun(run) + describeExits(exits...)
			})
		}
	}
	return runs
}

// judgeExits tries the other starts only where the stale ones leave a doubt, as they are twenty times as many.
func (e experiment) judgeExits(t *testing.T) *tally {
	var doubted []int
	var requests []protocol.Request
	for i, c := range e.claims {
		if slices.ContainsFunc(c.StaleExits(), func(x scratch.Exit) bool { return c.Witness(x, e.replies[i]) == Imagined }) {
			doubted = append(doubted, i)
			requests = append(requests, protocol.Request{Program: e.batch[i].Number, Starts: allStarts(e.batch[i].Program)})
		}
	}
	replies := slices.Clone(e.replies)
	for i, reply := range e.runner.run(t, e.narrowed(t, doubted, requests)) {
		replies[doubted[i]] = reply
	}
	exits := newTally()
	for i, c := range e.claims {
		for _, x := range c.StaleExits() {
			exits.add(c.Witness(x, replies[i]), e.batch[i], func() string { return describeExits(x) })
		}
	}
	return exits
}

// withExits returns the experiment with the first few programs, whose exits are falsified.
func (e experiment) withExits(falsify func(scratch.Exit) []scratch.Exit) experiment {
	n := min(len(e.batch), 20)
	e.batch, e.replies, e.claims = e.batch[:n], e.replies[:n], slices.Clone(e.claims[:n])
	for i, c := range e.claims {
		e.claims[i].Exits = nil
		for _, x := range c.Exits {
			e.claims[i].Exits = append(e.claims[i].Exits, falsify(x)...)
		}
	}
	return e
}

// tooQuiet keeps the check from passing because little was claimed, or little could be compared. Wide
// programs are written in what the engine often does not follow.
func tooQuiet(runs *tally) bool {
	return runs.narrow.unknown*20 > runs.narrow.total || runs.wide.unknown*2 > runs.wide.total ||
		(runs.counts[NotFetched]+runs.counts[WriteFailed])*2 >= runs.total
}

func TestAgainstExecution(t *testing.T) {
	e := newExperiment(t)

	t.Run("claims hold", func(t *testing.T) {
		runs, exits := e.judgeRuns(), e.judgeExits(t)
		var notUnderstood, withoutReady, truncated, stale, listed, silent int
		for i, c := range e.claims {
			notUnderstood += count(!c.Understood)
			withoutReady += count(!c.knowsReady())
			truncated += count(e.replies[i].Truncated)
			for _, x := range c.Exits {
				listed, silent = listed+1, silent+count(c.silent(x))
			}
			for _, run := range e.replies[i].Runs {
				stale += count(!run.Stored.Current || run.Stored.Ready == protocol.ReadyEarlier)
			}
		}
		t.Logf("%d programs: %d not fully understood, %d whose ready condition is not Ready, %d with more ways to fail than were tried",
			len(e.batch), notUnderstood, withoutReady, truncated)
		t.Logf("%d runs, of which %d left something stale:%s", runs.total, stale,
			runs.table(Confirmed, Unknown, NotFetched, WriteFailed, MissedStale, Excused, Refuted, Unlisted))
		if runs.wide.total > 0 {
			t.Logf("runs of the programs that use each idiom:%s", runs.idiomTable())
		}
		t.Logf("%d exits, of which the engine claims nothing or not all about %d", listed, silent)
		t.Logf("%d exits said to leave something stale:%s", exits.total, exits.table(Confirmed, Untried, Imagined))
		runs.reportFaults(t, MissedStale, Excused, Refuted, Unlisted)
		exits.reportFaults(t, Imagined)
		if tooQuiet(runs) {
			t.Error("too few runs were compared with a claim")
		}
		for _, idiom := range generate.Idioms {
			if runs.wide.total > 0 && len(e.batch) >= quick && runs.byIdiom[idiom].confirmed == 0 {
				t.Errorf("no run of a program with the idiom %q was compared with a claim", idiom)
			}
		}
	})

	if *apiServer != "" {
		t.Run("the fake client agrees", e.compareWithFake)
	}
	if len(e.batch) >= 20 { // fewer may lack what a control needs
		t.Run("the check can fail", e.controls)
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (e experiment) controls(t *testing.T) {
	changed := func(change func(*scratch.Exit)) experiment {
		return e.withExits(func(x scratch.Exit) []scratch.Exit {
			change(&x)
			return []scratch.Exit{x}
		})
	}
	honest := changed(func(*scratch.Exit) {})
	forgetful := honest
	forgetful.replies = honest.run(t, true)
	before := honest.judgeRuns()
	for _, control := range []struct {
		name string
		experiment
		want Verdict
	}{
		{"the server drops status writes", forgetful, MissedStale},
		{"every exit is said to set observedGeneration", changed(func(x *scratch.Exit) { x.Stored.Generation = trace.GenerationSet }), MissedStale},
		{"every exit is said to lower Ready", changed(func(x *scratch.Exit) { x.Stored.Ready = trace.ReadyLowered }), MissedStale},
		{"no exit is said to set observedGeneration", changed(func(x *scratch.Exit) { x.Stored.Generation = trace.GenerationOld }), Refuted},
		{"no exit is said to set Ready", changed(func(x *scratch.Exit) { x.Stored.Ready = trace.ReadyInherited }), Refuted},
		{"every exit is exempt", changed(func(x *scratch.Exit) { x.Exempt = trace.Housekeeping }), Excused},
		{"there are no exits", e.withExits(func(scratch.Exit) []scratch.Exit { return nil }), Unlisted},
	} {
		if control.judgeRuns().counts[control.want] <= before.counts[control.want] {
			t.Errorf("%s: want more runs with the verdict %q", control.name, control.want)
		}
	}

	hedged := e.withExits(func(x scratch.Exit) []scratch.Exit {
		hedge := x
		hedge.Stored = trace.Status{Generation: trace.GenerationOld, Ready: trace.ReadyInherited}
		return []scratch.Exit{x, hedge}
	})
	if hedged.judgeExits(t).counts[Imagined] <= honest.judgeExits(t).counts[Imagined] {
		t.Errorf("every exit is also said to be stale: want more exits with the verdict %q", Imagined)
	}
	if !tooQuiet(changed(func(x *scratch.Exit) { x.Unknown = true }).judgeRuns()) {
		t.Error("every exit is unknown: the check passes by silence")
	}
}
