package model

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// ApplyConfiguration ends the name of each type that applyconfiguration-gen produces.
const ApplyConfiguration = "ApplyConfiguration"

// Namespace is the type of a namespace.
const Namespace ir.TypeName = "k8s.io/api/core/v1.Namespace"

// Condition is the type of the standard condition.
const Condition ir.TypeName = metaV1 + ".Condition"

// ReadyConditions are the condition types that say "ready" by convention, best first.
var ReadyConditions = []string{"Ready", "Available", "Programmed", "Healthy", "Active"}

// MarksAnEnd reports whether a condition type says that a run is over, as a Job's does, and not that it is ready.
func MarksAnEnd(conditionType string) bool {
	return conditionType == "Succeeded" || conditionType == "Complete" || conditionType == "Completed"
}

// negativeWords are those of condition types for which True is bad news, a transition or an end.
var negativeWords = strings.Fields(`
	no not fail failed failing failure failures error errors errored degraded degradation stalled invalid paused suspended
	evicted evicting eviction terminated terminating termination deleted deleting deletion drift drifted expired expiring
	pending progress progressing reconciling issuing scaling rolling upgrade upgraded upgrading updating remediated
	remediating remediation waiting finished complete completed incomplete succeeded denied rejected blocked missing
	conflict conflicts conflicted conflicting pressure fallback disrupted disruption consolidatable deprecated unavailable
	unhealthy unschedulable unreachable warning warnings preempted preemption requeued notready stopped`)

// NegativePolarity reports whether True is not the normal status of a condition, as with Degraded or
// NoMatchingInstance. Kubernetes' conventions allow either polarity. This goes by the name, in whole words:
// Installed has not stalled, and ErrorPagesReady is good news.
func NegativePolarity(conditionType string) bool {
	negative, ok := polarities.Load(conditionType)
	if !ok {
		words := ir.Words(conditionType)
		if len(words) > 0 && slices.ContainsFunc(ReadyConditions, func(name string) bool { return strings.EqualFold(name, words[len(words)-1]) }) {
			negative = slices.Contains(words, "not") || slices.Contains(words, "no")
		} else {
			negative = slices.ContainsFunc(words, func(w string) bool { return slices.Contains(negativeWords, w) })
		}
		polarities.Store(conditionType, negative)
	}
	return negative.(bool)
}

// polarities spares splitting a name again on each path.
var polarities sync.Map

// NamesState reports whether a condition type says how the object is, as Synced and ConfigValid do. The API
// conventions ask for an adjective or a past participle.
func NamesState(conditionType string) bool {
	return slices.ContainsFunc(ir.Words(conditionType), func(word string) bool {
		return slices.ContainsFunc([]string{"ed", "ing", "able", "ready", "healthy", "active", "valid", "success", "successful"}, func(end string) bool { return strings.HasSuffix(word, end) })
	})
}

// OnlyAsks reports whether a method is named as one that changes nothing: GetClient or IsDrifted, but not GetOrCreate.
func OnlyAsks(method string) bool {
	words := ir.Words(method)
	asks := []string{"get", "is", "has", "can", "should", "needs", "list", "find", "lookup"}
	return len(words) > 0 && slices.Contains(asks, words[0]) && !slices.Contains(words, "or") && !slices.Contains(words, "and")
}

// NamesBacklog reports whether a field that is given the generation says that work is outstanding, and not that it
// has been seen to: NeedsRestart, PendingGeneration.
func NamesBacklog(field string) bool {
	return NegativePolarity(field) || slices.ContainsFunc(ir.Words(field), func(word string) bool {
		return slices.Contains([]string{"needs", "has", "pending", "waiting", "failed", "target", "desired"}, word)
	})
}

// NamesActivity reports whether a condition type says that something is going on, which will end: Resyncing.
func NamesActivity(conditionType string) bool {
	lasting := []string{"running", "serving", "working", "listening"}
	words := ir.Words(conditionType)
	return len(words) > 0 && strings.HasSuffix(words[len(words)-1], "ing") && !slices.Contains(lasting, words[len(words)-1])
}

// SameProject reports whether two packages are in a module, which may be "", or else seem to be in one repository.
// It goes by the paths alone, so that every driver gives the same answer: that starts with a host and a name, and
// on the big forges with an owner between them.
func SameProject(a, b, module string) bool {
	root := func(path string) string {
		parts := strings.Split(Canonical(path), "/")
		n := 2
		if strings.HasPrefix(parts[0], "git") || parts[0] == "bitbucket.org" {
			n = 3
		}
		return strings.Join(parts[:min(n, len(parts))], "/")
	}
	within := func(path string) bool { return module != "" && strings.HasPrefix(path+"/", module+"/") }
	return root(a) == root(b) || within(a) && within(b)
}

// EditsFinalizers reports whether a function is named for nothing but adding or removing finalizers.
func EditsFinalizers(name string) bool {
	words := ir.Words(name)
	return len(words) == 2 && slices.Contains([]string{"add", "ensure", "remove"}, words[0]) && strings.TrimSuffix(words[1], "s") == "finalizer"
}

// MakesError reports whether a function is a constructor in one of the many libraries that stand in for package
// errors. Their bodies are not read, so this goes by name: kverrors.New, xerrors.Errorf.
func MakesError(function ir.FuncName) bool {
	name := ir.TypeName(function).Short()
	pkg := path.Base(Unversioned(ir.PackageOf(string(function))))
	return (strings.HasSuffix(pkg, "errors") || strings.HasSuffix(pkg, "errs")) && (name == "New" || name == "Newf" || name == "Errorf")
}

// NamesIdentifier reports whether a field's name says that it identifies something: VolumeID, RoleName.
func NamesIdentifier(field string) bool {
	return slices.ContainsFunc([]string{"ID", "Id", "ARN", "Arn", "Name"}, func(end string) bool { return strings.HasSuffix(field, end) })
}
