package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// byFileAlone has a home's commands learn the server's address and data folder only from the config, which it returns.
func byFileAlone(h *harness.Home) string {
	h.Env = append(h.Env, "ASKBRIDGE_LISTEN=")
	return fmt.Sprintf("listen = '%s'\ndata_dir = 'elsewhere'\n", strings.TrimPrefix(h.URL, "http://"))
}

func TestClientsReachTheServerWhileItsConfigIsBroken(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{"no key": "", "keys": keys} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t)
			place := byFileAlone(h)
			h.Configure(place)
			server := h.Serve()
			// The copy that clients go by must follow a good edit.
			h.Configure(place, "language = 'en'", settings)
			server.Stderr.Await("the edited config is in force")
			if settings != "" {
				h.Key = operatorKey
			}
			h.Configure(place, settings, "[channels.phone")

			harness.Contains(t, h.Run(0, "away", "on").Stderr.String(), "running server's settings", "config.toml:", "not valid TOML")
			hook := startHook(h, "claude", permissionEvent)
			h.Run(0, "answer", h.AwaitOpen(1)[0].ID, "yes")
			harness.Contains(t, decision(hook), `"allow"`)
			call := h.Agent(harness.Stdio).Ask(harness.Args{"question": "Which?"})
			h.Respond(h.AwaitOpen(1)[0].ID, "That one")
			call.Answered("That one")
			h.Start("status").Stdout.Await(h.URL)

			h.Run(0, "stop")
			server.Exits(0)
			harness.Contains(t, h.Run(2, "ask", "Anyone?").Stderr.String(), "not valid TOML")
			copies, _ := filepath.Glob(filepath.Join(h.DataDir(), "running-*"))
			equal(t, len(copies), 0)
		})
	}
}

func TestClientsReachTheServerAfterAnEditThatItRefused(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	place := byFileAlone(h)
	h.Configure(place, keys)
	h.Key = operatorKey
	server := h.Serve()
	id := h.Create(client.Prompt{Question: "Deploy?"}).ID
	copies, _ := filepath.Glob(filepath.Join(h.DataDir(), "running-*"))
	info, err := os.Stat(copies[0])
	harness.Must(t, err)
	equal(t, info.Mode().Perm(), 0o600)

	// The edit keeps the keys, since even a refused one shuts out those that it drops.
	h.Configure(place, keys, "[people.ann]", "telegrm = 1")
	server.Stderr.Await("the edited config is not in force")
	harness.Contains(t, h.Run(0, "list").Stdout.String(), id)
	harness.Must(t, os.Remove(h.ConfigPath()))
	harness.Contains(t, h.Run(0, "list").Stdout.String(), id)
	h.Configure(strings.Replace(place, "elsewhere", "moved", 1), keys)
	harness.Contains(t, h.Run(0, "stop").Stderr.String(), "data_dir changes only with a restart", "Stopped")
	server.Exits(0)
}

func TestDeletingARefusedConfigLeavesTheKeysOn(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Configure(keys)
	h.Key = operatorKey
	server := h.Serve()
	h.Configure(keys, "[people.ann]", "telegrm = 1")
	server.Stderr.Await("the edited config is not in force")
	harness.Must(t, os.Remove(h.ConfigPath()))

	// Nothing signals a reload that does not happen, so this watches for several of the server's looks at the file.
	h.Key = ""
	for until := time.Now().Add(3 * time.Second); time.Now().Before(until); {
		h.Expect(401, "GET /api/waits", "")
		<-time.After(250 * time.Millisecond)
	}
}

func TestTheCopyOfAKilledServersConfigHidesNoMistake(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Configure(keys)
	h.Serve().Kill()
	h.Configure("api_key = ")
	harness.Contains(t, h.Run(2, "status").Stderr.String(), "askbridge: "+h.ConfigPath(), "not valid TOML")
}
