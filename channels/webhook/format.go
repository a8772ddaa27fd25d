package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// programParallel is how many waits go to a program at once. People's formats send
// one at a time, so that messages appear in the order asked.
const programParallel = 8

// eventReminder is not among a wait's own events, because each channel has its own reminders.
const eventReminder bridge.EventType = "wait_reminder"

// format is all that differs between kinds of receiver.
type format struct {
	url string
	// names spells each event that the format can send. defaults are sent when the
	// config names none; nil is all.
	names    map[bridge.EventType]string
	defaults []string

	body func(event) []byte
	// plain, if set, is the body to send when the receiver refuses the markup in the first.
	plain func(event) []byte
	// sign adds the headers that name the event and vouch for its body.
	sign func(h http.Header, e event, body []byte)
	// replaces is set when a request takes the place of the wait's last, so a repeat says nothing.
	replaces bool
	// retry404 is set when a 404 may only mean that a tunnel is down or a deployment is under way.
	retry404 bool

	// replies, if set, is the ntfy topic to which the buttons publish.
	replies *url.URL

	// program is set when a program reads the events, and not a person.
	program bool

	perMinute, burst int
	hint             string
}

func newFormat(spec channels.Spec, keys settings, target *url.URL) (format, error) {
	if (keys.ReplyTopic || keys.ReplyURL != "") && !strings.EqualFold(keys.Format, "ntfy") {
		return format{}, errors.New(`reply_url and reply_topic are only for format = "ntfy"; leave them out`)
	}
	switch strings.ToLower(keys.Format) {
	case "standard":
		return standardFormat(spec, keys, target)
	case "json":
		return jsonFormat(spec, keys, target), nil
	case "slack":
		return slackFormat(spec, keys, target), nil
	case "discord":
		return discordFormat(spec, keys, target), nil
	case "ntfy":
		return ntfyFormat(spec, keys, target)
	default:
		return format{}, errors.New("format must be standard, json, slack, discord or ntfy")
	}
}

// filter returns the names of the events to send. An item may be a list with commas.
func (f format) filter(items []string) ([]string, error) {
	known := slices.Compact(slices.Sorted(maps.Values(f.names)))
	wanted := strings.Fields(strings.ReplaceAll(strings.Join(items, " "), ",", " "))
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("events has %q; this format has %s", name, strings.Join(known, ", "))
		}
	}
	switch {
	case len(wanted) > 0:
		return wanted, nil
	case f.defaults != nil:
		return f.defaults, nil
	default:
		return known, nil
	}
}

// event is one of a wait's events, to be sent. The wait may have moved on since.
type event struct {
	bridge.Event
	name string
	wait bridge.View
}

// id is the same on every attempt and on every node.
func (e event) id() string {
	if e.Type == eventReminder {
		return fmt.Sprintf("%s_reminder_%d", e.wait.ID, e.wait.Reminder)
	}
	return fmt.Sprintf("%s_%d", e.wait.ID, e.Rev)
}

// time returns when the event happened, in ISO 8601.
func (e event) time() string { return e.At.UTC().Format("2006-01-02T15:04:05.000Z") }

// snapshot returns the wait as the event left it, so that an event which is sent late, or
// again, tells the same story.
func (e event) snapshot() bridge.View {
	v := e.wait
	if e.Type != bridge.EventCreated && e.Type != bridge.EventExtended {
		return v
	}
	v.Status, v.Deadline, v.GraceEnds, v.StoppedWaiting = bridge.Pending, e.Deadline, time.Time{}, false
	v.Answer, v.ClosedBy = bridge.Answer{}, bridge.Actor{}
	v.Quorum.Votes = slices.DeleteFunc(slices.Clone(v.Quorum.Votes), func(vote bridge.Vote) bool { return !vote.At.Before(e.At) })
	if e.Type == bridge.EventCreated || !e.Deadline.IsZero() {
		v.Frozen = 0
	}
	return v
}

// programLink returns what makes a program's reply links. With no public
// address, a receiver on this machine is given the local one. A wait under a rule
// has no link that answers.
func programLink(spec channels.Spec, target *url.URL) (link func(bridge.View) string, hint string) {
	var base string
	switch {
	case spec.Reachable():
		base = spec.PublicURL
	case channels.OnThisMachine(target) && spec.LocalURL != "":
		base = strings.TrimSuffix(spec.LocalURL, "/")
	default:
		hint = spec.PublicURLHint("events carry no replyUrl")
	}
	return func(v bridge.View) string {
		if base == "" || v.Ruled() {
			return ""
		}
		return base + "/r/" + v.AnswerToken
	}, hint
}

type object = map[string]any

// marshal leaves < > & as they are, since no body is HTML and sizes are tight.
func marshal(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // plain fields cannot fail
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
