package apiserver

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
)

// A fakeDepot is the outside service, in memory. The test's goroutine serves its requests while it waits for a
// pass, so a story can act in the middle of one.
type fakeDepot struct {
	requests chan *http.Request
	replies  chan int

	// failing is the operation that fails, if any.
	failing depot.Operation
	// meanwhile runs before each reply.
	meanwhile func()

	slot      string // its size, if there is one
	sizes     []string
	published int
}

func newFakeDepot() *fakeDepot {
	return &fakeDepot{requests: make(chan *http.Request), replies: make(chan int), meanwhile: func() {}}
}

func (d *fakeDepot) client(ctx context.Context) *depot.Client {
	return &depot.Client{HTTP: &http.Client{Transport: transport(func(request *http.Request) (*http.Response, error) {
		send(ctx, d.requests, request)
		status, _ := receive(ctx, d.replies)
		return &http.Response{StatusCode: status, Body: http.NoBody}, nil
	})}}
}

func (d *fakeDepot) serve(request *http.Request) int {
	d.meanwhile()
	switch op := depot.Operation(request.URL.Path); {
	case op == d.failing:
		return http.StatusServiceUnavailable
	case d.slot == "" && (op == depot.Exists || op == depot.Resize):
		return http.StatusNotFound
	case op == depot.Provision, op == depot.Resize:
		d.slot = request.URL.Query().Get("size")
		d.sizes = append(d.sizes, d.slot)
	case op == depot.Publish:
		d.published++
	case op == depot.Release:
		d.slot = ""
	}
	return http.StatusOK
}

// duringNextCall has an action happen once, after the next call is made and before it returns.
func (d *fakeDepot) duringNextCall(action func()) {
	d.meanwhile = func() {
		d.meanwhile = func() {}
		action()
	}
}

func (d *fakeDepot) holds() string {
	if d.slot == "" {
		return "no slot"
	}
	return "a slot of size " + d.slot
}

func (d *fakeDepot) history() string { return "sizes " + strings.Join(d.sizes, ", ") }

func (d *fakeDepot) publications() string { return fmt.Sprint("publications: ", d.published) }

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) { return t(request) }
