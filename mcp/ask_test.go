package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

// requestRecorder keeps the request that it is given, and goes no further.
type requestRecorder struct {
	Backend
	request *bridge.Request
}

func (b *requestRecorder) Ask(_ context.Context, r bridge.Request) (bridge.Ticket, error) {
	b.request = &r
	return bridge.Ticket{}, errors.New("recorded")
}

func TestEveryArgumentOfAskHumanReachesTheRequest(t *testing.T) {
	open := func(paths []string) ([]bridge.Attachment, func(), error) {
		return []bridge.Attachment{{Name: paths[0]}}, func() {}, nil
	}
	request := func(arguments map[string]any) *bridge.Request {
		backend := &requestRecorder{}
		data, _ := json.Marshal(arguments)
		_, err := askHuman(t.Context(), &Call{Backend: backend, Arguments: data, Asker: bridge.Asker{Session: "s"}, peer: &peer{openFiles: open}})
		if backend.request == nil {
			t.Fatalf("%s asks nothing: %v", data, err)
		}
		return backend.request
	}
	samples := map[any]any{"string": "x", "boolean": true, "array": []string{"x"}, "number": 600}
	plain := request(map[string]any{"question": "Which?"})
	for name, schema := range AskTools().Tools[0].InputSchema.Properties {
		arguments := map[string]any{"question": "Which?"}
		arguments[name] = samples[schema.(map[string]any)["type"]]
		if name == "questions" {
			arguments[name] = []any{map[string]any{"question": "x"}}
		}
		if reflect.DeepEqual(request(arguments), plain) {
			t.Errorf("ask_human offers %s, and askHuman leaves it out of the request", name)
		}
	}
}
