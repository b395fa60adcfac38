// Package depot is the client of an imaginary storage service, whose calls can fail.
package depot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// An Operation is the path of a request.
type Operation string

// The operations, each of which has a method of [Client].
const (
	Provision Operation = "provision"
	Resize    Operation = "resize"
	Publish   Operation = "publish"
	Release   Operation = "release"
	Exists    Operation = "exists"
)

var errNoSlot = errors.New("depot: no such slot")

// A Client talks to a depot with room for one slot. Its transport decides where that is.
type Client struct{ HTTP *http.Client }

// Provision makes the slot, or brings it to the given size.
func (c *Client) Provision(ctx context.Context, size int) error {
	return c.do(ctx, http.MethodPut, Provision, size)
}

// Resize changes the slot, which must exist.
func (c *Client) Resize(ctx context.Context, size int) error {
	return c.do(ctx, http.MethodPatch, Resize, size)
}

// Publish lists the slot in a catalog. It is safe to repeat.
func (c *Client) Publish(ctx context.Context) error { return c.do(ctx, http.MethodPut, Publish, 0) }

// Release gives the slot back, if there is one.
func (c *Client) Release(ctx context.Context) error { return c.do(ctx, http.MethodDelete, Release, 0) }

// Exists reports whether there is a slot.
func (c *Client) Exists(ctx context.Context) (bool, error) {
	err := c.do(ctx, http.MethodHead, Exists, 0)
	if errors.Is(err, errNoSlot) {
		return false, nil
	}
	return err == nil, err
}

// The URL has no host, so no transport can take it to the network.
func (c *Client) do(ctx context.Context, method string, op Operation, size int) error {
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("%s?size=%d", op, size), nil)
	if err != nil {
		return err
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusNotFound:
		return errNoSlot
	}
	return fmt.Errorf("depot: %s: %s", op, http.StatusText(response.StatusCode))
}
