package clients

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
)

// proxy stands between a program and its server, and holds each request until the test says
// what becomes of it. A kill -9 can then fall at an exact point, however loaded the machine is.
type proxy struct {
	t        *testing.T
	home     *harness.Home
	server   *harness.Process
	url      string
	requests chan exchange
	// ended gets the program's outcome.
	ended chan error
}

// exchange is a request that is being held. Sending on done ends it, and false drops its connection.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	done    chan bool
}

func startProxy(t *testing.T, h *harness.Home) *proxy {
	p := &proxy{t: t, home: h, server: h.Serve(), requests: make(chan exchange, 1), ended: make(chan error, 1)}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e := exchange{w, r, make(chan bool, 1)}
		select {
		case p.requests <- e:
		case <-t.Context().Done():
		}
		select {
		case whole := <-e.done:
			if !whole {
				panic(http.ErrAbortHandler)
			}
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(front.Close)
	p.url = front.URL
	return p
}

// next returns the program's next request, which must start as given.
func (p *proxy) next(want string) (e exchange) {
	p.t.Helper()
	select {
	case e = <-p.requests:
		if got := e.request.Method + " " + e.request.URL.Path; !strings.HasPrefix(got, want) {
			p.t.Fatalf("got %s, want %s", got, want)
		}
	case err := <-p.ended:
		p.t.Fatalf("the program ended before %s: %v", want, err)
	case <-time.After(harness.Patience):
		p.t.Fatalf("there was no %s", want)
	}
	return e
}

// pass relays a request and its reply.
func (p *proxy) pass(e exchange) {
	p.t.Helper()
	_, err := e.Write(p.reply(e))
	harness.Must(p.t, err)
	e.done <- true
}

// cutReply lets the server do all that was asked. It is killed once n bytes of its reply have been relayed, and meanwhile runs.
func (p *proxy) cutReply(e exchange, n int, meanwhile func()) {
	p.t.Helper()
	if body := p.reply(e); n > 0 {
		_, err := e.Write(body[:n])
		harness.Must(p.t, err)
		harness.Must(p.t, http.NewResponseController(e.ResponseWriter).Flush())
	}
	meanwhile()
	p.crash(e)
}

// cutUpload kills the server once it has been sent half of the first file.
func (p *proxy) cutUpload(e exchange) {
	p.t.Helper()
	body, pipe := io.Pipe()
	defer pipe.Close()
	go p.sendInVain(p.t.Context(), e, body)
	_, err := io.CopyN(pipe, e.request.Body, 600_000)
	harness.Must(p.t, err)
	p.crash(e)
}

// cutWait kills the server once it has been sent a request that blocks.
func (p *proxy) cutWait(e exchange) {
	p.t.Helper()
	sent := make(chan struct{}, 1)
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { sent <- struct{}{} }}
	go p.sendInVain(httptrace.WithClientTrace(p.t.Context(), trace), e, nil)
	harness.Await(p.t, "the request", sent)
	p.crash(e)
}

func (p *proxy) crash(e exchange) {
	p.t.Helper()
	p.server.Kill()
	e.done <- false
	p.server = p.home.Serve()
}

// reply sends a request on, sets the head of its reply, and returns the body.
func (p *proxy) reply(e exchange) []byte {
	p.t.Helper()
	response, err := p.send(p.t.Context(), e, e.request.Body)
	harness.Must(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		p.t.Fatalf("the server replied %s %s, %v", response.Status, body, err)
	}
	maps.Copy(e.Header(), response.Header)
	e.WriteHeader(response.StatusCode)
	return body
}

// sendInVain is send for a request whose server is about to be killed.
func (p *proxy) sendInVain(ctx context.Context, e exchange, body io.Reader) {
	if response, err := p.send(ctx, e, body); err == nil {
		_ = response.Body.Close()
	}
}

func (p *proxy) send(ctx context.Context, e exchange, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, e.request.Method, p.home.URL+e.request.RequestURI, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", e.request.Header.Get("Content-Type"))
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
}
