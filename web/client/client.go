// Package client is the Go client of askbridge's REST API. It is the only package
// of this module that is offered as an API, and it needs only the standard library.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// ErrUnreachable marks a request that got no reply from askbridge. It may or may not have taken effect.
var ErrUnreachable = errors.New("cannot reach askbridge")

// Client talks to one server. A refusal is returned as an [*Error].
type Client struct {
	// URL is the server's address, such as "http://127.0.0.1:3737".
	URL string
	// Key is needed when the server has an api_key.
	Key string
	// Via names this program to the people who see what it answered or canceled. The default is "api".
	Via string
	// HTTP, when set, must have no time-out shorter than the calls that block.
	HTTP *http.Client
	// ConnectTimeout is how long Ask, Notify and Tell look for the server before anything is stored. The default is 10 seconds.
	ConnectTimeout time.Duration
}

// Do calls any route, with in as its JSON body and out for its reply. Both may be nil.
func (c *Client) Do(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(in); err != nil {
			return err
		}
	}
	response, err := c.open(ctx, method, path, &body, http.Header{"Content-Type": {"application/json"}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if out == nil {
		out = &struct{}{}
	}
	return c.decode(ctx, response, out)
}

// open is request, but it returns a refusal as an error.
func (c *Client) open(ctx context.Context, method, path string, body io.Reader, header http.Header) (*http.Response, error) {
	response, err := c.request(ctx, method, path, body, header)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, c.refusal(response)
	}
	return response, err
}

// request adds who is calling to header, and returns the reply whatever its status.
func (c *Client) request(ctx context.Context, method, path string, body io.Reader, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+path, body)
	if err != nil {
		return nil, errors.New("the server's address is not a valid URL")
	}
	request.Header = header
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	if c.Via != "" {
		request.Header.Set("Askbridge-Via", c.Via)
	}
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return nil, c.unreachable(ctx, cmp.Or(errors.Unwrap(err), err))
	}
	return response, nil
}

func (c *Client) decode(ctx context.Context, response *http.Response, out any) error {
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	if json.Unmarshal(data, out) != nil {
		return fmt.Errorf("the reply from %s is not askbridge's JSON; check the address", c.host())
	}
	return nil
}

func (c *Client) refusal(response *http.Response) error {
	refusal := &Error{HTTPStatus: response.StatusCode}
	if json.NewDecoder(response.Body).Decode(refusal) == nil && refusal.Code != "" {
		return refusal
	}
	if response.StatusCode >= http.StatusBadGateway {
		// A proxy in front of askbridge has answered for it.
		return fmt.Errorf("%w at %s: HTTP %d", ErrUnreachable, c.host(), response.StatusCode)
	}
	return &Error{HTTPStatus: response.StatusCode, Code: fmt.Sprintf("HTTP %d from %s", response.StatusCode, c.host())}
}

func (c *Client) unreachable(ctx context.Context, cause error) error {
	return cmp.Or(ctx.Err(), fmt.Errorf("%w at %s: %w", ErrUnreachable, c.host(), cause))
}

// host is the part of the address that is safe to show.
func (c *Client) host() string {
	if u, err := url.Parse(c.URL); err == nil {
		return u.Host
	}
	return "its address"
}
