package wizard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/skip2/go-qrcode"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/setup"
)

// save tries a channel's keys on its service, and only then lets them replace any that work.
func (w *Wizard) save(ctx context.Context, name string, keys map[string]any) error {
	var check setup.Check
	if err := w.post(ctx, channelPath(name, "/check"), keys, &check); err != nil {
		return err
	}
	if !check.OK {
		return &client.Error{Message: check.Message}
	}
	if err := w.server.Do(ctx, http.MethodPut, channelPath(name, ""), keys, nil); err != nil {
		return err
	}
	w.say("Added the channel %s.", name)
	return nil
}

// signed reports whether a webhook's receiver is one that checks signatures.
func signed(keys map[string]any) bool {
	return keys["format"] == nil || keys["format"] == "standard" || keys["format"] == "json"
}

func (w *Wizard) saveWebhook(ctx context.Context, name string, keys map[string]any) error {
	if keys["secret"] != nil || !signed(keys) {
		return w.save(ctx, name, keys)
	}
	keys["secret"] = setup.NewWebhookSecret()
	if err := w.save(ctx, name, keys); err != nil {
		return err
	}
	w.say("Give your receiver this secret, to check signatures with. It is not shown again.\n\n  %s\n", keys["secret"])
	if !w.Interactive || w.NoTest {
		return nil
	}
	ready, err := confirm(ctx, "Send a test question?", "Start the receiver with its secret first.", true)
	w.NoTest = !*ready
	return err
}

// pair shows a Telegram link, and returns once the server has seen it opened.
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
	w.drawCode(p.Link)
	w.say("%s", p.Link)

	ctx, cancel := context.WithTimeout(ctx, w.Patience)
	defer cancel()
	for said := ""; p.Status == setup.Waiting && err == nil; {
		p.Problem = ""
		if err = w.post(ctx, "/api/pairings/"+p.ID+"/poll", nil, &p); p.Problem != "" && p.Problem != said {
			said = p.Problem
			w.say("Still trying: %s", said)
		}
	}
	if p.Status == setup.Expired || errors.Is(err, context.DeadlineExceeded) {
		return errors.New("nobody opened the link in time; run `askbridge setup telegram` for a new one")
	}
	if err == nil {
		w.say("\nPaired %s with %s, as the channel %s.", p.Bot, terminal.Line(p.Person, 80), name)
	}
	return err
}

// drawCode sets its own colours, because not every camera reads the inverse that a light theme would give.
func (w *Wizard) drawCode(link string) {
	if code, err := qrcode.New(link, qrcode.Low); err == nil && terminal.Is(w.Out) {
		for line := range strings.Lines(code.ToSmallString(false)) {
			fmt.Fprintf(w.Out, "\x1b[97;40m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
		}
	}
}
