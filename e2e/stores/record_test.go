package stores

import (
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

func TestDamagedRecordCostsOnlyItself(t *testing.T) {
	t.Parallel()
	h := harness.NewRedisHome(t, queuetest.StartRedis(t))
	h.Serve()
	raw := redis.NewClient(must(redis.ParseURL(h.Redis.URL)))
	defer raw.Close()
	var ids []string
	for _, question := range []string{"Closed and damaged?", "Closed?", "Open and damaged?", "Open?"} {
		ids = append(ids, h.Create(client.Prompt{Question: question}).ID)
	}
	h.Respond(ids[0], "a")
	h.Respond(ids[1], "b")
	for _, id := range []string{ids[0], ids[2]} {
		harness.Must(t, raw.HSet(t.Context(), "{askbridge}:wait:"+id, "record", "{").Err())
	}
	harness.Must(t, raw.XAdd(t.Context(), &redis.XAddArgs{Stream: "{askbridge}:log", Values: []any{"entry", "{"}}).Err())

	equal(t, h.AwaitOpen(1)[0].ID, ids[3])
	harness.Contains(t, h.Expect(200, "GET /api/history", "").Body, ids[1])
	harness.Contains(t, h.Expect(200, "GET /api/events", "").Body, "wait_created")
	harness.Contains(t, h.Run(2, "answer", ids[0], "c").Stderr.String(), ids[0], "is damaged")
	export := h.Run(2, "export")
	harness.Contains(t, export.Stdout.String(), `"text":"Closed?"`, `"text":"Open?"`, "wait_responded")
	harness.Contains(t, export.Stderr.String(), "incomplete")

	h.Configure("[waits]\nretention = '1s'")
	harness.Eventually(t, "retention to get past the damaged wait", func() bool { return h.Request("GET /api/waits/"+ids[1], "").Status == 404 })
}
