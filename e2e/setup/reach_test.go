package setup_test

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
)

const tailnet = `{"BackendState": "Running", "Self": {"DNSName": "laptop.tail1234.ts.net."}}`

// barkHome has a Bark server, and stand-ins for both tunnel programs. They fail the test if asked to start a tunnel.
func barkHome(t *testing.T, tailscaleStatus string) (*harness.Home, *barktest.Server) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in programs are shell scripts")
	}
	bark, bin := barktest.Start(t, barktest.Options{}), t.TempDir()
	started := filepath.Join(bin, "started")
	for name, script := range map[string]string{
		"tailscale":   `[ "$*" = "status --json" ] && echo '` + tailscaleStatus + `' || : >'` + started + `'`,
		"cloudflared": `: >'` + started + `'`,
	} {
		harness.Must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	t.Cleanup(func() {
		if _, err := os.Stat(started); err == nil {
			t.Error("set-up started a tunnel")
		}
	})
	return newHome(t, "BARK="+bark.URL+"/"+barktest.DeviceKey, "PATH="+bin+":"+os.Getenv("PATH")), bark
}

// throughTunnel makes a request of an address as a tunnel would pass it on, and returns the reply.
func throughTunnel(t *testing.T, address, route, body string) (status int, reply string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+address+path, strings.NewReader(body))
	harness.Must(t, err)
	request.Host = "laptop.tail1234.ts.net"
	request.Header.Set("X-Forwarded-For", "100.64.0.7")
	response, err := http.DefaultClient.Do(request)
	harness.Must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	harness.Must(t, err)
	return response.StatusCode, string(data)
}

func TestBarkThatCanOnlyNotifyPassesAndIsOfferedTunnels(t *testing.T) {
	h, bark := barkHome(t, tailnet)
	harness.Contains(t, h.Run(0, "setup", "bark", "--url", "env:BARK").Stdout.String(),
		"Pushes only notify", "A test push was accepted",
		"connected to your tailnet:\n\n  tailscale serve --bg --https=3738 http://127.0.0.1:3738\n"+
			"  askbridge setup none --reply-listen 127.0.0.1:3738 --public-url https://laptop.tail1234.ts.net:3738\n",
		"  cloudflared tunnel --url http://127.0.0.1:3738\n")
	if pushes := bark.All(); len(pushes) != 1 || pushes[0].URL != "" {
		t.Errorf("the pushes are %+v", pushes)
	}
	h.AwaitOpen(0)
}

func TestTailscaleThatIsNotConnectedIsNotOffered(t *testing.T) {
	h, _ := barkHome(t, strings.Replace(tailnet, "Running", "Stopped", 1))
	lacks(t, h.Run(0, "setup", "bark", "--url", "env:BARK", "--no-test").Stdout.String(), "tailscale serve")
}

func TestTunnelChosenAtTheTerminalExposesOnlyReplyLinks(t *testing.T) {
	h, bark := barkHome(t, tailnet)
	links := queuetest.FreeAddress(t)
	_, port, _ := net.SplitHostPort(links)
	s := openScreen(h, "setup", "bark", "--url", "env:BARK", "--connect", "none", "--reply-listen", links)
	s.at(`(?s)Where should a tap.*Tailscale.*cloudflared`, "Enter")
	s.at("tailscale serve --bg --https=" + port + " http://" + links)
	s.at("Links will work anywhere, while the phone is connected to your tailnet")

	// The address is only written into links; nothing connects to it.
	link, err := url.Parse(bark.Wait(nil).URL)
	harness.Must(t, err)
	if link.Host != "laptop.tail1234.ts.net:"+port || strings.Contains(read(t, h.ConfigPath()), "\napi_key") {
		t.Errorf("the link is %s and the config:\n%s", link, read(t, h.ConfigPath()))
	}
	for _, route := range []string{"GET /", "GET /api/waits", "POST /api/waits", "POST /mcp", "GET /healthz", "GET /metrics", "OPTIONS /api/waits", "GET /r/../api/waits"} {
		if status, reply := throughTunnel(t, links, route, "{}"); status != http.StatusNotFound {
			t.Errorf("%s gives %d: %s", route, status, reply)
		}
	}
	if status, _ := throughTunnel(t, strings.TrimPrefix(h.URL, "http://"), "GET /api/waits", ""); status != http.StatusForbidden {
		t.Errorf("a tunnel to the console's port gets %d", status)
	}
	h.Expect(http.StatusOK, "GET /api/waits", "")

	_, page := throughTunnel(t, links, "GET "+link.Path, "")
	harness.Contains(t, page, "Does this reach you?")
	throughTunnel(t, links, "POST "+link.Path, `{"answer": "from the phone"}`)
	s.at(`(?s)Answered "from the phone".*exit status 0`)
}

func TestQuickTunnelsAddressIsAskedFor(t *testing.T) {
	h, _ := barkHome(t, "{}")
	links := queuetest.FreeAddress(t)
	s := openScreen(h, "setup", "bark", "--url", "env:BARK", "--connect", "none", "--reply-listen", links, "--no-test")
	s.at(`(?s)Where should a tap.*cloudflared`, "Enter")
	s.at(`(?s)cloudflared tunnel --url http://`+links+`.*The address that it prints`, "https://quick.example.test", "Enter")
	s.at(`(?s)reply page at https://quick.example.test.*Each run has a new address.*exit status 0`)
}

func TestReplyListenThatCannotBeUsedIsRefused(t *testing.T) {
	h := newHome(t)
	for _, address := range []string{"3738", strings.TrimPrefix(h.URL, "http://")} {
		harness.Contains(t, h.Run(2, "setup", "none", "--reply-listen", address).Stderr.String(), "a port that is not listen's")
	}
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	defer taken.Close()
	h.Configure("reply_listen = '" + taken.Addr().String() + "'")
	harness.Contains(t, h.Run(2, "serve").Stderr.String(), "choose another with reply_listen")
}

func TestNtfyGetsButtonsOnlyWhenSetUpIsToldSo(t *testing.T) {
	for buttons, flags := range map[int][]string{0: nil, 2: {"--reply-topic", "true"}} {
		t.Run(strings.Join(flags, " "), func(t *testing.T) {
			ntfy := webhooktest.Start(t, "ntfy", "")
			h := newHome(t, "NTFY="+ntfy.URL)
			h.Run(0, append([]string{"setup", "webhook", "--format", "ntfy", "--url", "env:NTFY", "--no-test"}, flags...)...)
			h.Start("ask", "Release?", "-o", "Ship", "-o", "Hold")
			if push := ntfy.Wait(nil).Ntfy; len(push.Actions) != buttons {
				t.Errorf("with the flags %q, the push is %+v", flags, push)
			}
		})
	}
}
