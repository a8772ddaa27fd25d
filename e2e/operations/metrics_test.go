package operations

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

// scrape returns the sum of each series over the nodes.
func scrape(nodes ...*harness.Home) map[string]float64 {
	sums := map[string]float64{}
	for _, h := range nodes {
		for _, sample := range regexp.MustCompile(`(?m)^(askbridge_.+) (\S+)$`).FindAllStringSubmatch(h.Expect(200, "GET /metrics", "").Body, -1) {
			value, err := strconv.ParseFloat(sample[2], 64)
			harness.Must(h.T, err)
			sums[sample[1]] += value
		}
	}
	return sums
}

func expectSeries(t *testing.T, got, want map[string]float64) {
	t.Helper()
	for series, value := range want {
		if found, ok := got[series]; !ok || found != value {
			t.Errorf("%s is %v (present: %v), want %v", series, found, ok, value)
		}
	}
}

func TestMetricsAreRightOnTwoNodes(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	var refusals atomic.Int64
	hook := webhooktest.Serve(t, func(w http.ResponseWriter, _ *http.Request, _ []byte) (webhooktest.Request, bool) {
		if !mended.Load() {
			refusals.Add(1)
			w.WriteHeader(http.StatusInternalServerError)
		}
		return webhooktest.Request{}, true
	})
	redis := queuetest.StartRedis(t)
	a, b := harness.NewRedisHome(t, redis), harness.NewRedisHome(t, redis)
	a.Serve()
	a.Expect(200, "PUT /api/channels/ops", hookKeys(hook))
	b.Serve()

	first := a.Create(client.Prompt{Question: "One?"})
	harness.Eventually(t, "both nodes to show the channel as failing and behind", func() bool {
		both := scrape(a, b)
		return both[`askbridge_channel_healthy{channel="ops",type="webhook"}`] == 0 &&
			both[`askbridge_queue_length{channel="ops"}`] == 2 && both[`askbridge_queue_lag_seconds{channel="ops"}`] > 0
	})
	mended.Store(true)
	awaitDelivered(a)
	b.Respond(first.ID, "Yes")
	b.Create(client.Prompt{Question: "Two?"})
	awaitDelivered(a)

	expectSeries(t, scrape(a, b), map[string]float64{
		"askbridge_waits_created_total":                               2,
		`askbridge_waits_closed_total{status="answered"}`:             1,
		`askbridge_waits_closed_total{status="expired"}`:              0,
		"askbridge_time_to_answer_seconds_count":                      1,
		`askbridge_deliveries_total{channel="ops",outcome="sent"}`:    3,
		`askbridge_deliveries_total{channel="ops",outcome="retried"}`: float64(refusals.Load()),
	})
	for _, node := range []*harness.Home{a, b} {
		expectSeries(t, scrape(node), map[string]float64{
			"askbridge_store_up": 1, "askbridge_open_waits": 1, "askbridge_history_waits": 1,
			`askbridge_channel_healthy{channel="ops",type="webhook"}`: 1, `askbridge_queue_lag_seconds{channel="ops"}`: 0,
		})
	}

	redis.Stop()
	down := scrape(a)
	expectSeries(t, down, map[string]float64{"askbridge_store_up": 0, "askbridge_waits_created_total": 1})
	if _, claimed := down["askbridge_open_waits"]; claimed {
		t.Error("a node with no store claims to know how many waits are open")
	}
}

func TestDashboardAlertsAndManualNameRealMetrics(t *testing.T) {
	t.Parallel()
	h := withKeys(harness.NewHome(t))
	h.Serve()
	h.Expect(200, "PUT /api/channels/ops", hookKeys(webhooktest.Start(t, "standard", webhooktest.Secret)))
	h.Expect(200, "POST /api/channels/ops/test", "") // A channel has no health until it has been tried.
	h.Expect(401, "GET /metrics", "", bearer(agentKey)...)
	served := h.Expect(200, "GET /api/system/metrics", "", bearer(viewerKey)...).Body

	for _, file := range []string{"configs/alerts.yaml", "configs/grafana-dashboard.json", "docs/deploy.md"} {
		text, err := os.ReadFile(filepath.Join(harness.Root(), file))
		harness.Must(t, err)
		uses := regexp.MustCompile(`(askbridge_[a-z_]{2,})(?:\{(\w+="\w+")\})?`).FindAllStringSubmatch(string(text), -1)
		if len(uses) == 0 {
			t.Errorf("%s names no metric", file)
		}
		for _, use := range uses {
			if !regexp.MustCompile(`(?m)^(# TYPE )?` + use[1] + `\b.*` + use[2]).MatchString(served) {
				t.Errorf("%s uses %s, which is not served", file, use[0])
			}
		}
		if !strings.HasSuffix(file, ".md") {
			continue
		}
		for _, metric := range regexp.MustCompile(`# TYPE (askbridge_\w+)`).FindAllStringSubmatch(served, -1) {
			harness.Contains(t, string(text), metric[1])
		}
	}
}

func TestCountedChannelCanStillBeChecked(t *testing.T) {
	t.Parallel()
	bark := httptest.NewServer(http.NotFoundHandler())
	defer bark.Close()
	h := harness.NewHome(t)
	h.Serve()
	h.Expect(200, "PUT /api/channels/phone", `{"type": "bark", "url": "`+bark.URL+`", "device_key": "a-device-key"}`)
	harness.Contains(t, h.Expect(200, "POST /api/channels/phone/check", "").Body, "the server replies")
}
