// Package cdn is a client of the service that puts sites on the internet.
package cdn

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
)

// A Client calls the CDN's API. Its methods are idempotent.
type Client struct {
	BaseURL string
}

// Publish serves host with the given certificate.
func (c *Client) Publish(ctx context.Context, host string, certificate []byte) error {
	return c.send(ctx, http.MethodPut, host, certificate)
}

// Withdraw stops serving host.
func (c *Client) Withdraw(ctx context.Context, host string) error {
	return c.send(ctx, http.MethodDelete, host, nil)
}

func (c *Client) send(ctx context.Context, method, host string, body []byte) error {
	req, err := http.NewRequestWithContext(ctx, method, c.BaseURL+"/hosts/"+url.PathEscape(host), bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s: %s", method, req.URL, resp.Status)
	}
	return nil
}
