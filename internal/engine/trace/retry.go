package trace

import "time"

// A RetryKind says what a pass does to have its object reconciled again. Watches and resyncs do not count.
type RetryKind string

// The kinds of retry.
const (
	// RetryUnknown is for a result, or an item put on a queue, that is not followed.
	RetryUnknown RetryKind = ""
	// NoRetry is certain: an empty result, a terminal error, or one of Knative's events.
	NoRetry RetryKind = "nothing"
	// Backoff is an error that is not terminal, or AddRateLimited.
	Backoff RetryKind = "backoff"
	// AfterDelay is RequeueAfter, AddAfter, EnqueueAfter or NewRequeueAfter.
	AfterDelay RetryKind = "delay"
	// AtOnce is Requeue: true, Add, Enqueue or NewRequeueImmediately. controller-runtime limits its rate.
	AtOnce RetryKind = "requeue"
)

// A Retry is how a pass is tried again, once callers and deferred calls have run.
type Retry struct {
	Kind RetryKind
	// Delay is set for [AfterDelay], if it is a constant. One that is not may be zero when the program runs.
	Delay time.Duration
}

// Asked reports whether the pass is known to ask for another. Its opposite is not [Retry.Never].
func (r Retry) Asked() bool { return r.Kind != RetryUnknown && r.Kind != NoRetry }

// Never reports whether the pass certainly asks for no other.
func (r Retry) Never() bool { return r.Kind == NoRetry }

// Events of retrying.
type (
	// Enqueue puts an item on a work queue. The retry is unknown unless the item is the primary, or its key.
	Enqueue struct {
		event
		Retry Retry
	}

	// End follows the last event of paths that leave a reconciler, also one without a primary. It is at the
	// reconciler's own return.
	End struct {
		event
		Retry Retry
		// Err is the error that the reconciler returns, if it certainly returns one.
		Err *Error
	}
)
