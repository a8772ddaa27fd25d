package turn

import (
	"cmp"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/client"
)

// The times that a history line may hold, in Unix milliseconds: 2001 to 2286.
// A time in seconds or microseconds falls outside.
const minMillis, maxMillis = 1e12, 1e13

type historyLine struct {
	ID          string   `json:"id"`
	SessionID   string   `json:"sessionId"`
	Context     string   `json:"context"`
	Question    string   `json:"question"`
	Options     []string `json:"options"`
	AgentName   string   `json:"agentName"`
	CreatedAt   float64  `json:"createdAt"`
	ExpiresAt   float64  `json:"expiresAt"`
	ResolvedAt  float64  `json:"resolvedAt"`
	Resolution  string   `json:"resolution"`
	UserMessage string   `json:"userMessage"`
}

// IsHistory reports whether a JSON object looks like a line of turn-mcp-web's history file.
func IsHistory(line []byte) bool {
	fields, _ := jsonarg.Object(line)
	return fields["id"] != nil || fields["resolvedAt"] != nil
}

// HistoryWait turns a line of turn-mcp-web's history file into a closed wait. An
// answer counts as collected, so that no later question can attach to it. Any
// error is a *bridge.InvalidError.
func HistoryWait(line []byte) (bridge.Wait, error) {
	var h historyLine
	if err := jsonarg.DecodeKnown(line, &h); err != nil {
		return bridge.Wait{}, err
	}
	h.CreatedAt = cmp.Or(h.CreatedAt, h.ResolvedAt)
	end := map[string]struct {
		status bridge.Status
		event  bridge.EventType
	}{
		"message": {bridge.Answered, bridge.EventResponded}, "timeout": {bridge.Expired, bridge.EventTimeout},
		"canceled": {bridge.Canceled, bridge.EventCanceled}, "interrupted": {bridge.Interrupted, bridge.EventInterrupted},
	}[h.Resolution]
	const timeRule = "must be a time in Unix milliseconds"
	switch {
	case h.ID == "":
		return bridge.Wait{}, bridge.Invalid("id", "is required")
	case !isMillis(h.ResolvedAt):
		return bridge.Wait{}, bridge.Invalid("resolvedAt", timeRule)
	case !isMillis(h.CreatedAt):
		return bridge.Wait{}, bridge.Invalid("createdAt", timeRule)
	case h.ExpiresAt != 0 && !isMillis(h.ExpiresAt):
		return bridge.Wait{}, bridge.Invalid("expiresAt", timeRule+", or 0")
	case end.status == "":
		return bridge.Wait{}, bridge.Invalid("resolution", "must be message, timeout, canceled or interrupted")
	}

	// The file records no credential or surface, so the tool's name stands for them.
	w := bridge.Wait{
		ID:       h.ID,
		Question: bridge.Question{Text: h.Question, Context: h.Context, Options: h.Options},
		Asker: bridge.Asker{
			Credential: Command,
			Session:    cmp.Or(bridge.Label(h.SessionID, bridge.MaxLabel), Command),
			Agent:      bridge.Label(h.AgentName, bridge.MaxLabel),
		},
		Status: end.status, CreatedAt: fromMillis(h.CreatedAt), Deadline: fromMillis(h.ExpiresAt), ClosedAt: fromMillis(h.ResolvedAt),
	}
	w.Events = []bridge.Event{
		{Rev: 1, Type: bridge.EventCreated, At: w.CreatedAt, Deadline: w.Deadline},
		{Rev: 2, Type: end.event, At: w.ClosedAt},
		{Rev: 3, Type: bridge.EventResolved, At: w.ClosedAt},
	}
	if w.Status == bridge.Answered {
		w.Answer.Text, w.ClosedBy.Via, w.CollectedAt = h.UserMessage, Command, w.ClosedAt
	}
	return w, nil
}

func isMillis(n float64) bool { return n >= minMillis && n < maxMillis }

func fromMillis(n float64) time.Time { return client.Time(int64(n)).UTC() }
