package finalizer

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An operation is a function that calls something outside the cluster. Nothing in its type says whether it changes
// anything there, so its name must.
type operation struct {
	at   trace.Site // the call that leads to it
	name string
	// service is its package.
	service string
	// mute is set if it returns only an error, and is called from another package.
	mute bool
	// wraps is set if it is in its caller's package and has no graph, so that it may call any service.
	wraps bool
}

// The verbs that begin the names of operations.
var (
	makingVerbs = strings.Fields(`create provision put post add register ensure apply upsert insert attach allocate reserve install
		grant publish upload deploy launch bind associate claim acquire enroll subscribe import save store write reconcile sync`)
	unmakingVerbs = strings.Fields(`delete remove release destroy deprovision deregister unregister drop revoke detach uninstall clean
		cleanup teardown tear purge terminate unpublish unbind disassociate deallocate free unsubscribe finalize undeploy`)
	readingVerbs = strings.Fields(`get list describe read fetch find lookup look check validate verify probe ping exists is has wait
		query search load resolve new connect login authenticate auth init open close health test parse decode unmarshal observe watch
		refresh reset pull clone checkout detect discover head stat build render do emit record report log notify`)
)

func (o operation) is(verbs []string) bool {
	words := ir.Words(o.name)
	return len(words) > 0 && slices.Contains(verbs, words[0])
}

func (o operation) makes() bool {
	return o.is(makingVerbs) || o.mute && !o.is(readingVerbs) && !o.is(unmakingVerbs)
}

func (o operation) unmakes() bool {
	return o.is(unmakingVerbs) || o.mute && !o.is(readingVerbs) && !o.is(makingVerbs)
}

// undoes reports whether an operation of the cleanup may remove what another has made.
func (o operation) undoes(change operation) bool {
	if o.service == change.service {
		return o.unmakes()
	}
	return (o.wraps || change.wraps) && o.is(unmakingVerbs) && change.is(makingVerbs)
}

// operations returns those that a [trace.CallOut] is part of, is, or leads to. What a read is made of is no change.
func (p *paths) operations(e *trace.Event) []operation {
	var found []operation
	seen := map[*ir.Func]bool{}
	var visit func(at trace.Site, caller *ir.Func, call *ir.Call, fn *ir.Func, descend bool) bool
	visit = func(at trace.Site, caller *ir.Func, call *ir.Call, fn *ir.Func, descend bool) bool {
		name := string(call.Name)
		if fn != nil {
			name = string(fn.Name)
		}
		pkg := ir.PackageOf(name)
		o := operation{at: at, name: ir.TypeName(name).Short(), service: pkg}
		o.mute = slices.Equal(call.Results, []ir.Sort{ir.SortError}) && pkg != caller.Package().Path
		o.wraps = fn != nil && fn.Blocks == nil && pkg == caller.Package().Path
		if o.is(readingVerbs) && !o.isGetOrCreate() || connects(call) {
			return false
		}
		// What also calls the API server may make nothing but children, which the garbage collector removes.
		if name != "" && !strings.Contains(name, "$") && !model.Standard(pkg) && !model.Modelled(pkg) && (fn == nil || fn.Traits&ir.WritesAPI == 0) {
			found = append(found, o)
		}
		if fn == nil || !descend || seen[fn] {
			return true
		}
		seen[fn] = true
		for _, b := range fn.Blocks {
			for _, in := range b.Instrs {
				if in.Call == nil || in.Call.Model.Effect != ir.NoEffect || in.Op == ir.OpAssert {
					continue
				}
				if callee := p.pkg.Program.Func(in.Call.Name); callee != nil && callee.Traits&ir.Remote != 0 || callee == nil && mayCallOut(in.Call) {
					visit(at, fn, in.Call, callee, true)
				}
			}
		}
		return true
	}
	fn := e.What.(trace.CallOut).Func
	stack := slices.Collect(e.At.Stack)
	for i, at := range slices.Backward(stack) {
		callee := fn
		if i > 0 {
			callee = stack[i-1].Context.Func
		}
		// A function that was entered for its work on the primary is the reconciler's own, whatever it is called.
		if call := at.Instruction().Call; call != nil && (i == 0 || callee.Traits&ir.Relevant == 0) && !visit(at, at.Context.Func, call, callee, i == 0) {
			break
		}
	}
	return found
}

// mayCallOut reports whether a callee without a graph takes a context or is behind an interface, and can fail.
func mayCallOut(call *ir.Call) bool {
	return call.Remote || call.Method != "" && !call.Harmless && slices.Contains(call.Results, ir.SortError)
}

// isGetOrCreate reports whether a name goes on from reading to making.
func (o operation) isGetOrCreate() bool {
	words := ir.Words(o.name)
	return len(words) > 2 && (words[1] == "or" || words[1] == "and") && slices.Contains(makingVerbs, words[2])
}

// connects reports whether a call returns the means to call a service, which leaves nothing there:
//
//	api, err := r.CreateClient(ctx, w)
func connects(call *ir.Call) bool {
	words := ir.Words(call.Result.Name.Short())
	return len(words) > 0 && slices.Contains(connectionNouns, words[len(words)-1])
}

var connectionNouns = strings.Fields("client clients clientset conn connection session")
