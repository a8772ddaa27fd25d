package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// PrintEvents writes a line for each event of an exported log, as they come: when, what, who, and the rest.
func PrintEvents(out io.Writer, lines io.Reader) error {
	decoder := json.NewDecoder(lines)
	decoder.UseNumber()
	for {
		var e client.Event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s  %-20s  %s\n", e.At.Local().Format(time.DateTime), terminal.Line(e.Type, 40), eventDetails(e.Data)); err != nil {
			return err
		}
	}
}

// eventDetails puts the subject and the actor first. Values are quoted where they could pass for another field.
func eventDetails(data map[string]any) string {
	first := []string{"name", "waitId", "by", "person", "via"}
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(data)), func(key string) bool {
		return key == "type" || key == "changes" || slices.Contains(first, key)
	})
	var parts []string
	for _, key := range append(first, rest...) {
		if value := data[key]; value != nil && value != "" {
			parts = append(parts, quoted(key)+"="+quoted(value))
		}
	}
	text := strings.Join(parts, " ")
	changes, _ := data["changes"].([]any)
	for _, item := range changes {
		change, _ := item.(map[string]any)
		text += fmt.Sprintf("\n    %s: %s -> %s", quoted(change["setting"]), quoted(cmp.Or[any](change["from"], "(unset)")), quoted(cmp.Or[any](change["to"], "(unset)")))
	}
	return text
}

func quoted(value any) string {
	text := terminal.Line(fmt.Sprint(value), 200)
	if text == "" || strings.ContainsAny(text, ` ="`) {
		return fmt.Sprintf("%q", text)
	}
	return text
}
