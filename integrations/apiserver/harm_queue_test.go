package apiserver

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A steppedQueue is a controller's work queue that hands out a request only when the test says so, and whose
// clock moves only by jumping to the next one. What is added, and with what delay or backoff, is still up to
// controller-runtime. Like its own queue, this keeps one entry for each request, at the earliest time asked for.
type steppedQueue struct {
	workqueue.TypedRateLimiter[reconcile.Request]
	ctx context.Context
	// The worker sends on idle once it has started, and after each pass with its requeue. It then waits on next.
	idle chan struct{}
	next chan reconcile.Request

	mu  sync.Mutex
	now time.Duration
	due map[reconcile.Request]time.Duration
}

func newSteppedQueue(ctx context.Context) *steppedQueue {
	return &steppedQueue{ctx: ctx, idle: make(chan struct{}), next: make(chan reconcile.Request), due: map[reconcile.Request]time.Duration{}}
}

// with is for controller.Options.NewQueue.
func (q *steppedQueue) with(_ string, backoff workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	q.TypedRateLimiter = backoff
	return q
}

// pop removes the earliest request, and moves the clock to its time.
func (q *steppedQueue) pop() (first reconcile.Request, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for request, at := range q.due {
		if !ok || at < q.due[first] {
			first, ok = request, true
		}
	}
	q.now = max(q.now, q.due[first])
	delete(q.due, first)
	return first, ok
}

func (q *steppedQueue) elapsed() time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.now
}

func (q *steppedQueue) Add(request reconcile.Request) { q.AddAfter(request, 0) }

func (q *steppedQueue) AddRateLimited(request reconcile.Request) {
	q.AddAfter(request, q.When(request))
}

func (q *steppedQueue) AddAfter(request reconcile.Request, delay time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if at, ok := q.due[request]; !ok || q.now+delay < at {
		q.due[request] = q.now + delay
	}
}

// Len also counts the requests that are due later.
func (q *steppedQueue) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.due)
}

func (q *steppedQueue) Get() (_ reconcile.Request, shutdown bool) {
	if !send(q.ctx, q.idle, struct{}{}) {
		return reconcile.Request{}, true
	}
	request, ok := receive(q.ctx, q.next)
	return request, !ok
}

// Done has nothing to release, because there is one worker.
func (q *steppedQueue) Done(reconcile.Request) {}

// The queue shuts down with its context, which is the manager's.
func (q *steppedQueue) ShutDown()          {}
func (q *steppedQueue) ShutDownWithDrain() {}
func (q *steppedQueue) ShuttingDown() bool { return q.ctx.Err() != nil }

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value = <-from:
		return value, true
	case <-ctx.Done():
		return value, false
	}
}
