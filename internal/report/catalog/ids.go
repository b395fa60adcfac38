// Package catalog lists the rules and their cases, with each one's level and documentation.
package catalog

import "strings"

// A Rule is the name of an analyzer, and the first half of an [ID].
type Rule string

// The rules. Directive is no analyzer of its own: it covers mistakes in ignore comments.
const (
	ObservedGen    Rule = "observedgen"
	EarlyExit      Rule = "earlyexit"
	CreatedUpdated Rule = "createdupdated"
	ConditionSet   Rule = "conditionset"
	StatusLost     Rule = "statuslost"
	StaleChild     Rule = "stalechild"
	Requeue        Rule = "requeue"
	Finalizer      Rule = "finalizer"
	Watch          Rule = "watch"
	StatusValue    Rule = "statusvalue"
	CacheWrite     Rule = "cachewrite"
	Directive      Rule = "directive"
)

// An ID names one case of a rule, as "rule/case". Users write these, so they never change.
type ID string

// The cases.
const (
	ObservedGenUnsaved      ID = "observedgen/unsaved"
	ObservedGenRetryBlocked ID = "observedgen/retry-blocked"
	ObservedGenWrongValue   ID = "observedgen/wrong-value"
	ObservedGenSuccessGate  ID = "observedgen/success-gate"
	ObservedGenStaleWrite   ID = "observedgen/stale-write"
	ObservedGenUnrecorded   ID = "observedgen/unrecorded"
	ObservedGenTerminal     ID = "observedgen/terminal"
	ObservedGenPartial      ID = "observedgen/partial"
	ObservedGenNeverSet     ID = "observedgen/never-set"
	ObservedGenCondition    ID = "observedgen/condition"

	EarlyExitUnsaved       ID = "earlyexit/unsaved"
	EarlyExitTransient     ID = "earlyexit/transient"
	EarlyExitNewGeneration ID = "earlyexit/new-generation"
	EarlyExitFailure       ID = "earlyexit/failure"
	EarlyExitWaiting       ID = "earlyexit/waiting"
	EarlyExitSkip          ID = "earlyexit/skip"

	CreatedUpdatedWriteResult     ID = "createdupdated/write-result"
	CreatedUpdatedAfterCreate     ID = "createdupdated/after-create"
	CreatedUpdatedFirstGeneration ID = "createdupdated/first-generation"
	CreatedUpdatedEventKind       ID = "createdupdated/event-kind"
	CreatedUpdatedDroppedCreate   ID = "createdupdated/dropped-create"
	CreatedUpdatedCosmetic        ID = "createdupdated/cosmetic"

	ConditionSetNilDeref      ID = "conditionset/nil-deref"
	ConditionSetNeverSet      ID = "conditionset/never-set"
	ConditionSetAbsentDiffers ID = "conditionset/absent-differs"
	ConditionSetNotInList     ID = "conditionset/not-in-list"

	StatusLostOverwritten   ID = "statuslost/overwritten"
	StatusLostLateBase      ID = "statuslost/late-base"
	StatusLostWrongEndpoint ID = "statuslost/wrong-endpoint"
	StatusLostOldVersion    ID = "statuslost/old-version"
	StatusLostUnsaved       ID = "statuslost/unsaved"

	StaleChildUnchecked     ID = "stalechild/unchecked"
	StaleChildAbsentIsReady ID = "stalechild/absent-is-ready"

	RequeueLostError    ID = "requeue/lost-error"
	RequeueDropped      ID = "requeue/dropped"
	RequeueStatusError  ID = "requeue/status-error"
	RequeueIgnoredDelay ID = "requeue/ignored-delay"
	RequeueNoUnit       ID = "requeue/no-unit"

	FinalizerAddDeleting  ID = "finalizer/add-deleting"
	FinalizerUnsaved      ID = "finalizer/unsaved"
	FinalizerEarlyRemoval ID = "finalizer/early-removal"
	FinalizerLateAdd      ID = "finalizer/late-add"
	FinalizerStuck        ID = "finalizer/stuck"
	FinalizerBlocked      ID = "finalizer/blocked"

	WatchOwnUpdate      ID = "watch/own-update"
	WatchNoGeneration   ID = "watch/no-generation"
	WatchStatusFiltered ID = "watch/status-filtered"
	WatchNotController  ID = "watch/not-controller"
	WatchUnwatched      ID = "watch/unwatched"

	StatusValueRejected     ID = "statusvalue/rejected"
	StatusValueNeverCleared ID = "statusvalue/never-cleared"
	StatusValueClock        ID = "statusvalue/clock"
	StatusValueOrder        ID = "statusvalue/order"

	CacheWriteLister ID = "cachewrite/lister"
	CacheWriteEvent  ID = "cachewrite/event"

	DirectiveNoReason ID = "directive/no-reason"
	DirectiveUnused   ID = "directive/unused"
)

// Rule returns the rule that the case belongs to.
func (id ID) Rule() Rule {
	rule, _, _ := strings.Cut(string(id), "/")
	return Rule(rule)
}

// A Level says how sure a case is to be a bug.
type Level string

// The levels.
const (
	Error   Level = "error"   // wrong under every project's convention
	Warning Level = "warning" // breaks the rule, though a few projects waive it on purpose
	Strict  Level = "strict"  // a warning that is off unless asked for
)

// A Case is an id with its level.
type Case struct {
	ID    ID
	Level Level
}

// Cases lists every case. Within a rule, an exit is reported under the first that matches.
var Cases = []Case{
	{ObservedGenUnsaved, Error},
	{ObservedGenRetryBlocked, Error},
	{ObservedGenWrongValue, Warning},
	{ObservedGenSuccessGate, Warning},
	{ObservedGenStaleWrite, Warning},
	{ObservedGenUnrecorded, Warning},
	{ObservedGenTerminal, Warning},
	{ObservedGenPartial, Warning},
	{ObservedGenNeverSet, Warning},
	{ObservedGenCondition, Warning},
	{EarlyExitUnsaved, Error},
	{EarlyExitTransient, Strict},
	{EarlyExitNewGeneration, Error},
	{EarlyExitFailure, Warning},
	{EarlyExitWaiting, Warning},
	{EarlyExitSkip, Strict},
	{CreatedUpdatedWriteResult, Warning},
	{CreatedUpdatedAfterCreate, Warning},
	{CreatedUpdatedFirstGeneration, Warning},
	{CreatedUpdatedEventKind, Warning},
	{CreatedUpdatedDroppedCreate, Error},
	{CreatedUpdatedCosmetic, Strict},
	{ConditionSetNilDeref, Error},
	{ConditionSetNeverSet, Warning},
	{ConditionSetAbsentDiffers, Warning},
	{ConditionSetNotInList, Warning},
	{StatusLostOverwritten, Error},
	{StatusLostLateBase, Error},
	{StatusLostWrongEndpoint, Error},
	{StatusLostOldVersion, Warning},
	{StatusLostUnsaved, Warning},
	{StaleChildUnchecked, Warning},
	{StaleChildAbsentIsReady, Warning},
	{RequeueLostError, Error},
	{RequeueDropped, Warning},
	{RequeueStatusError, Warning},
	{RequeueIgnoredDelay, Warning},
	{RequeueNoUnit, Error},
	{FinalizerAddDeleting, Error},
	{FinalizerUnsaved, Error},
	{FinalizerEarlyRemoval, Warning},
	{FinalizerLateAdd, Warning},
	{FinalizerStuck, Warning},
	{FinalizerBlocked, Strict},
	{WatchOwnUpdate, Error},
	{WatchNoGeneration, Warning},
	{WatchStatusFiltered, Warning},
	{WatchNotController, Warning},
	{WatchUnwatched, Warning},
	{StatusValueRejected, Error},
	{StatusValueNeverCleared, Warning},
	{StatusValueClock, Warning},
	{StatusValueOrder, Warning},
	{CacheWriteLister, Error},
	{CacheWriteEvent, Error},
	{DirectiveNoReason, Warning},
	{DirectiveUnused, Warning},
}

// Level returns the level of the case, or "" for an id that is not one.
func (id ID) Level() Level {
	for _, c := range Cases {
		if c.ID == id {
			return c.Level
		}
	}
	return ""
}
