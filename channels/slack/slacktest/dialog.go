package slacktest

import (
	"encoding/json"
	"net/url"
	"time"
)

const (
	maxInput     = 3000
	maxViewBytes = 250_000
)

// trigger is the right to open one dialog, which a tap gives for a short time.
type trigger struct {
	user    string
	expires time.Time
	spent   bool
}

// Dialog is a modal that is open for one person.
type Dialog struct {
	id, user string
	view     view
}

type view struct {
	Type       string `json:"type"`
	Title      *node  `json:"title"`
	Submit     *node  `json:"submit"`
	Close      *node  `json:"close"`
	CallbackID string `json:"callback_id"`
	Metadata   string `json:"private_metadata"`
	Blocks     []node `json:"blocks"`
}

// Body returns what the person reads in the dialog.
func (d Dialog) Body() string { return readable(d.view.Blocks) }

func (s *Server) openView(args url.Values) object {
	var v view
	if raw := args.Get("view"); len(raw) > maxViewBytes || json.Unmarshal([]byte(raw), &v) != nil {
		return refuse("invalid_arguments")
	}
	t := s.triggers[args.Get("trigger_id")]
	switch problems := v.check(); {
	case len(problems) > 0:
		return refuse("invalid_arguments", problems...)
	case t == nil:
		return refuse("invalid_trigger_id")
	case t.spent:
		return refuse("exchanged_trigger_id")
	case time.Now().After(t.expires):
		return refuse("expired_trigger_id")
	}
	t.spent = true
	d := Dialog{id: s.newID("V"), user: t.user, view: v}
	s.dialogs[t.user] = d
	return object{"view": object{"id": d.id}}
}

func (v view) check() []string {
	c := checker{problems: checkBlocks(v.Blocks, maxViewBlocks)}
	c.require("/view/type", v.Type == "modal", "must be modal")
	c.plain("/view/title", v.Title, 24)
	if v.Submit != nil || len(elements(v.Blocks, "plain_text_input")) > 0 {
		c.plain("/view/submit", v.Submit, 24)
	}
	if v.Close != nil {
		c.plain("/view/close", v.Close, 24)
	}
	c.length("/view/private_metadata", v.Metadata, 0, 3000)
	c.length("/view/callback_id", v.CallbackID, 0, 255)
	return c.problems
}

// WaitDialog waits until a dialog is open for a person.
func (s *Server) WaitDialog(user string) (d Dialog) {
	s.t.Helper()
	s.await("a dialog for "+user, func() (ok bool) {
		d, ok = s.dialogs[user]
		return ok
	})
	return d
}

// Submit types text into a dialog's input and sends it. The dialog closes unless the Ack has an Error.
func (s *Server) Submit(d Dialog, text string) Ack {
	s.t.Helper()
	inputs := elements(d.view.Blocks, "plain_text_input")
	if len(inputs) != 1 || units(text) > maxInput {
		s.t.Fatalf("slacktest: cannot type %d characters into a dialog with %d inputs", units(text), len(inputs))
	}
	values := object{inputs[0].BlockID: object{inputs[0].ActionID: object{"type": "plain_text_input", "value": text}}}
	return s.submit(d, values)
}

func (s *Server) submit(d Dialog, values object) Ack {
	ack := s.exchange(func() string {
		return s.send(object{"type": "interactive", "accepts_response_payload": true, "payload": object{
			"type": "view_submission", "team": object{"id": "T01"}, "user": wireUser(d.user),
			"view": object{
				"id": d.id, "type": "modal", "callback_id": d.view.CallbackID, "private_metadata": d.view.Metadata,
				"state": object{"values": values},
			},
		}})
	})
	if ack.Error == "" {
		defer s.lock()()
		delete(s.dialogs, d.user)
	}
	return ack
}
