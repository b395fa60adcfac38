package apiserver

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// status describes the primary as the server has it.
func (w *world) status() string { return w.describe(w.primary) }

// describe gives an object's generation and what is set in its status, as in
// "generation 2, observed 1, Ready=True for 1". The last number is the condition's own generation.
func (w *world) describe(kind client.Object) string {
	object := reflect.New(reflect.TypeOf(kind).Elem()).Interface().(client.Object)
	if !w.get(object) {
		return "gone"
	}
	if object.GetDeletionTimestamp() != nil {
		return "held in deletion by " + strings.Join(object.GetFinalizers(), " and ")
	}
	var stored struct {
		Status struct {
			ObservedGeneration int64              `json:"observedGeneration"`
			Conditions         []metav1.Condition `json:"conditions"`
			Phase              string             `json:"phase"`
			Endpoint           string             `json:"endpoint"`
		} `json:"status"`
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	must(w.t, err)
	must(w.t, runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &stored))

	parts := []string{labeled("generation ", object.GetGeneration()), labeled("observed ", stored.Status.ObservedGeneration)}
	for _, c := range stored.Status.Conditions {
		parts = append(parts, c.Type+"="+string(c.Status)+labeled(" for ", c.ObservedGeneration))
	}
	parts = append(parts, labeled("phase ", stored.Status.Phase), labeled("endpoint ", stored.Status.Endpoint))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// labeled is empty for a value that is not set.
func labeled[T comparable](label string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprint(label, value)
}

// pace is by the queue's clock, so it leaves out the time that the passes took.
func (w *world) pace() string { return fmt.Sprintf("%d passes in %v", w.passes, w.queue.elapsed()) }

// failures lists the kinds of error in the manager's log: the server's reason for a refusal, or else the text.
func (w *world) failures() string {
	var kinds []string
	for _, err := range w.log.all() {
		if reason := apierrors.ReasonForError(err); reason != metav1.StatusReasonUnknown {
			kinds = append(kinds, "refused as "+string(reason))
		} else {
			kinds = append(kinds, err.Error())
		}
	}
	if len(kinds) == 0 {
		return "no errors"
	}
	return strings.Join(slices.Compact(kinds), ", ")
}

// An errorLog is a logr.LogSink that keeps the errors, and nothing else.
type errorLog struct {
	mu     sync.Mutex
	errors []error
}

func (l *errorLog) all() []error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.errors
}

func (l *errorLog) Error(err error, _ string, _ ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.errors = append(l.errors, err)
	}
}

func (l *errorLog) Init(logr.RuntimeInfo)          {}
func (l *errorLog) Enabled(int) bool               { return false }
func (l *errorLog) Info(int, string, ...any)       {}
func (l *errorLog) WithValues(...any) logr.LogSink { return l }
func (l *errorLog) WithName(string) logr.LogSink   { return l }
