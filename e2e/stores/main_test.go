// Package stores tests the built binary on stores that are old, full, damaged or failing over.
package stores

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestMain(m *testing.M) { harness.Main(m) }

func storeFile(h *harness.Home) string { return filepath.Join(h.DataDir(), "askbridge.db") }

// redisOf connects to a home's Redis.
func redisOf(h *harness.Home) *redis.Client {
	c := redis.NewClient(must(redis.ParseURL(h.Redis.URL)))
	h.T.Cleanup(func() { c.Close() })
	return c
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
