// Package desktop shows waits as notifications on the machine that runs the server.
package desktop

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	appName = "askbridge"
	// textLength is somewhat more than a notification shows when it is expanded.
	textLength = 600
	// A crowd of waits comes as a trickle, which the desktop can show and a person can dismiss.
	perMinute, burst = 60, 10
)

// settings are the keys of a desktop channel.
type settings struct {
	// Sound is whether a wait's first notification makes one.
	Sound bool `toml:"sound"`
}

// Available reports whether a person could see this machine's notifications: the
// process is not in an SSH session and, on Linux and the BSDs, has a display.
func Available() bool {
	if os.Getenv("SSH_CONNECTION")+os.Getenv("SSH_CLIENT")+os.Getenv("SSH_TTY") != "" {
		return false
	}
	return !freedesktop() || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}

func freedesktop() bool { return runtime.GOOS != "darwin" && runtime.GOOS != "windows" }

// Open is the [channels.Opener] for type "desktop".
func Open(spec channels.Spec) (bridge.Route, error) {
	keys := settings{Sound: true}
	if err := spec.Decode(&keys); err != nil {
		return bridge.Route{}, err
	}
	c := &channel{
		sound: keys.Sound,
		pacer: channels.NewPacer(perMinute, burst),
		// A desktop keeps notifications where other programs can read them, so they carry no reply link.
		layout: card.Layout{Language: spec.Language, Limit: textLength, Hint: spec.Language.Say("hint.console")},
		show:   showOnBus,
	}
	if spec.LocalURL != "" {
		c.layout.Hint = spec.Language.Say("hint.answer_at", spec.LocalURL)
	}
	if !freedesktop() {
		c.show = beeepNotifier(runtime.GOOS)
	}
	route := bridge.Route{Channel: c, Spare: c.pacer.Spare, Plan: bridge.Plan{Unmasked: true}}
	if !Available() {
		route.Hint = "this server has no desktop, or was started over SSH; start it from the desktop, or use another channel"
	}
	return route, nil
}

// notice is a notification as plain text.
type notice struct {
	title, body string
	// update is set for every notice of a wait but its first.
	update bool
	sound  bool
}

// notifier shows n in place of the notification that handle names, and returns the
// new one's handle. Handles are its own, and empty at first.
type notifier func(ctx context.Context, n notice, handle string) (string, error)

type channel struct {
	sound  bool
	pacer  *channels.Pacer
	layout card.Layout
	show   notifier
}

// shown is the state in a receipt.
type shown struct {
	Digest string `json:"digest"`
	// Handle is empty where a notification cannot be replaced.
	Handle string `json:"handle,omitempty"`
}

// Sync implements [bridge.Channel]. A wait has one notification on the desktop: each
// reminder takes over from the card before it, which is then left alone.
func (c *channel) Sync(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	before, cards := channels.State[shown](last), v.Receipts
	first := before.Digest == ""
	if first && !v.Wanted() || v.Reminder < len(cards)-1 {
		return last, nil
	}
	if first && v.Reminder > 0 {
		before.Handle = channels.State[shown](cards[len(cards)-1]).Handle
	}
	if !v.Open() {
		v.Reminder = 0
	}
	laid := c.layout.Card(v)
	n := notice{title: laid.Title, body: laid.UnderTitle(v.Open()), update: !first, sound: first && c.sound && !v.Quiet}
	now := shown{Digest: channels.Digest(n.title + "\n" + n.body + strings.Repeat("\n", v.Reversals()))}
	// With no handle, an update would be a second banner for every answer.
	if !first && (now.Digest == before.Digest || before.Handle == "") {
		return last, nil
	}
	err := c.pacer.Take()
	if err != nil {
		return last, err
	}
	if now.Handle, err = c.show(ctx, n, before.Handle); err != nil {
		return last, channels.Secrets{}.Scrub(fmt.Errorf("desktop: %w", err))
	}
	return channels.NewReceipt(now, false), nil
}
