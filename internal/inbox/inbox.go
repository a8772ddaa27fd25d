// Package inbox shows open waits in a terminal and takes their answers.
//
// One wait is in front at a time, and a line goes to that wait or to none. Two rules
// keep a line from a wait that it was not typed for. A line that was begun before the
// wait was shown is not sent. And when a wait closes without the person's doing, they
// may still be composing where we cannot see it, so the next one takes no answer until
// they have pressed Enter.
package inbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/askbridge/askbridge/web/client"
)

const (
	requestTimeout = 10 * time.Second
	// pasteGap passes after a line before another wait takes answers, so that the rest of a paste arrives first.
	pasteGap = 150 * time.Millisecond
)

// Help lists what can be typed.
const Help = `  2           choose an option; 1,3 chooses several where that is allowed
  any text    send it as the answer
  /text TEXT  send TEXT, even if it looks like a number or a command
  /back       return to the previous question of a form
  /next       leave this wait open and show the next
  /list       list the open waits
  /cancel     close this wait with no answer
  /quit       leave, as Ctrl-C and Ctrl-D do; the waits stay open
  Alt-Enter starts a new line, and Up brings back the last one.`

type inbox struct {
	screen *Screen
	// server is the last one that was reached, and offline says that it has gone since.
	server  *client.Client
	offline bool
	// queue holds the open waits in the order that they are shown.
	queue []client.Wait
	// shownAt is when queue[0] came to the front, and zero if it has yet to.
	shownAt time.Time
	// held is set from when a wait closes in front of the person until they press Enter.
	held bool
	// finished holds the waits closed from here, which a list read just before may still have.
	finished map[string]bool
	// forms holds the answers so far to each form that has been shown.
	forms map[string][]client.FormReply
}

// Run serves the person at screen until they leave, ctx ends or the server refuses the key.
func Run(ctx context.Context, screen *Screen, connect Connect) error {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	updates := make(chan update)
	watcher.Go(func() { watch(ctx, connect, updates) })

	in := &inbox{screen: screen, finished: map[string]bool{}, forms: map[string][]client.FormReply{}}
	for {
		select {
		case <-ctx.Done():
			return nil
		case u := <-updates:
			if _, answered := errors.AsType[*client.Error](u.err); answered && !client.Temporary(u.err) {
				return u.err
			}
			in.update(ctx, u)
		case <-screen.typed:
			lines, ended := screen.take()
			for _, line := range lines {
				if strings.TrimSpace(line.text) == "/quit" {
					return nil
				}
				in.handle(ctx, line)
			}
			if ended {
				return nil
			}
		}
		in.present()
	}
}

func (in *inbox) update(ctx context.Context, u update) {
	if u.err != nil {
		if !in.offline {
			in.screen.say("Waiting for the server: %v", u.err)
		}
		in.offline = true
		return
	}
	switch {
	case in.server == nil:
		in.screen.say("Watching for questions. Type /help for help.")
	case in.offline:
		in.screen.say("The server is back.")
	}
	in.server, in.offline = u.server, false

	open := make(map[string]client.Wait, len(u.waits))
	for _, w := range u.waits {
		open[w.ID] = w
	}
	var queue []client.Wait
	for i, old := range in.queue {
		w, still := open[old.ID]
		delete(open, old.ID)
		switch {
		case still:
			queue = append(queue, w)
			if i == 0 && w.InterruptsAt != 0 && old.InterruptsAt == 0 {
				in.screen.say(agentGone)
			}
			if i == 0 && w.StoppedWaiting && !old.StoppedWaiting {
				in.screen.say(agentStopped)
			}
		case i == 0:
			in.screen.say("%s: %s", in.outcome(ctx, old.ID), headline(old))
			in.shownAt, in.held = time.Time{}, true
		}
	}
	for _, w := range u.waits {
		if _, fresh := open[w.ID]; fresh && !in.finished[w.ID] {
			if queue = append(queue, w); !in.shownAt.IsZero() {
				in.screen.say("Also waiting: %s", headline(w))
				in.screen.ring()
			}
		}
	}
	in.queue = queue
	maps.DeleteFunc(in.forms, func(id string, _ []client.FormReply) bool {
		return !slices.ContainsFunc(queue, func(w client.Wait) bool { return w.ID == id })
	})
}

// outcome says how a wait ended, which the server tells in its refusal to show a closed one.
func (in *inbox) outcome(ctx context.Context, id string) string {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return ending(in.server.Do(ctx, http.MethodGet, "/api/waits/"+id, nil, nil))
}

// present shows the wait in front if it is new there, and the prompt that fits.
func (in *inbox) present() {
	if len(in.queue) == 0 {
		in.screen.setPrompt("")
		return
	}
	if in.shownAt.IsZero() {
		in.shownAt = time.Now()
		in.screen.say("%s", card(in.front(), in.shownAt))
		in.screen.ring()
	}
	switch more := len(in.queue) - 1; {
	case in.held:
		in.screen.setPrompt("Press Enter to answer this one.")
	case more > 0:
		in.screen.setPrompt(fmt.Sprintf("Answer (%d more) >", more))
	default:
		in.screen.setPrompt("Answer >")
	}
}

func (in *inbox) handle(ctx context.Context, l line) {
	switch command := strings.TrimSpace(l.text); {
	case command == "/help":
		in.screen.say("%s", Help)
	case command == "/list":
		in.screen.say("%s", list(in.queue))
	case len(in.queue) == 0:
		in.screen.unsent(l.text, "no wait is open")
		time.Sleep(pasteGap)
		in.held = false
	case in.shownAt.IsZero() || l.began.Before(in.shownAt):
		in.screen.unsent(l.text, "it was begun before this wait was shown")
	case in.held:
		in.screen.unsent(l.text, "it may have been meant for the wait that closed")
		if command != "" {
			time.Sleep(pasteGap)
		}
		in.held, in.shownAt = false, time.Now()
	case command == "":
	case command == "/next":
		in.queue, in.shownAt = append(in.queue[1:], in.queue[0]), time.Time{}
	case command == "/back":
		in.back()
	case command == "/cancel":
		in.finish(ctx, l.text, "Canceled.", in.server.Cancel)
	default:
		reply, err := parse(in.front(), l.text)
		if err != nil {
			in.screen.unsent(l.text, err.Error())
			return
		}
		if len(in.queue[0].Questions) > 0 {
			in.answerStep(ctx, l.text, reply)
			return
		}
		in.finish(ctx, l.text, saved(in.queue[0], reply), func(ctx context.Context, id string) error { return in.server.Respond(ctx, id, reply) })
	}
}

// finish closes the wait in front with a request. If that fails, the text is shown again.
func (in *inbox) finish(ctx context.Context, text, success string, request func(ctx context.Context, id string) error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	id := in.queue[0].ID
	err := request(ctx, id)
	refusal, isRefusal := errors.AsType[*client.Error](err)
	switch {
	case err == nil:
		in.screen.say("%s", success)
	case isRefusal && refusal.Code == "wait-not-found":
		in.screen.say("%s: %s", ending(err), headline(in.queue[0]))
		in.screen.unsent(text, "the wait had closed")
	case isRefusal:
		in.screen.unsent(text, err.Error())
		return
	default:
		in.screen.unsent(text, "the server did not confirm it; send it again when the server is back")
		return
	}
	in.finished[id] = true
	in.queue, in.shownAt = slices.Delete(in.queue, 0, 1), time.Time{}
	in.screen.setPrompt("")
	time.Sleep(pasteGap)
}
