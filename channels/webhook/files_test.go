package webhook_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestEveryFormatNamesTheFilesAndLeadsToThem(t *testing.T) {
	for _, format := range []string{"standard", "json", "slack", "discord", "ntfy"} {
		for _, public := range []bool{true, false} {
			t.Run(fmt.Sprint(format, " ", public), func(t *testing.T) {
				var events settings
				if format == "json" {
					events = settings{"events": []string{"notification"}}
				}
				receiver, spec := receive(t, format, events)
				if !public {
					spec.PublicURL, spec.LocalURL = "", ""
				}
				s := start(t, spec)
				id, err := s.Notify(t.Context(), bridge.Asker{}, "", "Done", s.Stored(bridge.NewFile("report.txt", []byte("ok")))...)
				if err != nil {
					t.Fatal(err)
				}
				token := s.Synced(id, name).Token(bridge.Link{Channel: name, ReadOnly: true})
				body := receiver.All()[0].Body
				if contains(t, body, "report.txt"); strings.Contains(body, token) != public {
					t.Errorf("the link is wrong in %s", body)
				}
				if !public && format != "standard" && format != "json" {
					contains(t, body, "open in the askbridge console")
				}
			})
		}
	}
}
