package channels

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/askbridge/askbridge/internal/i18n"
)

// WebURL parses an http or https address that has a host. It gives no error, which would quote what may be a secret.
func WebURL(address string) (_ *url.URL, ok bool) {
	u, err := url.Parse(address)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// ProxyFunc chooses a proxy: Spec.Proxy for every address, or else what the environment says.
func (s Spec) ProxyFunc() (func(*http.Request) (*url.URL, error), error) {
	if s.Proxy == "" {
		return environmentProxy(), nil
	}
	u, err := url.Parse(s.Proxy)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
		// The value may hold a password, so it is not quoted.
		return nil, errors.New("proxy must be a URL such as http://host:8080 or socks5://host:1080")
	}
	if u.Scheme == "socks5h" {
		// Go leaves names to the proxy under either scheme, and some dialers know only this one.
		u.Scheme = "socks5"
	}
	return http.ProxyURL(u), nil
}

// environmentProxy is http.ProxyFromEnvironment, with ALL_PROXY as the last resort.
func environmentProxy() func(*http.Request) (*url.URL, error) {
	all := strings.Replace(cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy")), "socks5h://", "socks5://", 1)
	config := httpproxy.FromEnvironment()
	config.HTTPProxy, config.HTTPSProxy = cmp.Or(config.HTTPProxy, all), cmp.Or(config.HTTPSProxy, all)
	proxy := config.ProxyFunc()
	return func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }
}

// HTTPClient returns a client that uses ProxyFunc and follows no redirect, which could
// carry a secret elsewhere. Each request's context sets its time-out. Its Transport
// is an *http.Transport of its own, for the caller to adjust.
func (s Spec) HTTPClient() (*http.Client, error) {
	proxy, err := s.ProxyFunc()
	if err != nil {
		return nil, err
	}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               proxy,
			DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSHandshakeTimeout: 10 * time.Second,
			IdleConnTimeout:     90 * time.Second,
			MaxIdleConnsPerHost: 8,
			ForceAttemptHTTP2:   true,
			// An HTTP/2 connection outlives a request that timed out on it. Without
			// pings, a dead one would be used again and again.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 20 * time.Second, PingTimeout: 10 * time.Second},
		},
	}, nil
}

// ErrTooLarge refuses a file or a reply that is over its limit.
var ErrTooLarge = errors.New("the file is too large")

// Response is a service's reply to [Send].
type Response struct {
	// Status is zero when no reply came.
	Status int
	Body   []byte
	// Pause is what a Retry-After header asks for, or zero.
	Pause time.Duration
}

// Send makes a request and reads at most limit bytes of the reply. A longer one gives
// ErrTooLarge, with its status and its start. An error may hold the URL, so scrub it.
func Send(ctx context.Context, client *http.Client, method, url string, header http.Header, body []byte, limit int) (Response, error) {
	return Stream(ctx, client, method, url, header, bytes.NewReader(body), int64(len(body)), limit)
}

// Stream is [Send] for a body that is read as it goes. Its size is -1 if that is not known.
func Stream(ctx context.Context, client *http.Client, method, url string, header http.Header, body io.Reader, size int64, limit int) (Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return Response{}, err
	}
	req.ContentLength = size
	maps.Copy(req.Header, header)
	resp, err := client.Do(req)
	if err != nil {
		return Response{}, err
	}
	defer resp.Body.Close()
	r := Response{Status: resp.StatusCode}
	r.Pause, _ = RetryAfter(resp.Header.Get("Retry-After"), time.Now())
	r.Body, err = ReadAtMost(resp.Body, limit)
	return r, err
}

// ReadAtMost is [io.ReadAll], but stops with ErrTooLarge after limit bytes.
func ReadAtMost(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return data[:limit], ErrTooLarge
	}
	return data, err
}

// TooLarge says why a person's file of over limit bytes is left out.
func TooLarge(l i18n.Language, limit int) string { return l.Say("left_out.too_large", limit>>20) }
