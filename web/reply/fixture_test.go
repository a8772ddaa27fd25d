package reply

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
	"github.com/askbridge/askbridge/images"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/web/guard"
)

// fixture is the reply link behind a guard that has a key, on a real service.
type fixture struct {
	*nodetest.Node
	t       *testing.T
	store   *failingStore
	handler http.Handler
	// front, when set, takes the browser's requests in place of handler.
	front atomic.Pointer[http.HandlerFunc]
	url   string
}

// failingStore is a real store that can be made to fail.
type failingStore struct {
	bridge.Store
	readsFail, writesFail atomic.Bool
}

func outage() error { return fmt.Errorf("%w: dial the-store-address", bridge.ErrUnavailable) }

func (s *failingStore) Get(ctx context.Context, ids ...string) ([]bridge.Wait, error) {
	if s.readsFail.Load() {
		return nil, outage()
	}
	return s.Store.Get(ctx, ids...)
}

func (s *failingStore) Put(ctx context.Context, c bridge.Change) error {
	if s.writesFail.Load() {
		return outage()
	}
	return s.Store.Put(ctx, c)
}

func start(t *testing.T) *fixture {
	embedded, err := bolt.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, embedded.Close()) })
	f := &fixture{t: t, store: &failingStore{Store: embedded}}
	f.Node = nodetest.New(f.store, node.Options{Policy: bridge.Policy{Timeout: time.Hour}, PrepareImage: images.Prepare})
	rules := guard.Rules{Loopback: true, Keys: []guard.Key{{Credential: "operator", Secret: "a-key-that-no-test-sends"}}}
	f.handler = guard.New(rules, f.RecordRefusal).Handler(Routes(f.Waits, f.Files, f.Events, f.Holder))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if front := f.front.Load(); front != nil {
			front.ServeHTTP(w, r)
		} else {
			f.handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

func shop() bridge.Asker {
	return bridge.Asker{Session: "s1", Agent: "Claude Code", Project: "shop-api", Branch: "fix/checkout-retry", Host: "ada-laptop"}
}

// ask returns a new wait's id, and the link that answers it from the channel "iphone".
func (f *fixture) ask(q bridge.Question) (id, link string) {
	f.t.Helper()
	ticket, err := f.Ask(f.t.Context(), bridge.Request{Question: q, Asker: shop()})
	must(f.t, err)
	return ticket.WaitID, f.link(ticket.WaitID, bridge.Link{Channel: "iphone"})
}

func (f *fixture) link(id string, l bridge.Link) string { return f.url + "/r/" + f.wait(id).Token(l) }

func (f *fixture) wait(id string) bridge.Wait {
	f.t.Helper()
	w, err := f.Get(f.t.Context(), id)
	must(f.t, err)
	return w
}

func (f *fixture) answerInChat(id string, a bridge.Answer) {
	f.t.Helper()
	_, _, err := f.Answer(f.t.Context(), id, a, bridge.Actor{By: "Grace", Via: "team"})
	must(f.t, err)
}

func (f *fixture) collect(id string) {
	f.t.Helper()
	_, err := f.Await(f.t.Context(), bridge.Call{ID: "call", WaitID: id, Caller: bridge.Caller{Session: shop().Session}})
	must(f.t, err)
}

// response is a reply, for a test to make claims about.
type response struct {
	*httptest.ResponseRecorder
	t *testing.T
}

// do sends a request with headers given as name, value.
func (f *fixture) do(method, url string, body io.Reader, headers ...string) response {
	r := httptest.NewRequest(method, url, body)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	f.handler.ServeHTTP(w, r)
	return response{w, f.t}
}

func (f *fixture) get(url string) response { return f.do(http.MethodGet, url, nil) }

func (f *fixture) postJSON(url, body string) response {
	return f.do(http.MethodPost, url, strings.NewReader(body), "Content-Type", "application/json")
}

// submit posts an answer as the page's form does.
func (f *fixture) submit(url string, a bridge.Answer) response {
	f.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(f.t, form.WriteField("message", a.Text))
	for _, file := range a.Attachments {
		part, err := form.CreateFormFile("attachments", file.Name)
		must(f.t, err)
		_, err = part.Write(file.Data)
		must(f.t, err)
	}
	for _, label := range a.Selected {
		must(f.t, form.WriteField("options", label))
	}
	must(f.t, form.Close())
	return f.do(http.MethodPost, url, &body, "Content-Type", form.FormDataContentType(), "Accept", "text/html", "Origin", f.url)
}

// content returns the body without the stylesheet, and without the scripts and their templates.
func (r response) content() string {
	head, rest, _ := strings.Cut(r.Body.String(), "<style>")
	_, body, _ := strings.Cut(rest, "</style>")
	body, _, _ = strings.Cut(body, "</main>")
	return head + body
}

func (r response) has(status int, texts ...string) response {
	r.t.Helper()
	if r.Code != status {
		r.t.Fatalf("the status is %d, not %d:\n%s", r.Code, status, r.content())
	}
	for _, text := range texts {
		if !strings.Contains(r.content(), text) {
			r.t.Errorf("the reply lacks %q:\n%s", text, r.content())
		}
	}
	return r
}

func (r response) lacks(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.content(), text) {
			r.t.Errorf("the reply has %q:\n%s", text, r.content())
		}
	}
}

func picture(t *testing.T) []byte {
	var data bytes.Buffer
	must(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, 8, 8))))
	return data.Bytes()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
