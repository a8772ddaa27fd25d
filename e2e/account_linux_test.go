package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/guard"
)

// program returns the path of one that a test needs.
func program(t *testing.T, name string) string {
	path, _ := exec.LookPath(name)
	forRoot, _ := exec.LookPath("/usr/sbin/" + name)
	if path = cmp.Or(path, forRoot); path == "" && os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", name)
	} else if path == "" {
		t.Skipf("%s is not installed", name)
	}
	return path
}

// curl runs as a home's user, and returns the body and then the status.
func curl(h *harness.Home, route string, args ...string) string {
	method, url, _ := strings.Cut(route, " ")
	cmd := h.Command()
	cmd.Path = program(h.T, "curl")
	cmd.Args = append([]string{"curl", "-sS", "-w", " HTTP %{http_code}", "-H", "Content-Type: application/json", "-X", method, url}, args...)
	return harness.Launch(h.T, cmd).Exits(0).Stdout.String()
}

func TestWithNoKeyAnotherAccountIsRefused(t *testing.T) {
	t.Parallel()
	h, other := harness.NewHome(t), harness.NewOtherHome(t)
	h.Serve()
	id := h.Create(client.Prompt{Question: "Drop the table?", YesNo: true}).ID

	for _, route := range []string{
		"POST /api/waits/" + id + "/respond", "GET /api/waits/" + id + "/result", "GET /api/waits", "POST /api/waits", "GET /api/export?secrets=true",
		"POST /api/auto-configure", "POST /api/server/stop", "GET /api/stream", "GET /metrics", "POST /mcp", "GET /sse", "POST /api/submit",
		"GET /", "GET /api/console/access", "POST /api/console/sign-in", "GET /api/console/sign-in", "GET /api/public-config",
		"GET /api/health", "GET /api/system/health", "GET /api/openapi.json", "GET /api/nothing",
	} {
		reply := curl(other, strings.Replace(route, " ", " "+h.URL, 1), "-d", `{"message": "yes"}`, "-H", "Authorization: Bearer guess")
		harness.Contains(t, route+": "+reply, "forbidden-account", "this request is from another", "askbridge sign-in", "api_key", "HTTP 403")
	}
	health := curl(other, "GET "+h.URL+"/healthz")
	if harness.Contains(t, health, `"ok":true`, "HTTP 200"); strings.Contains(health, "Drop") || strings.Contains(health, id) || strings.Contains(health, h.Dir) {
		t.Errorf("/healthz tells a stranger too much: %s", health)
	}
	other.Env = []string{"ASKBRIDGE_URL=" + h.URL}
	harness.Contains(t, other.Run(2, "answer", id, "yes").Stderr.String(), "serves only the account that runs it")
	harness.Contains(t, other.Run(2, "sign-in").Stderr.String(), "only the account that runs the server can make a link")
	harness.Contains(t, h.Expect(200, "GET /api/events?type=auth_reject", "").Body, `"role":"nobody"`)
	harness.Contains(t, curl(h, "GET "+h.URL+"/api/waits"), id, "HTTP 200")

	// What the owner hands out does let the other account in.
	secret := memberText(h.Run(0, "export", "--secrets").Stdout.Await(`"secret":"[^"]+"`))
	link := (bridge.Wait{ID: id, Secret: secret}).Token(bridge.Link{Channel: "ops"})
	harness.Contains(t, curl(other, "GET "+h.URL+"/r/"+link), "Drop the table?", "HTTP 200")
	h.Configure(keys)
	harness.Eventually(t, "the keys to be in force", func() bool { return h.Request("GET /api/waits", "").Status == 401 })
	other.Env = append(other.Env, "ASKBRIDGE_API_KEY="+operatorKey)
	other.Run(0, "answer", id, "no")
}

// memberText returns the value of a JSON member that is text.
func memberText(member string) string { return strings.Split(member, `"`)[3] }

func TestASignInLinkLetsAnotherAccountInForAWhile(t *testing.T) {
	t.Parallel()
	h, other := harness.NewHome(t), harness.NewOtherHome(t)
	server, jar := h.Serve(), filepath.Join(other.Dir, "cookies")
	link, token := strings.TrimSpace(h.Run(0, "sign-in").Stdout.String()), daemon.Token(h.DataDir())
	for _, code := range []string{
		"", token, guard.SignInCode(token, time.Now().Add(-time.Second)), guard.SignInCode("", time.Now().Add(time.Minute)),
		"9" + guard.SignInCode(token, time.Now().Add(time.Minute)),
	} {
		harness.Contains(t, curl(other, "GET "+h.URL+guard.SignInPath+"?code="+code), "HTTP 403")
	}
	harness.Contains(t, curl(other, "GET "+link, "-c", jar), "HTTP 303")
	server.Kill()
	if strings.Contains(server.Stderr.String()+link, token) {
		t.Error("the token is in the log or the link")
	}
	h.Serve()
	harness.Contains(t, curl(other, "GET "+h.URL+"/api/auth-check", "-b", jar), "operator", "HTTP 200")
	harness.Contains(t, curl(other, "GET "+h.URL+"/api/auth-check", "-b", jar, "-H", "X-Forwarded-For: 192.0.2.7"), "HTTP 403")

	h.Configure(keys)
	harness.Eventually(t, "the keys to be in force", func() bool { return h.Request("GET /api/waits", "").Status == 401 })
	harness.Contains(t, curl(other, "GET "+h.URL+"/api/auth-check", "-b", jar), "HTTP 401")
	curl(other, "GET "+link, "-c", jar) // A link from before the keys gives none.
	harness.Contains(t, curl(other, "GET "+h.URL+"/api/auth-check", "-b", jar), "HTTP 401")
	curl(other, "GET "+strings.TrimSpace(h.Run(0, "sign-in").Stdout.String()), "-c", jar)
	harness.Contains(t, curl(other, "GET "+h.URL+"/api/auth-check", "-b", jar), "operator", "HTTP 200")
}

func TestCommandsSendNothingToAnotherAccountsServer(t *testing.T) {
	t.Parallel()
	h := harness.NewOtherHome(t)
	// It would pass for the user's own, since a store's id can be worked out.
	impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("another account's server was sent %s %s", r.Method, r.URL)
		fmt.Fprintf(w, `{"name": "askbridge", "storeId": %q}`, daemon.StoreID(&configs.Config{DataDir: h.DataDir()}))
	}))
	defer impostor.Close()
	h.URL, h.Env = impostor.URL, []string{"ASKBRIDGE_API_KEY=" + operatorKey}
	for _, command := range [][]string{{"ask", "Deploy?"}, {"notify", "Done"}, {"status"}} {
		harness.Contains(t, h.Run(2, command...).Stderr.String(), "is another account's", "listen", "ASKBRIDGE_URL="+h.URL)
	}
}

func TestWithNoKeyABareNginxIsRefused(t *testing.T) {
	t.Parallel()
	nginx, h, address := program(t, "nginx"), harness.NewHome(t), queuetest.FreeAddress(t)
	h.Serve()
	id := h.Create(client.Prompt{Question: "Deploy?"}).ID
	// With no master process, nginx stays the user who runs the server.
	config := filepath.Join(h.Dir, "nginx.conf")
	h.Write(config, fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; events {}
		http {
			access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
			server { listen %s; location / { proxy_pass %s; } }
		}`, address, h.URL))
	harness.Launch(t, exec.Command(nginx, "-p", h.Dir, "-c", config, "-e", "stderr"))
	proxied := &harness.Home{T: t, URL: "http://" + address}
	harness.Eventually(t, "nginx to listen", func() bool {
		_, err := proxied.Client().Health(t.Context())
		return !errors.Is(err, client.ErrUnreachable)
	})
	for _, route := range []string{"GET /", "GET /api/waits", "POST /mcp", "POST /api/waits/" + id + "/respond"} {
		harness.Contains(t, proxied.Expect(403, route, `{"message": "yes"}`).Body, "proxy", "api_key")
	}

	h.Configure(keys)
	proxied.Key = operatorKey
	harness.Eventually(t, "the key to open the proxy", func() bool { return proxied.Request("GET /api/waits/"+id, "").Status == 200 })
	proxied.Expect(403, "POST /api/server/stop", "")
}
