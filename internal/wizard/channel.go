package wizard

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/setup"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// addChannel pairs a channel, or else tries its keys on its service, and only then lets them replace any that work.
func (w *Wizard) addChannel(ctx context.Context, k channels.Kind, name string, keys map[string]any) error {
	if k.Pair != nil {
		return w.pair(ctx, name, keys)
	}
	var generated string
	for _, in := range k.Inputs {
		if in.Generate != nil && keys[in.Key] == nil {
			if secret := in.Generate(keys); secret != "" {
				keys[in.Key] = secret
				generated += fmt.Sprintf("%s It is not shown again.\n\n  %s\n", in.Help, secret)
			}
		}
	}
	var check setup.Check
	if err := w.post(ctx, channelPath(name, "/check"), keys, &check); err != nil {
		return err
	} else if !check.OK {
		return &client.Error{Message: check.Message}
	}
	if err := w.server.Do(ctx, http.MethodPut, channelPath(name, ""), keys, nil); err != nil {
		return err
	}
	if w.say("Added the channel %s.", name); generated == "" {
		return nil
	}
	if w.say("%s", generated); !w.Interactive || w.NoTest {
		return nil
	}
	ready, err := confirm(ctx, "Send a test question?", "Start the receiver with its secret first.", true)
	w.NoTest = !*ready
	return err
}

// pair shows a link, and returns once the server has seen it opened.
func (w *Wizard) pair(ctx context.Context, name string, keys map[string]any) error {
	var p setup.Pairing
	err := w.post(ctx, channelPath(name, "/pairing"), keys, &p)
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == "already-paired" {
		w.say("%v", err)
		return nil
	}
	if err != nil {
		return err
	}
	w.say("\nOpen this on your phone, then press Start. Whoever does so first is the only one who may answer.\n")
	terminal.DrawQR(w.Out, p.Link)
	w.say("%s", p.Link)

	ctx, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	for said := ""; p.Status == setup.Waiting && err == nil; {
		p.Problem = ""
		if err = w.post(ctx, "/api/pairings/"+p.ID+"/poll", nil, &p); p.Problem != "" && p.Problem != said {
			said = p.Problem
			w.say("Still trying: %s", said)
		}
	}
	if p.Status == setup.Expired || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("nobody opened the link in time; run `askbridge setup %s` for a new one", keys["type"])
	}
	if err == nil {
		w.say("\nPaired %s with %s, as the channel %s.", p.Bot, terminal.Line(p.Person, 80), name)
	}
	return err
}
