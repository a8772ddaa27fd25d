package webhooktest

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"
)

// Topic is the topic in an ntfy receiver's URL.
const Topic = "ntfy-topic-token"

// NtfyQuota is how many messages ntfy.sh takes in a day. One that replaces another counts too.
const NtfyQuota = 250

// ntfyOverQuota is the body of the refusal past that. It comes with no Retry-After.
const ntfyOverQuota = `{"code":42908,"http":429,"error":"limit reached: daily message quota reached","link":"https://ntfy.sh/docs/publish/#limitations"}`

var ntfyID = regexp.MustCompile(`^[-_A-Za-z0-9]{1,64}$`)

// Ntfy is a message as published to ntfy.
type Ntfy struct {
	Topic, Title, Message, Click string
	SequenceID                   string `json:"sequence_id"`
	// Priority is 0 for the default. 1 and 2 make no sound.
	Priority int
	Actions  []Action
}

// Action is a button on an ntfy message.
type Action struct {
	Action, Label, URL, Method, Body string
	Headers                          map[string]string
	Clear                            bool
}

// Request returns what a phone sends when an "http" action is tapped.
func (a Action) Request(ctx context.Context) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, cmp.Or(a.Method, http.MethodPost), a.URL, strings.NewReader(a.Body))
	if err != nil {
		return nil, err
	}
	for name, value := range a.Headers {
		req.Header.Set(name, value)
	}
	return req, nil
}

// readNtfy has the limits of ntfy 2.21 with its default settings.
func readNtfy(r *Request) error {
	m := &r.Ntfy
	if err := decode(r.Body, m); err != nil {
		return err
	}
	r.Text = m.Title + "\n" + m.Message
	problems := []error{
		need(len(r.Body) < 8192, "JSON body too large"),
		need(len(m.Message) < 4096, "a message of 4096 bytes becomes an attachment"),
		need(m.Topic == Topic, "the topic is wrong"),
		need(m.SequenceID == "" || ntfyID.MatchString(m.SequenceID), "sequence ID invalid"),
		need(0 <= m.Priority && m.Priority <= 5, "priority invalid"),
		need(len(m.Actions) <= 3, "only 3 actions allowed"),
	}
	for _, a := range m.Actions {
		problems = append(problems,
			need((a.Action == "http" || a.Action == "view") && a.Label != "" && a.URL != "", "an action lacks its kind, label or url"),
			need(a.Body == "" || a.Method != http.MethodGet, "an action has a body with GET"))
	}
	return errors.Join(problems...)
}
