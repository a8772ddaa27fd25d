package operations

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/queue/storetest"
	"github.com/askbridge/askbridge/web/client"
)

// listed returns a field of each item in a reply's list.
func listed(h *harness.Home, path, list, field string) string {
	var values []string
	for _, item := range h.Expect(200, "GET "+path, "").JSON[list].([]any) {
		values = append(values, fmt.Sprint(item.(harness.Args)[field]))
	}
	return strings.Join(values, "|")
}

func onBothStores(t *testing.T, test func(*testing.T, *harness.Home)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { t.Parallel(); test(t, harness.NewHome(t)) })
	t.Run("redis", func(t *testing.T) { t.Parallel(); test(t, harness.NewRedisHome(t, queuetest.StartRedis(t))) })
}

func TestSearchFindsByWordsProjectAgentAndAnswerer(t *testing.T) {
	onBothStores(t, func(t *testing.T, h *harness.Home) {
		h.Serve()
		ask := func(question, answer string, from client.Origin) client.Wait {
			w, _, err := h.Client().Create(t.Context(), client.Question{Prompt: client.Prompt{Question: question}, Origin: from})
			harness.Must(t, err)
			h.Respond(w.ID, answer)
			return w
		}
		first := ask("Drop table orders?", "On staging", client.Origin{SessionID: "run-1", Project: "web shop", Conversation: "c"})
		ask("Is the table a drop for the shop?", "Ask the operator", client.Origin{SessionID: "run-10", Project: "blog", AgentName: "Scribe"})
		h.Run(0, "rename", first.Agent.Name, "Ledger")

		const one, two, both = "run-1", "run-10", "run-10|run-1"
		for query, want := range map[string]string{
			"table DROP": both, `"drop table"`: one, "staging orders": one, "staging blog": "",
			"shop": both, "project:shop": one, `project:"web shop"`: one,
			"scribe": two, "agent:scribe": two, "agent:table": "", "agent:" + first.Agent.Name: one, "ledger drop": one,
			"by:operator": both, "by:staging": "",
		} {
			if got := listed(h, "/api/history?q="+url.QueryEscape(query), "history", "sessionId"); got != want {
				t.Errorf("%s finds %q, want %q", query, got, want)
			}
		}
		storetest.Equal(t, listed(h, "/api/history?sessionId=run-1", "history", "sessionId"), both)
		storetest.Equal(t, listed(h, "/api/history?session=run-1", "history", "sessionId"), one)
		storetest.Equal(t, listed(h, "/api/history?session=run-1&q=drop", "history", "sessionId"), one)
		harness.Contains(t, h.Expect(400, "GET /api/history?exactTotal=perhaps", "").Body, "exactTotal must be true or false")

		for _, words := range [][]string{{"drop table"}, {"table", "project:web shop"}} {
			if table := h.Run(0, append([]string{"history"}, words...)...).Stdout.String(); !strings.Contains(table, "On staging") || strings.Contains(table, "blog") {
				t.Errorf("history %q lists\n%s", words, table)
			}
		}
	})
}

func TestLongHistoryKeepsNamedSessionsAndNeedNotBeCounted(t *testing.T) {
	onBothStores(t, func(t *testing.T, h *harness.Home) {
		h.Serve()
		var file strings.Builder
		for _, session := range []string{"named", "unnamed"} {
			file.WriteString(strings.Replace(historyLine("wait_"+session, time.Hour), "stdio-0", session, 1))
		}
		for i := range 1001 {
			file.WriteString(historyLine(fmt.Sprint("wait_", i), time.Minute))
		}
		importText(h, file.String())

		storetest.Equal(t, listed(h, "/api/sessions", "sessions", "sessionId"), "stdio-0")
		for _, name := range []string{"Launch", "Launch day"} {
			h.Expect(200, "POST /api/sessions/name", fmt.Sprintf(`{"sessionId": "named", "name": %q}`, name))
			storetest.Equal(t, listed(h, "/api/sessions", "sessions", "name"), "|"+name)
		}
		storetest.Equal(t, listed(h, "/api/sessions", "sessions", "interactionCount"), "1001|1")

		for query, want := range map[string][]any{
			"limit=25":                             {1003.0, nil},
			"limit=25&exactTotal=false":            {1000.0, false},
			"limit=25&exactTotal=false&offset=975": {1003.0, true},
		} {
			page := h.Expect(200, "GET /api/history?q=ship+tests&"+query, "").JSON
			storetest.Equal(t, []any{page["total"], page["exactTotal"]}, want)
			storetest.Equal(t, []any{page["count"], page["pagination"].(harness.Args)["hasMore"]}, []any{25.0, true})
		}
		harness.Contains(t, h.Run(0, "history", "ship").Stderr.String(), "the newest 20 of at least 1000")
	})
}
