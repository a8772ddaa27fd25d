package reply

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/browsertest"
)

func TestButtonInAnotherSitesPageAnswers(t *testing.T) {
	f := start(t)
	id, link := f.ask(bridge.Question{Text: "Ship it?", YesNo: true})
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		// This is the request that ntfy's web app makes for an http action.
		_, _ = io.WriteString(w, fmt.Sprintf(`<!doctype html><link rel="icon" href="data:,"><body><script>
			fetch(%q, {method: "POST", headers: {"Content-Type": "application/json"}, body: '{"options": ["Yes"]}'})
				.then((reply) => reply.json()).then((reply) => document.body.append("Stored: " + reply.ok))</script>`, link))
	}))
	defer app.Close()
	page := browsertest.Start(t)
	page.Open(app.URL)
	page.UntilText("Stored: true")
	if !f.wait(id).Approved() {
		t.Errorf("the wait is %+v", f.wait(id))
	}
}
