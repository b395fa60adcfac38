package execcheck

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/generate"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/protocol"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
)

// A Verdict is the outcome of comparing a run with the engine's claims, or a claim with the runs.
type Verdict string

// The verdicts that are no fault.
const (
	Confirmed   Verdict = "confirmed"
	Unknown     Verdict = "unknown to the engine"
	NotFetched  Verdict = "exempt, as the object could not be fetched"
	WriteFailed Verdict = "a status write met a conflict"
	Untried     Verdict = "not every path could be run"
)

// The faults.
const (
	// MissedStale is a run that leaves the generation old or Ready inherited where no exit says so.
	MissedStale Verdict = "stale status that the engine calls fine"
	// Excused is a stale run that returns a step's error, where the exit is exempt or no failure.
	Excused Verdict = "stale failure that the engine excuses"
	// Refuted is any other run that stores what no exit says.
	Refuted Verdict = "claim that the run refutes"
	// Unlisted is a run that leaves in a way for which there is no exit.
	Unlisted Verdict = "exit that the engine does not list"
	// Imagined is an exit with a stale status that no run from any start bears out.
	Imagined Verdict = "stale exit that no run takes"
)

// Faults lists the verdicts that fail the check.
var Faults = []Verdict{MissedStale, Excused, Refuted, Unlisted, Imagined}

// Claims is what the engine says of one program.
type Claims struct {
	scratch.Reconciler
	File generate.File
}

// Judge compares a run from a stale start with the exits that it may have taken.
func (c Claims) Judge(run protocol.Run) Verdict {
	if run.WriteFailed {
		return WriteFailed
	}
	if notFetched(run) {
		return NotFetched
	}
	exits := c.Candidates(run)
	matching := slices.DeleteFunc(slices.Clone(exits), func(e scratch.Exit) bool { return c.silent(e) || !c.admits(e, run) })
	old, inherited := !run.Stored.Current, run.Stored.Ready == protocol.ReadyEarlier
	some := func(test func(scratch.Exit) bool) bool { return slices.ContainsFunc(exits, test) }
	switch {
	case len(matching) > 0:
		if (old || inherited) && c.returnsFailedStep(run) && !slices.ContainsFunc(matching, reportable) {
			return Excused
		}
		return Confirmed
	case some(func(e scratch.Exit) bool { return e.Unknown || c.admits(e, run) }), len(exits) == 0 && !c.Understood:
		return Unknown
	case len(exits) == 0:
		return Unlisted
	case old && !some(saysOld), inherited && c.knowsReady() && !some(saysInherited):
		return MissedStale
	}
	return Refuted
}

// notFetched reports whether the run failed to get the object, at first or again. The rules exempt
// such a path, and the engine claims nothing about it.
func notFetched(run protocol.Run) bool {
	return slices.ContainsFunc(run.Failures, func(f protocol.Failure) bool { return f.Fetch })
}

func saysOld(e scratch.Exit) bool       { return e.Stored.Generation == trace.GenerationOld }
func saysInherited(e scratch.Exit) bool { return e.Stored.Ready == trace.ReadyInherited }
func reportable(e scratch.Exit) bool {
	return e.Class == trace.Failure && e.Exempt == trace.NotExempt
}

// returnsFailedStep reports whether the run is a failure beyond doubt. Passing on an untested error
// is not, since "return step()" at the end of a pass counts as done.
func (c Claims) returnsFailedStep(run protocol.Run) bool {
	return !slices.ContainsFunc(run.Returns, func(line int) bool { return c.has(line, generate.ReturnsUntested) }) &&
		slices.ContainsFunc(run.Failures, func(f protocol.Failure) bool { return f.Returned && c.has(f.Stack[0], generate.CallsWorld) })
}

// whileRecording reports whether a call failed in a deferred closure, or in a function that was called
// to handle an earlier failure.
func (c Claims) whileRecording(f protocol.Failure) bool {
	return c.has(f.Stack[0], generate.Deferred) ||
		slices.ContainsFunc(f.Stack[1:], func(line int) bool { return c.has(line, generate.Deferred|generate.Handling) })
}

func (c Claims) has(line int, role generate.Role) bool { return c.File.Lines[line].Role&role != 0 }

// knowsReady is false for a program that never gets to making Ready True.
func (c Claims) knowsReady() bool { return c.Ready == "Ready" }

func (c Claims) silent(e scratch.Exit) bool {
	return e.Unknown || e.Stored.Generation == trace.GenerationUnknown || c.knowsReady() && e.Stored.Ready == trace.ReadyUnknown
}

// Candidates returns the exits that a run may have taken. It goes by the path alone, never by what
// was stored.
func (c Claims) Candidates(run protocol.Run) []scratch.Exit {
	exits := slices.DeleteFunc(slices.Clone(c.Exits), func(e scratch.Exit) bool { return !c.onPath(e, run) })
	// A run that returns a step's error is held to what the engine says of a failure, if it says anything.
	if slices.ContainsFunc(exits, c.blamesStep) && c.returnsFailedStep(run) {
		return slices.DeleteFunc(exits, func(e scratch.Exit) bool { return !c.blamesStep(e) && !blamesCaller(e, run) && !c.silent(e) })
	}
	return exits
}

func (c Claims) blamesStep(e scratch.Exit) bool {
	return (e.Class == trace.Failure || e.Class == trace.Waiting) && c.has(e.Cause.Location.Line, generate.CallsWorld|generate.CallsServer)
}

// blamesCaller reports whether an exit is put down to the call of a helper in which the run's step failed.
func blamesCaller(e scratch.Exit, run protocol.Run) bool {
	return e.Class == trace.Failure && slices.ContainsFunc(run.Failures, func(f protocol.Failure) bool {
		return f.Returned && slices.Contains(f.Stack[1:], e.Cause.Location.Line)
	})
}

func (c Claims) onPath(e scratch.Exit, run protocol.Run) bool {
	if e.Exempt == trace.Housekeeping && e.Cause == (scratch.Note{}) {
		// This is a failure on the way to the write that records the outcome. The engine joins such paths
		// whatever else they did. The error may be one that the program makes itself.
		return e.Return.Line == run.Return && (slices.ContainsFunc(run.Failures, c.whileRecording) ||
			slices.ContainsFunc(run.Returns, func(line int) bool { return c.has(line, generate.Deferred) && c.has(line, generate.Handling) }))
	}
	return e.Return.Line == run.Return && e.Exempt != trace.NotFetched &&
		(!c.has(e.Location.Line, generate.Returns) || slices.Contains(run.Returns, e.Location.Line)) &&
		(!c.blamesStep(e) || slices.ContainsFunc(run.Failures, func(f protocol.Failure) bool { return f.Stack[0] == e.Cause.Location.Line }))
}

// admits reports whether what a run stored is what an exit says.
func (c Claims) admits(e scratch.Exit, run protocol.Run) bool {
	if e.Stored.Generation != trace.GenerationUnknown && saysOld(e) == run.Stored.Current {
		return false
	}
	before, after := run.Start.Status.Ready, run.Stored.Ready
	if !c.knowsReady() {
		return true
	}
	switch e.Stored.Ready {
	case trace.ReadyInherited:
		return after == before && before.IsTrue()
	case trace.ReadyNotTrue:
		return after == before && !before.IsTrue()
	case trace.ReadyRaised:
		return after == protocol.ReadyTrue
	case trace.ReadyLowered:
		return !after.IsTrue()
	case trace.ReadyComputed:
		return after != protocol.ReadyEarlier
	}
	return e.Stored.Ready == trace.ReadyUnknown
}

// StaleExits returns the exits that say that something stale is stored, from which findings come.
func (c Claims) StaleExits() []scratch.Exit {
	return slices.DeleteFunc(slices.Clone(c.Exits), func(e scratch.Exit) bool {
		return c.silent(e) || e.Exempt != trace.NotExempt || !saysOld(e) && (!c.knowsReady() || !saysInherited(e))
	})
}

// Witness looks for a run that bears an exit out.
func (c Claims) Witness(e scratch.Exit, reply protocol.Reply) Verdict {
	switch {
	case slices.ContainsFunc(reply.Runs, func(run protocol.Run) bool {
		return !run.WriteFailed && !notFetched(run) && c.onPath(e, run) && c.admits(e, run)
	}):
		return Confirmed
	case reply.Truncated || slices.ContainsFunc(reply.Runs, func(run protocol.Run) bool { return run.Conflict }):
		// The engine does not track resource versions, so it goes on where a run cannot.
		return Untried
	}
	return Imagined
}
