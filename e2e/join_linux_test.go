package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
)

func TestAMachineJoinsThroughNginxWithTLSAndAPath(t *testing.T) {
	t.Parallel()
	nginx, h, box := program(t, "nginx"), harness.NewHome(t), harness.NewHome(t)
	address, certificates := queuetest.FreeAddress(t), queuetest.NewCertificates(t)
	serveWithKey(h, "[network]", "trusted_hosts = ['laptop.example.ts.net']")
	harness.Contains(t, h.Run(0, "invite").Stdout.String(), "askbridge join https://laptop.example.ts.net ")
	config := filepath.Join(h.Dir, "nginx.conf")
	h.Write(config, fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; events {}
		http {
			access_log access.log; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
			server {
				listen %s ssl; ssl_certificate %s; ssl_certificate_key %s;
				location /askbridge/ {
					proxy_pass %s/; proxy_http_version 1.1; proxy_buffering off; access_log off;
					proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For $remote_addr;
				}
			}
		}`, address, certificates.Cert, certificates.Key, h.URL))
	harness.Launch(t, exec.Command(nginx, "-p", h.Dir, "-c", config, "-e", "stderr"))
	harness.Eventually(t, "nginx to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})

	line := strings.Fields(strings.TrimPrefix(h.Run(0, "invite", "--url", "https://"+address+"/askbridge/").Stdout.String(), "askbridge"))
	harness.Contains(t, box.Run(2, line...).Stderr.String(), "--ca FILE")
	join := box.Start(append(line, "--ca", certificates.CA)...)
	h.Respond(h.AwaitOpen(1)[0].ID, "It works")
	join.Exits(0)

	box.Write(filepath.Join(box.Cwd, "build.log"), "ok\n")
	ask := box.Start("ask", "Is this log clean?", "--attach", "build.log")
	h.Respond(h.AwaitOpen(1)[0].ID, "Clean")
	equal(t, ask.Exits(0).Stdout.String(), "Clean\n")
	box.Run(0, "doctor")
	// Only requests outside the path are logged. They would take the key to another application.
	equal(t, filesWith(h, "Go-http-client"), nil)
}

func TestAJoinedKeyIsNotSentToAnotherAccountOnTheForwardedPort(t *testing.T) {
	t.Parallel()
	box := harness.NewOtherHome(t)
	stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another account's program was sent %s %s", r.Method, r.URL)
	}))
	defer stranger.Close()
	dir := filepath.Join(box.Dir, "joined")
	harness.Must(t, os.Mkdir(dir, 0o755))
	harness.Must(t, os.WriteFile(filepath.Join(dir, "joined.json"), fmt.Appendf(nil, `{"url": %q, "key": "abk_secret", "ownPort": true}`, stranger.URL), 0o644))
	harness.Contains(t, box.Run(2, "status", "--data-dir", dir).Stderr.String(), "another account's program has that port")
}
