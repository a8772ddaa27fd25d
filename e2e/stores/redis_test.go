package stores

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

func TestRedisWithTLSAndAPassword(t *testing.T) {
	t.Parallel()
	tls, strangers := queuetest.NewCertificates(t), queuetest.NewCertificates(t)
	server := queuetest.StartServer(t, queuetest.Access{Password: password, TLS: tls})
	withPassword := func(password, options string) *harness.Home {
		return nodeOn(t, fmt.Sprintf("rediss://%s@%s?%s", url.UserPassword("", password), server.Address, options))
	}
	secretless := func(text string) string {
		t.Helper()
		if strings.Contains(text, "hunter2") {
			t.Errorf("the password is in:\n%s", text)
		}
		return text
	}

	h := withPassword(password, tls.Options())
	script := h.Start("ask", "Over TLS?")
	h.Respond(h.AwaitOpen(1)[0].ID, "Yes, quite")
	equal(t, script.Exits(0).Stdout.String(), "Yes, quite\n")
	secretless(h.ServerLog() + h.Run(0, "config", "print").Stdout.String() + h.Run(0, "status").Stdout.String())
	if strings.Contains(h.ServerLog(), "WARN") {
		t.Errorf("a Redis that keeps its data needs no warning:\n%s", h.ServerLog())
	}

	for fix, h := range map[string]*harness.Home{
		"check the user and password":    withPassword("hunter2-wrong", tls.Options()),
		"add ?tls_ca_file=PATH":          withPassword(password, strangers.Options()),
		"tls_cert_file and tls_key_file": withPassword(password, "tls_ca_file="+url.QueryEscape(tls.CA)),
	} {
		harness.Contains(t, secretless(h.Run(2, "serve").Stderr.String()), fix)
	}
}

func TestRedisThatCanLoseWaitsIsWarnedOf(t *testing.T) {
	t.Parallel()
	server := queuetest.StartServer(t, queuetest.Access{}, "appendonly no", "save 3600 1", "maxmemory 1gb", "maxmemory-policy volatile-lru")
	h := nodeOn(t, "redis://"+server.Address)
	warnings := []string{"set maxmemory-policy to noeviction", "since its last snapshot", "set appendonly to yes"}
	harness.Contains(t, h.Run(0, "doctor").Stdout.String(), warnings...)
	harness.Contains(t, h.Serve().Stderr.String(), warnings...)
	harness.Contains(t, h.Run(0, "doctor").Stdout.String(), warnings...)
}

func TestRedisInANewerFormatIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	h := harness.NewRedisHome(t, queuetest.StartRedis(t))
	restoreFixture(h, "format-1")
	must(redisOf(h).Set(t.Context(), "{askbridge}:format", 99, 0).Result())
	before := dumpRedis(h)
	refusedEverywhere(h, "is in format 99", "upgrade askbridge")
	equal(t, dumpRedis(h), before)
}

func TestFullRedisRefusesUntilItHasRoom(t *testing.T) {
	t.Parallel()
	server := queuetest.StartServer(t, queuetest.Access{})
	h := nodeOn(t, "redis://"+server.Address)
	ridesOutBeingFull(h, []string{"OOM", "raise its maxmemory"},
		func() { server.Do("CONFIG", "SET", "maxmemory", 1) },
		func() { server.Do("CONFIG", "SET", "maxmemory", 0) })
}

// ridesOutBeingFull checks that a full store refuses with the words, keeps what it has,
// lets a server restart, and works again once it has room.
func ridesOutBeingFull(h *harness.Home, words []string, fill, free func()) {
	t := h.T
	script := h.Start("ask", "Before?")
	id := h.AwaitOpen(1)[0].ID
	script.Stderr.Await("Ctrl-C cancels")
	// Each is larger than any gap that the store may have left.
	long := strings.Repeat("No room. ", 10_000)

	fill()
	harness.Contains(t, h.Run(2, "answer", id, long).Stderr.String(), words...)
	harness.Contains(t, h.Run(2, "ask", long).Stderr.String(), words...)
	harness.Contains(t, h.Agent(harness.Stdio).Ask(harness.Args{"question": long}).End().String(), words...)
	h.Expect(503, "GET /healthz", "")
	h.Run(0, "stop")
	equal(t, h.AwaitOpen(1)[0].ID, id)
	h.Run(2, "answer", id, long)

	free()
	h.Expect(200, "GET /healthz", "")
	h.Respond(id, long)
	equal(t, script.Exits(0).Stdout.String(), long+"\n")
	h.Create(client.Prompt{Question: long})
}
