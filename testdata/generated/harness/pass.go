package harness

import (
	"context"
	"errors"
	"fmt"
	"log"
	"reflect"
	"regexp"
	"runtime"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"generated.example/generated/api"
	"generated.example/generated/protocol"
	"generated.example/generated/world"
)

// A pass is one call of Reconcile. It is the reconciler's client and its world.
type pass struct {
	client.Client
	// script says which option to take at each choice. Past its end all goes well.
	script []int
	// options is how many there were at each choice so far.
	options   []int
	forgetful bool
	errors    []error // one for each of record.Failures
	record    protocol.Run
}

var current *pass

// inReconcile also matches the body of a loop over an iterator, which is compiled as a function.
var inReconcile = regexp.MustCompile(`\.Reconcile(-range\d+)*$`)

// Returning is called just before each return statement of a traced reconciler.
func Returning() {
	frame := programFrames()[0]
	current.record.Returns = append(current.record.Returns, frame.Line)
	if inReconcile.MatchString(frame.Function) {
		current.record.Return = frame.Line
	}
}

// programFrames returns the callers that are generated code, innermost first.
func programFrames() []runtime.Frame {
	var callers [32]uintptr
	var found []runtime.Frame
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "generated.example/generated/traced/") {
			found = append(found, frame)
		}
	}
	return found
}

func (p *pass) run(build func(client.Client, world.World) reconcile.Reconciler, start protocol.Start) {
	current, p.Client, p.record.Start = p, newServer(start), start
	_, err := build(p, p).Reconcile(context.Background(), reconcile.Request{NamespacedName: key})
	for i, failure := range p.errors {
		p.record.Failures[i].Returned = errors.Is(err, failure)
	}
	p.record.Stored = stored(p.Client)
}

func (p *pass) choose(options int) int {
	i := len(p.options)
	p.options = append(p.options, options)
	if i < len(p.script) {
		return p.script[i]
	}
	return 0
}

func (p *pass) fail(err error) error {
	var failure protocol.Failure
	for _, frame := range programFrames() {
		failure.Stack = append(failure.Stack, frame.Line)
	}
	p.errors, p.record.Failures = append(p.errors, err), append(p.record.Failures, failure)
	return err
}

// attempt makes a call or fails it. The call itself can fail only for a stale resource version.
func (p *pass) attempt(call func() error) error {
	if p.choose(2) == 1 {
		return p.fail(errors.New("injected failure"))
	}
	err := call()
	if err == nil {
		return nil
	}
	p.conflict(err)
	return p.fail(err)
}

func (p *pass) conflict(err error) {
	if !apierrors.IsConflict(err) {
		log.Fatalf("%s: %v", programFrames()[0].File, err)
	}
	p.record.Conflict = true
}

func (p *pass) Do(context.Context, string) error { return p.attempt(func() error { return nil }) }

func (p *pass) Wants(string) bool { return p.choose(2) == 1 }

func (p *pass) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	part, isPart := obj.(*api.Part)
	if !isPart {
		err := p.attempt(func() error { return p.Client.Get(ctx, key, obj, opts...) })
		if err != nil {
			p.record.Failures[len(p.record.Failures)-1].Fetch = true
		}
		return err
	}
	switch p.choose(4) {
	case 0:
		part.Status.Ready = true
	case 1:
		part.Status.Ready = false
	case 2:
		return p.fail(apierrors.NewNotFound(version.WithResource("parts").GroupResource(), key.Name))
	default:
		return p.fail(fmt.Errorf("injected failure to get %s", key))
	}
	return nil
}

func (p *pass) Update(ctx context.Context, obj client.Object, opts ...client.UpdateOption) error {
	return p.attempt(func() error {
		// The fake client puts the stored status in obj even if it then refuses the write. A real one does not.
		sent := obj.DeepCopyObject()
		err := p.Client.Update(ctx, obj, opts...)
		if err != nil {
			reflect.ValueOf(obj).Elem().Set(reflect.ValueOf(sent).Elem())
		}
		return err
	})
}

func (p *pass) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	return p.attempt(func() error { return p.Client.Patch(ctx, obj, patch, opts...) })
}

func (p *pass) Status() client.SubResourceWriter { return statusWriter{p.Client.Status(), p} }

// A statusWriter injects no failures, since the engine claims nothing about what follows one.
type statusWriter struct {
	client.SubResourceWriter
	pass *pass
}

func (s statusWriter) Update(ctx context.Context, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	return s.write(func() error { return s.SubResourceWriter.Update(ctx, obj, opts...) })
}

func (s statusWriter) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	return s.write(func() error { return s.SubResourceWriter.Patch(ctx, obj, patch, opts...) })
}

func (s statusWriter) Apply(ctx context.Context, obj kruntime.ApplyConfiguration, opts ...client.SubResourceApplyOption) error {
	return s.write(func() error { return s.SubResourceWriter.Apply(ctx, obj, opts...) })
}

func (s statusWriter) write(call func() error) error {
	if s.pass.forgetful {
		return nil
	}
	err := call()
	if err != nil {
		s.pass.conflict(err)
		s.pass.record.WriteFailed = true
	}
	return err
}
