// Package stores tests the built binary on stores that are old, full, damaged or failing over.
package stores

import (
	"flag"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

func TestMain(m *testing.M) {
	// These tests mostly wait on Redis's timers, so more of them fit than there are cores.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	harness.MainWithOwnBinary(m)
}

// nodeOn returns a home whose server has this redis_url.
func nodeOn(t *testing.T, url string) *harness.Home {
	return harness.NewRedisHome(t, &queuetest.Redis{URL: url})
}

// refusedEverywhere checks that each command that needs a server fails, and says the words.
func refusedEverywhere(h *harness.Home, words ...string) {
	h.T.Helper()
	harness.Contains(h.T, h.Run(2, "serve").Stderr.String(), words...)
	harness.Contains(h.T, h.Run(2, "ask", "Ship?").Stderr.String(), words...)
	harness.Contains(h.T, h.Agent(harness.Stdio).Ask(harness.Args{"question": "Ship?"}).End().String(), words...)
	harness.Contains(h.T, h.Run(1, "doctor").Stdout.String(), words...)
}

func storeFile(h *harness.Home) string { return filepath.Join(h.DataDir(), "askbridge.db") }

// redisOf connects to a home's Redis.
func redisOf(h *harness.Home) *redis.Client {
	c := redis.NewClient(must(redis.ParseURL(h.Redis.URL)))
	h.T.Cleanup(func() { c.Close() })
	return c
}

// telegramTable is a channel to Ada's private chat, with no pacing.
func telegramTable(tg *telegramtest.Server) string {
	return fmt.Sprintf("[channels.phone]\ntype = 'telegram'\ntoken = '%s'\nchat_id = %d\napi_url = '%s'\nmessages_per_minute = 0",
		telegramtest.Token, telegramtest.Ada, tg.URL)
}

func awaitDelivered(h *harness.Home) {
	harness.Eventually(h.T, "the channels to catch up", func() bool {
		return !slices.ContainsFunc(must(h.Client().Channels(h.T.Context())), func(c client.Channel) bool { return c.Queued > 0 })
	})
}

func result(h *harness.Home, id string) client.Result {
	return must(h.Client().Result(h.T.Context(), id, client.Poll{}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}
