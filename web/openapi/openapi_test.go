package openapi

import (
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/askbridge/askbridge/web/client"
)

// Real replies are checked end to end, but they leave out each field that is empty.
func TestEveryFieldOfTheClientIsDescribed(t *testing.T) {
	var document struct {
		Components struct {
			Schemas map[string]struct{ Properties map[string]any }
		}
	}
	if err := yaml.Unmarshal([]byte(components), &document); err != nil {
		t.Fatal(err)
	}
	for _, value := range []any{
		client.Question{}, client.Created{}, client.Wait{}, client.Thread{}, client.Approvals{}, client.Result{}, client.Image{},
		client.FormQuestion{}, client.FormReply{}, client.FormAnswer{},
		client.Agent{}, client.NewMessage{}, client.Message{},
		client.Reply{}, client.Channel{}, client.ChannelType{}, client.Health{}, client.ImportReport{}, client.Error{},
	} {
		typ := reflect.TypeOf(value)
		for _, field := range reflect.VisibleFields(typ) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && name != "-" && document.Components.Schemas[typ.Name()].Properties[name] == nil {
				t.Errorf("add %s to the schema %s in components.yaml", name, typ.Name())
			}
		}
	}
}
