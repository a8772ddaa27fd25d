package wizard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/edit"
	"github.com/askbridge/askbridge/internal/server"
)

// address holds the config keys to change so that a phone can open reply links.
type address map[string]string

// replyListen returns the address that is to serve reply links alone, if there is one.
func (w *Wizard) replyListen() string { return cmp.Or(w.ReplyListen, w.cfg.ReplyListen) }

// lanURL returns where this network finds the port of listen, or "".
func lanURL(listen string) string { return server.LANURL(daemon.LocalURL(listen)) }

func (w *Wizard) chooseAddress(ctx context.Context, k channels.Kind) (a address, err error) {
	if w.ReplyListen != "" {
		if err := w.checkAddress(address{"reply_listen": w.ReplyListen}); err != nil {
			return nil, err
		}
	}
	if k.NeedsLink && w.Interactive && w.LAN == nil && w.PublicURL+w.cfg.PublicURL+w.cfg.URL == "" {
		if err := w.askReach(ctx); err != nil {
			return nil, err
		}
	}
	onLAN := w.LAN != nil && *w.LAN
	if onLAN && k.NeedsLink && w.cfg.Loopback() {
		// The phone needs only the links, so the console stays on this machine.
		w.ReplyListen = cmp.Or(w.replyListen(), defaultReplyListen)
	}
	key, listen := "listen", w.cfg.Listen
	if w.replyListen() != "" {
		key, listen = "reply_listen", w.replyListen()
	}
	switch {
	case w.PublicURL != "":
		a = address{"public_url": strings.TrimRight(strings.TrimSpace(w.PublicURL), "/"), key: listen}
	case onLAN && lanURL(listen) == "":
		return nil, errors.New("--lan: this machine has no private IPv4 address; give a tunnel's or a VPN's with --public-url")
	case onLAN:
		_, port, _ := net.SplitHostPort(listen) // It was checked with the config.
		a, w.reach = address{"public_url": lanURL(listen), key: net.JoinHostPort("0.0.0.0", port)}, lanReach
	case w.ReplyListen != "":
		a = address{key: listen}
	default:
		return nil, nil
	}
	if len(w.cfg.APIKey) == 0 && key == "listen" {
		a["api_key"] = rand.Text()
	}
	maps.DeleteFunc(a, func(key, value string) bool {
		return value == map[string]string{"public_url": w.cfg.PublicURL, "listen": w.cfg.Listen, "reply_listen": w.cfg.ReplyListen}[key]
	})
	return a, w.checkAddress(a)
}

// checkAddress refuses a change that would not take effect, or would break the config.
func (w *Wizard) checkAddress(a address) error {
	if w.cfg.URL != "" {
		why, _ := w.cfg.Elsewhere()
		return errors.New(why + "; set public_url in that server's config")
	}
	for key := range a {
		if place := w.cfg.Place(key); place != "" && !strings.HasPrefix(place, w.cfg.Path) {
			return fmt.Errorf("%s is set by %s, which overrides the config file; drop that first", key, place)
		}
	}
	trial := w.Sources
	trial.Flags = a
	_, err := configs.Load(trial)
	return err
}

// applyAddress writes the keys into the config file, and stops a server that has the old ones.
func (w *Wizard) applyAddress(ctx context.Context, a address) error {
	if len(a) == 0 {
		return nil
	}
	if running, err := daemon.Find(ctx, w.cfg); err == nil {
		if err := daemon.Stop(ctx, running.Operator(w.cfg), w.cfg.DataDir); err != nil {
			return fmt.Errorf("stop the server, to give it its new address: %w", err)
		}
	}
	err := a.write(w.cfg.Path)
	if err != nil {
		return fmt.Errorf("%s was left alone: %w", w.cfg.Path, err)
	}
	if w.cfg, err = configs.Load(w.Sources); err != nil {
		return err
	}
	w.say("Set %s in %s. Reply links lead to %s", strings.Join(slices.Sorted(maps.Keys(a)), ", "), w.cfg.Path, cmp.Or(w.cfg.PublicURL, "nothing until public_url is set"))
	if w.cfg.ReplyListen != "" {
		w.say("%s serves reply links and nothing else.", w.cfg.ReplyListen)
	}
	if a["api_key"] != "" {
		w.say("The console now asks for that api_key, and so does MCP over HTTP.")
	}
	return nil
}

func (a address) write(path string) error {
	file, err := edit.Read(path)
	if err != nil {
		return err
	}
	text := file.Text
	present, err := edit.TOML{}.Decode(text)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(a)) {
		if text, err = (edit.TOML{}).Set(text, []string{configs.Spelling(present, key)}, a[key]); err != nil {
			return err
		}
	}
	if info, err := os.Stat(path); err == nil && a["api_key"] != "" {
		if err := os.Chmod(path, info.Mode().Perm()&0o700); err != nil {
			return err
		}
	}
	return file.Write(text)
}
