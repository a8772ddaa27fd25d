package webhook_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/queue/queuetest"
)

const (
	// ntfyLogin is a token with no user name, which ntfy checks far faster than a password.
	ntfyLogin = ":tk_00000000000000000000000000000"
	// ntfyHash is that of a password which no test uses.
	ntfyHash = "$2a$10$LqtyISBm1Dgh9XmWLK/SWubdb8t8GMRUTvG197rRAoR9298cQzkxK"
	// phoneAddress is only ever a header's value. ntfy mixes up the logins of requests that come at once from one address.
	phoneAddress = "127.0.0.2"
)

// ntfyServer is a real ntfy that denies everything but what the docs say to allow: the account
// may use the topics that start with "asks", and anyone may write to asks-reply.
type ntfyServer struct {
	t   *testing.T
	url string
}

func startNtfy(t *testing.T) ntfyServer {
	if _, err := exec.LookPath("ntfy"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal("ntfy is not installed")
	} else if err != nil {
		t.Skip("ntfy is not installed")
	}
	dir, address := t.TempDir(), queuetest.FreeAddress(t)
	config := fmt.Sprintf(`
listen-http: %q
cache-file: %q
auth-file: %q
auth-default-access: deny-all
auth-users: ["bridge:%s:user"]
auth-tokens: ["bridge%s"]
auth-access: ["bridge:asks*:rw", "bridge:closed:rw", "everyone:asks-reply:write-only"]
behind-proxy: true
visitor-request-limit-exempt-hosts: 127.0.0.1,%s
`, address, filepath.Join(dir, "cache.db"), filepath.Join(dir, "auth.db"), ntfyHash, ntfyLogin, phoneAddress)
	must(t, os.WriteFile(filepath.Join(dir, "server.yml"), []byte(config), 0o600))
	server := exec.Command("ntfy", "serve", "--config", filepath.Join(dir, "server.yml"))
	server.Env = []string{"HOME=" + dir}
	must(t, server.Start())
	t.Cleanup(func() {
		must(t, server.Process.Kill())
		_ = server.Wait() // It was killed.
	})
	for giveUp := time.Now().Add(channeltest.Patience); ; time.Sleep(20 * time.Millisecond) {
		response, err := http.Get("http://" + address + "/v1/health")
		if err == nil {
			must(t, response.Body.Close())
			return ntfyServer{t, "http://" + address}
		} else if time.Now().After(giveUp) {
			t.Fatalf("ntfy did not start: %v", err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (n ntfyServer) withLogin(path string) string {
	return strings.Replace(n.url, "://", "://"+ntfyLogin+"@", 1) + path
}

func (n ntfyServer) route(topic string) bridge.Route {
	return channeltest.Open(n.t, webhook.Open, channeltest.Spec(name, settings{"format": "ntfy", "url": n.withLogin("/" + topic), "reply_topic": true}))
}

// do returns the body of a phone's request, which must succeed.
func (n ntfyServer) do(request *http.Request, err error) string {
	n.t.Helper()
	must(n.t, err)
	request.Header.Set("X-Forwarded-For", phoneAddress)
	response, err := http.DefaultClient.Do(request)
	must(n.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		n.t.Fatalf("ntfy says %d, %s: %v", response.StatusCode, body, err)
	}
	return string(body)
}

// shown returns a wait's latest message, as a subscribed phone has it.
func (n ntfyServer) shown(s *channeltest.Service, id string) (latest webhooktest.Ntfy) {
	n.t.Helper()
	s.Synced(id, name)
	for line := range strings.Lines(n.do(http.NewRequest(http.MethodGet, n.withLogin("/asks/json?poll=1"), nil))) {
		if strings.Contains(line, ntfyLogin) || strings.Contains(line, base64.StdEncoding.EncodeToString([]byte(ntfyLogin))) {
			n.t.Errorf("a message has the login: %s", line)
		}
		var m webhooktest.Ntfy
		if must(n.t, json.Unmarshal([]byte(line), &m)); m.SequenceID == id {
			latest = m
		}
	}
	return latest
}

func (n ntfyServer) tap(button webhooktest.Action) {
	n.t.Helper()
	n.do(button.Request(n.t.Context()))
}

func TestNtfyWithNoPublicAddress(t *testing.T) {
	t.Parallel()
	url := startNtfy(t).url
	deploy := bridge.Question{Text: "Deploy?", YesNo: true}
	run := func(title string, test func(*testing.T, ntfyServer, *channeltest.Service)) {
		t.Run(title, func(t *testing.T) {
			n := ntfyServer{t, url}
			test(t, n, channeltest.Start(t, n.route("asks")))
		})
	}

	run("a tap answers, and the message then says so", func(t *testing.T, n ntfyServer, s *channeltest.Service) {
		id := s.Post(bridge.Question{Text: "Which database?", Options: []string{"Postgres", "Redis", "数据库"}})
		m := n.shown(s, id)
		if len(m.Actions) != 3 || m.Click != "" || strings.Contains(m.Message, "console") {
			t.Fatalf("the message is %+v", m)
		}
		n.tap(m.Actions[2])
		if w := s.Closed(id); w.Chosen() != "数据库" || w.ClosedBy.Via != name {
			t.Errorf("%+v chose %q", w.ClosedBy, w.Chosen())
		}
		if m = n.shown(s, id); len(m.Actions) > 0 || !strings.Contains(m.Message, "Answered") {
			t.Errorf("the message is now %+v", m)
		}
	})

	run("only a button's own text answers, and only its own wait", func(t *testing.T, n ntfyServer, s *channeltest.Service) {
		first, second := s.Post(deploy), s.Post(bridge.Question{Text: "Drop the table?", YesNo: true})
		yes, no := n.shown(s, first).Actions[0], n.shown(s, second).Actions[1]
		n.tap(yes)
		for _, text := range []string{
			yes.Body, "yes", `{"options": ["Yes"]}`, strings.Repeat("x", 4000),
			strings.Replace(yes.Body, first, second, 1), strings.Replace(no.Body, ".1.", ".0.", 1), "wait_none" + strings.TrimPrefix(yes.Body, first),
		} {
			n.tap(webhooktest.Action{URL: yes.URL, Body: text})
		}
		// Had any of those counted, it would have won over this.
		n.tap(no)
		if !s.Closed(first).Approved() || !s.Closed(second).Denied() || len(s.Refusals()) > 0 {
			t.Errorf("the answers are %q and %q, and the refusals %v", s.Closed(first).Chosen(), s.Closed(second).Chosen(), s.Refusals())
		}
	})

	run("the first tap made while askbridge was down counts", func(t *testing.T, n ntfyServer, s *channeltest.Service) {
		id := s.Post(deploy)
		buttons := n.shown(s, id).Actions
		s.Stop()
		n.tap(buttons[1])
		n.tap(buttons[0])
		s.Restart(n.route("asks"))
		if w := s.Closed(id); !w.Denied() {
			t.Errorf("the answer is %q", w.Chosen())
		}
	})

	run("a tap outlasts a store that is down", func(t *testing.T, n ntfyServer, s *channeltest.Service) {
		id := s.Post(deploy)
		yes := n.shown(s, id).Actions[0]
		s.FailWrites(true)
		n.tap(yes)
		s.Until("the tap to fail", func() bool { return strings.Contains(s.Logs(), "channel is failing\" part=listener:") })
		s.FailWrites(false)
		if w := s.Closed(id); !w.Approved() {
			t.Errorf("the answer is %q", w.Chosen())
		}
	})

	run("what buttons cannot answer leads to the console", func(t *testing.T, n ntfyServer, s *channeltest.Service) {
		for _, q := range []bridge.Question{
			{Text: "Why?"}, {Text: "Which?", Options: []string{"a", "b", "c", "d"}},
			{Text: "Allow Bash?", Context: strings.Repeat("rm -r x\n\n", 900), YesNo: true, Permission: true},
		} {
			if m := n.shown(s, s.Post(q)); len(m.Actions) > 0 || !strings.Contains(m.Message, "askbridge console") {
				t.Errorf("the message is %+v", m)
			}
		}
	})

	t.Run("a reply topic that may not be read names the fix", func(t *testing.T) {
		s := channeltest.Start(t, ntfyServer{t, url}.route("closed"))
		contains(t, s.Health(name, false).LastError, "may not read the reply topic", "everyone write to it")
	})
}

func TestNtfyOnlyNotifiesUnlessButtonsAreAskedFor(t *testing.T) {
	receiver, spec := receive(t, "ntfy", nil)
	spec.PublicURL = ""
	route := channeltest.Open(t, webhook.Open, spec)
	post(channeltest.Start(t, route), channeltest.Permission("ls"))
	if m := receiver.All()[0].Ntfy; len(m.Actions) > 0 || m.Click != "" || route.Listener != nil {
		t.Errorf("a reader of the topic can answer: %+v", m)
	}
	contains(t, route.Hint, "reply_topic", "whoever reads the topic")
}

func TestReplyURLIsChecked(t *testing.T) {
	for _, keys := range []settings{
		{"format": "ntfy", "reply_url": "asks-reply"},
		{"format": "ntfy", "reply_url": "https://ntfy.example/asks"},
		{"format": "ntfy", "reply_url": "https://ntfy.example"},
		{"format": "slack", "reply_topic": true},
		{"format": "slack", "reply_url": "https://ntfy.example/asks-reply"},
	} {
		keys["url"] = "https://ntfy.example/asks"
		if _, err := webhook.Open(channeltest.Spec(name, keys)); err == nil || !strings.HasPrefix(err.Error(), "reply_url") {
			t.Errorf("%v gives %v", keys, err)
		}
	}
}
