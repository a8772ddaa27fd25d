package compat_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestServesBehindAProxyThatGivesTLS(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	const key = "the-key-behind-a-proxy"
	h.Key = key
	target, _ := url.Parse(h.URL)
	// Every connection here is from loopback, so the test tells its proxy whom it stands for.
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.SetXForwarded()
		r.Out.Host = r.In.Host
		r.Out.Header.Set("X-Forwarded-For", r.In.Header.Get("Test-Client"))
	}})
	defer proxy.Close()
	through := func(want int, from, key, route, body string) {
		t.Helper()
		method, path, _ := strings.Cut(route, " ")
		request, err := http.NewRequestWithContext(t.Context(), method, proxy.URL+path, strings.NewReader(body))
		harness.Must(t, err)
		request.Header = http.Header{"Origin": {proxy.URL}, "Test-Client": {from}, "Authorization": {"Bearer " + key}}
		response, err := proxy.Client().Do(request)
		harness.Must(t, err)
		if response.Body.Close(); response.StatusCode != want {
			t.Fatalf("%s from %s: status %d, want %d", route, from, response.StatusCode, want)
		}
	}

	config := []string{"api_key = '" + key + "'", "[limits]", "requests_per_minute = 1", "[network]", `blocked_networks = ["198.51.100.0/24"]`}
	h.Configure(config...)
	server := h.Serve()
	respond := "POST /api/waits/" + h.Create(client.Prompt{Question: "Ship?"}).ID + "/respond"
	// Until the proxy is trusted, nothing says that the https page is this server's.
	through(403, "192.0.2.1", key, respond, `{"message": "Go"}`)

	h.Configure(append(config, `trusted_proxies = ["127.0.0.1"]`)...)
	server.Stderr.Await("the edited config is in force")
	through(403, "198.51.100.9", key, respond, `{"message": "Go"}`)
	through(200, "192.0.2.1", key, respond, `{"message": "Go"}`)
	through(429, "192.0.2.1", key, "GET /api/waits", "")
	through(200, "192.0.2.2", key, "GET /api/waits", "")
	through(401, "192.0.2.3", "wrong", "GET /api/waits", "")
	for event, ip := range map[string]string{"auth_reject": "192.0.2.3", "address_reject": "198.51.100.9"} {
		check(h, strings.NewReplacer(), []row{{"GET /api/events?type=" + event, "", 200, fmt.Sprintf(`{"events": [{"data": {"ip": %q}}]}`, ip), nil}})
	}
}

func TestAnEditTakesEffectAndABrokenOneDoesNot(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	server := h.Serve()
	call := h.Agent(harness.HTTP).Ask(harness.Args{"question": "Still there?"})
	id := h.AwaitOpen(1)[0].ID
	const limited = "[limits]\nanswer_chars = 3"
	refusesLong := func() { h.Expect(400, "POST /api/waits/"+id+"/respond", `{"message": "long"}`) }

	h.Configure(limited)
	server.Stderr.Await("the edited config is in force")
	refusesLong()
	h.Configure("[limits]\nanswer_char = 9")
	server.Stderr.Await(`the old one stays.*config.toml:2: .*did you mean answer_chars`)
	refusesLong()
	h.Configure(`mcp_path = "/other"`)
	server.Stderr.Await("the old one stays.*only with a restart")
	refusesLong()

	h.Respond(id, "yes")
	call.Answered("yes")
}
