package e2e

import (
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

const serversKey = "the-servers-own-key-0123456789"

// forward relays a port to a server, as SSH does: the server sees its own account, and a Host with another port.
func forward(t *testing.T, to string) (address string, relay net.Listener) {
	relay, err := net.Listen("tcp", queuetest.FreeAddress(t))
	harness.Must(t, err)
	t.Cleanup(func() { relay.Close() })
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		to.Close()
	}
	go func() {
		for in, err := relay.Accept(); err == nil; in, err = relay.Accept() {
			if out, err := net.Dial("tcp", strings.TrimPrefix(to, "http://")); err == nil {
				go pipe(out, in)
				go pipe(in, out)
			} else {
				in.Close()
			}
		}
	}()
	return "http://" + relay.Addr().String(), relay
}

func serveWithKey(h *harness.Home, settings ...string) {
	h.Key = serversKey
	h.Configure(append([]string{"api_key = '" + serversKey + "'"}, settings...)...)
	h.Serve()
}

func inviteCode(h *harness.Home, request client.InviteRequest) string {
	invite, err := h.Client().Invite(h.T.Context(), request)
	harness.Must(h.T, err)
	return invite.Code
}

func joinedKey(h *harness.Home) string {
	joined, err := configs.ReadJoined(filepath.Join(h.DataDir(), "joined.json"))
	if harness.Must(h.T, err); joined == nil {
		h.T.Fatal("the machine has not joined")
	}
	return joined.Key
}

// filesWith lists the files under a home that hold a text.
func filesWith(h *harness.Home, text string) (names []string) {
	harness.Must(h.T, filepath.WalkDir(h.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			names = append(names, filepath.Base(path))
		}
		return nil
	}))
	return names
}

func TestALaptopWithNoKeyAndADevBoxJoinInOneCommandEach(t *testing.T) {
	t.Parallel()
	laptop, box := harness.NewHome(t), harness.NewHome(t)
	tg := withTelegram(laptop)
	server := laptop.Serve()
	local := laptop.Agent(harness.Stdio)
	waiting := local.Ask(harness.Args{"question": "From before the key?", "options": []string{"Still here"}})
	before := tg.WaitText("From before the key?")

	harness.Contains(t, laptop.Run(2, "invite", "--name", "no good").Stderr.String(), "letters, digits")
	laptop.Expect(200, "GET /api/waits", "") // A refusal sets no key.
	invite := laptop.Run(0, "invite", "--name", "devbox")
	line := strings.Fields(invite.Stdout.String())
	if len(line) != 4 || strings.Join(line[:3], " ") != "askbridge join http://127.0.0.1:13737" {
		t.Fatalf("invite printed %q", line)
	}
	ports := "13737:" + strings.TrimPrefix(laptop.URL, "http://")
	harness.Contains(t, invite.Stderr.String(), "Set api_key", "ssh -N -R "+ports, "ssh -N -L "+ports)
	tg.Tap(ada, before, "Still here")
	waiting.Answered("Still here")
	signIn, err := http.NewRequestWithContext(t.Context(), http.MethodGet, invite.Stderr.Find(`http://\S+code=\S+`), nil)
	harness.Must(t, err)
	signedIn, err := http.DefaultTransport.RoundTrip(signIn)
	harness.Must(t, err)
	signedIn.Body.Close()
	cookie, _, _ := strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
	laptop.Expect(200, "GET /api/console/waits", "", "Cookie", cookie)

	const ownConfig = "api_key = 'the-boxs-own-key-0123456789'\n"
	box.Configure(ownConfig)
	box.Write(filepath.Join(box.Dir, ".codex", "config.toml"), "[mcp_servers.askbridge.env]\nASKBRIDGE_URL = 'http://127.0.0.1:1'\n")
	address, relay := forward(t, laptop.URL)
	join := box.Start(append([]string{"join", "--hooks", address}, strings.Split(strings.ToLower(line[3]), "-")...)...)
	tg.Tap(ada, tg.WaitText("has joined askbridge"), "It works")
	harness.Contains(t, join.Exits(0).Stdout.String(), "as devbox", "Codex", "the hooks", `Answered "It works"`, "askbridge leave")

	key := joinedKey(box)
	if runtime.GOOS == "linux" {
		equal(t, filesWith(box, `"ownPort": true`), []string{"joined.json"})
	}
	equal(t, filesWith(box, key), []string{"joined.json"})
	equal(t, filesWith(box, ownConfig), []string{"config.toml"})
	equal(t, filesWith(box, "ASKBRIDGE_URL"), []string{"config.toml.askbridge-backup"})
	equal(t, append(filesWith(laptop, key), filesWith(laptop, strings.ReplaceAll(line[3], "-", ""))...), nil)
	if info, err := os.Stat(filepath.Join(box.DataDir(), "joined.json")); runtime.GOOS != "windows" && (err != nil || info.Mode().Perm() != 0o600) {
		t.Errorf("the key's file is %v (%v)", info, err)
	}
	if strings.Contains(join.Stdout.String()+join.Stderr.String()+server.Stderr.String(), key) {
		t.Error("the key was printed")
	}
	harness.Contains(t, harness.NewHome(t).Run(2, "join", address, line[3]).Stderr.String(), "wrong, used or expired")
	harness.Contains(t, laptop.Run(0, "keys").Stdout.String(), "api_key", "devbox")
	harness.Contains(t, box.Run(0, "status").Stdout.String(), address, "Channel phone")
	harness.Contains(t, box.Run(0, "doctor").Stdout.String(), "as devbox", "with hooks")

	ask := box.Start("ask", "From the box?", "-o", "Here")
	harness.Contains(t, box.Run(2, "answer", ask.Stderr.Await(waitID), "Myself").Stderr.String(), "only asks")
	tg.Tap(ada, tg.WaitText("From the box?"), "Here")
	equal(t, ask.Exits(0).Stdout.String(), "Here\n")
	equal(t, box.Run(0, "away", "on").Stdout.String(), "on\n")
	hook := startHook(box, "claude", permissionEvent)
	tg.Tap(ada, tg.WaitText("rm -rf build"), "Allow")
	harness.Contains(t, decision(hook), `"allow"`)

	relay.Close()
	harness.Contains(t, box.Run(2, "status").Stderr.String(), "SSH forwards the port", "askbridge leave")
	harness.Contains(t, box.Run(2, "away").Stderr.String(), "SSH forwards the port")
	harness.Contains(t, box.Run(1, "doctor").Stdout.String(), "SSH forwards the port")
	harness.Contains(t, startHook(box, "claude", permissionEvent).Exits(0).Stderr.String(), "no decision", "SSH forwards the port")
	harness.Contains(t, box.Run(0, "leave").Stdout.String(), "not revoked", "askbridge keys revoke devbox")
	box.Run(1, "status")
	equal(t, box.ServerLog(), "")
}

func TestARevokedMachineIsRefusedAtOnceOnEveryNode(t *testing.T) {
	t.Parallel()
	redis := queuetest.StartRedis(t)
	a, b, box := harness.NewRedisHome(t, redis), harness.NewRedisHome(t, redis), harness.NewHome(t)
	const annsKey, bobsKey = "anns-own-key-0123456789", "bobs-own-key-0123456789"
	const team = "[people.ann]\napi_key = '" + annsKey + "'\n[people.bob]\napi_key = '" + bobsKey + "'\n"
	tg := withTelegram(a)
	serveWithKey(a, team, telegramTable(tg))
	serveWithKey(b, team, telegramTable(tg))
	as := func(key string) *harness.Home { return &harness.Home{T: t, URL: a.URL, Key: key} }
	ann, bob := as(annsKey), as(bobsKey)

	box.Run(0, "join", b.URL, inviteCode(ann, client.InviteRequest{Name: "box", Project: "bank"}), "--no-test")
	oldKey, backup := joinedKey(box), a.Expect(200, "GET /api/export?secrets=true", "").Body
	agent := box.Agent(harness.Stdio)
	blocked := agent.Ask(harness.Args{"question": "Pay out?"})
	asked := a.AwaitOpen(1)[0]
	equal(t, asked.Project, "bank")
	ann.Expect(200, "GET /api/waits/"+asked.ID, "")
	bob.Expect(404, "GET /api/waits/"+asked.ID, "")
	tg.WaitText("Pay out?")

	t.Log("a member manages only their own keys")
	bob.Expect(404, "DELETE /api/keys/box", "")
	bob.Expect(403, "POST /api/keys", `{"name": "mine", "owner": "ann", "kind": "person"}`)
	bob.Expect(403, "POST /api/invites", `{"owner": "ann"}`)
	if listed := bob.Expect(200, "GET /api/keys", "").Body; strings.Contains(listed, "ann") || strings.Contains(listed, `"api_key`) {
		t.Errorf("bob sees %s", listed)
	}
	phone := as(bob.Expect(201, "POST /api/keys", `{"name": "phone", "kind": "person"}`).JSON["secret"].(string))
	harness.Contains(t, phone.Expect(200, "GET /api/auth-check", "").Body, "member", "bob")
	as(oldKey).Expect(404, "DELETE /api/keys/phone", "")
	as(oldKey).Expect(401, "POST /api/keys", `{"name": "more", "kind": "person"}`)
	phone.URL = b.URL
	stream := phone.Stream()
	overHTTP := phone.Agent(harness.HTTP).Ask(harness.Args{"question": "Over HTTP?"})
	a.AwaitOpen(2)
	a.Run(0, "keys", "revoke", "phone")
	stream.Await("event: error\n.*the key phone was revoked")
	if ended := overHTTP.End(); ended.Err == nil {
		t.Errorf("the blocked call got %s", ended)
	}
	harness.Contains(t, a.Run(0, "invite").Stderr.String(), "everyone will get its questions")

	ann.Expect(200, "DELETE /api/keys/box", "")
	for _, node := range []*harness.Home{b, a} {
		node.Expect(401, "GET /api/auth-check", "", "Authorization", "Bearer "+oldKey)
	}
	harness.Contains(t, a.Run(0, "audit", "--type", "auth_reject", "--by", "box").Stdout.String(), "by=key/box/", "was revoked by ann")
	harness.Contains(t, blocked.End().String(), "the key box was revoked by ann", "askbridge join")
	settled(tg, "Pay out?", "ann revoked the key")
	for _, command := range [][]string{{"ask", "Again?"}, {"status"}, {"away", "on"}} {
		harness.Contains(t, box.Run(2, command...).Stderr.String(), "was revoked", "askbridge invite")
	}
	harness.Contains(t, box.Run(1, "doctor").Stdout.String(), "was revoked")
	harness.Contains(t, startHook(box, "claude", permissionEvent).Exits(0).Stderr.String(), "was revoked")

	harness.Contains(t, a.Run(0, "audit", "--by", "box").Stdout.String(), "Pay out?")
	equal(t, a.Run(0, "audit", "--by", "bo").Stdout.String(), "")

	t.Log("a later backup ends the key in a store that took an earlier one")
	moved := harness.NewHome(t)
	serveWithKey(moved, team)
	moved.Expect(200, "POST /api/import", backup)
	moved.Expect(200, "GET /api/auth-check", "", "Authorization", "Bearer "+oldKey)
	moved.Expect(200, "POST /api/import", a.Expect(200, "GET /api/export?secrets=true", "").Body)
	moved.Expect(401, "GET /api/auth-check", "", "Authorization", "Bearer "+oldKey)

	t.Log("neither a backup nor its name brings the key back")
	a.Expect(200, "POST /api/import", backup)
	as(oldKey).Expect(401, "GET /api/auth-check", "")
	box.Run(0, "join", b.URL, inviteCode(ann, client.InviteRequest{Name: "box"}), "--no-test")
	newKey := joinedKey(box)
	as(newKey).Expect(404, "GET /api/waits/"+asked.ID+"/result", "")
	again := agent.Ask(harness.Args{"question": "Pay out?"}) // The agent that is running finds the new key.
	ann.Respond(a.AwaitOpen(1)[0].ID, "Later")
	again.Answered("Later")

	moved.Expect(200, "POST /api/import", a.Expect(200, "GET /api/export?secrets=true", "").Body)
	moved.Expect(200, "GET /api/auth-check", "", "Authorization", "Bearer "+newKey)
	moved.Expect(401, "GET /api/auth-check", "", "Authorization", "Bearer "+oldKey)
	moved.Configure("api_key = '" + serversKey + "'")
	harness.Eventually(t, "the key to go with its owner", func() bool {
		return moved.Request("GET /api/auth-check", "", "Authorization", "Bearer "+newKey).Status == 401
	})

	box.Run(0, "leave")
	as(newKey).Expect(401, "GET /api/auth-check", "")
	equal(t, box.ServerLog(), "")
}

func TestAJoinTakesItsLineAsPeoplePasteIt(t *testing.T) {
	t.Parallel()
	h, box := harness.NewHome(t), harness.NewHome(t)
	serveWithKey(h)
	code := inviteCode(h, client.InviteRequest{Name: "box"})
	for _, line := range [][]string{
		{code, h.URL},
		{h.URL + " " + code},
		{h.URL, code + "."},
		{"<" + h.URL + ">", "“" + code + "”"},
		{"`" + h.URL, code + "`。"},
		{h.URL + "/?wait=wait_1#/inbox", code},
	} {
		joined := box.Run(0, append([]string{"join", "--no-test"}, line...)...)
		harness.Contains(t, joined.Stdout.String(), "Joined "+h.URL+" as box.")
	}
	harness.Contains(t, box.Run(2, "join", h.URL).Stderr.String(), "12 letters and digits")
	harness.Contains(t, box.Run(2, "join", code).Stderr.String(), "address must be like")
}

func TestAMachineIsRefusedOnceItsServerHasNoAPIKey(t *testing.T) {
	t.Parallel()
	h, box := harness.NewHome(t), harness.NewHome(t)
	serveWithKey(h)
	box.Run(0, "join", "--no-test", h.URL, inviteCode(h, client.InviteRequest{}))
	harness.Contains(t, box.Run(0, "doctor").Stdout.String(), "run `askbridge setup` on the server's machine")
	h.Configure()
	harness.Eventually(t, "the machine to be refused", func() bool {
		return h.Request("GET /api/auth-check", "", "Authorization", "Bearer "+joinedKey(box)).Status == 401
	})
	harness.Contains(t, box.Run(2, "notify", "Hello").Stderr.String(), "has no api_key", "anyone at a forwarded port")
}

func TestACodeWorksOnlyWhileItsMakerCouldMakeIt(t *testing.T) {
	t.Parallel()
	h, box := harness.NewHome(t), harness.NewHome(t)
	person := func(name, role string) string {
		return "[people." + name + "]\napi_key = '" + name + "-own-key-0123456789'\nrole = '" + role + "'"
	}
	codeFrom := func(name, owner string) string {
		return inviteCode(&harness.Home{T: t, URL: h.URL, Key: name + "-own-key-0123456789"}, client.InviteRequest{Owner: owner})
	}
	serveWithKey(h, person("ann", "operator"), person("bob", "operator"), person("cy", "member"), person("audrey", "auditor"))
	harness.Contains(t, h.Run(2, "invite", "--owner", "audrey").Stderr.String(), "gets no questions")
	ofRemoved, ofDemoted, forThemselves := codeFrom("ann", "cy"), codeFrom("bob", "cy"), codeFrom("bob", "bob")

	h.Configure("api_key = '"+serversKey+"'", person("bob", "member"), person("cy", "member"))
	harness.Eventually(t, "the edit to be in force", func() bool {
		return strings.Contains(h.Request("GET /api/auth-check", "", "Authorization", "Bearer bob-own-key-0123456789").Body, "member")
	})
	for _, code := range []string{ofRemoved, ofDemoted} {
		harness.Contains(t, box.Run(2, "join", "--no-test", h.URL, code).Stderr.String(), "wrong, used or expired")
	}
	box.Run(0, "join", "--no-test", h.URL, forThemselves)
}

func TestAJoinThatFailsCostsNoCodeAndLeaksNoKey(t *testing.T) {
	t.Parallel()
	h, box := harness.NewHome(t), harness.NewHome(t)
	serveWithKey(h)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s went to another host, with the headers %v", r.URL, r.Header)
	}))
	defer elsewhere.Close()
	var loseReply, redirect atomic.Bool
	target, err := url.Parse(h.URL)
	harness.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Host = target.Host; {
		case r.URL.Path == "/api/join" && loseReply.Swap(false):
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path != "/healthz" && redirect.Load():
			http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	defer front.Close()

	code := inviteCode(h, client.InviteRequest{})
	fails := func(says string, args ...string) {
		t.Helper()
		harness.Contains(t, box.Run(2, append([]string{"join", "--no-test"}, args...)...).Stderr.String(), says)
	}
	// This leads to the same port, but is no loopback address to askbridge or to Go's choice of a proxy.
	plain := strings.Replace(front.URL, "127.0.0.1", "0.0.0.0", 1)
	box.Env = append(box.Env, "HTTP_PROXY="+elsewhere.URL)
	fails("--insecure-http", plain, code)
	fails("12 letters and digits", front.URL, code[1:])
	fails("12 letters and digits", front.URL, code+"+")
	fails("the code is unused", "http://"+queuetest.FreeAddress(t), code)
	box.Write(filepath.Join(box.Dir, "file"), "")
	fails("the code is unused", front.URL, code, "--data-dir", filepath.Join(box.Dir, "file", "data"))
	harness.Contains(t, h.Run(2, "join", h.URL, code).Stderr.String(), "own server")
	redirect.Store(true)
	fails("no key follows a redirect", front.URL, code)
	redirect.Store(false)
	loseReply.Store(true)
	fails("run the same command again", front.URL, code)

	box.Run(0, "join", "--no-test", "--insecure-http", plain, code)
	listed, err := h.Client().Keys(t.Context())
	harness.Must(t, err)
	equal(t, len(listed), 2)
	box.Run(0, "status")
	redirect.Store(true)
	harness.Contains(t, box.Run(2, "status").Stderr.String(), "no key follows a redirect")

	// ASKBRIDGE_URL outranks the join, and is not sent its key.
	box.Env = append(box.Env, "ASKBRIDGE_URL="+h.URL)
	harness.Contains(t, box.Run(2, "status").Stderr.String(), "this needs a key")
}
