// Package wizard is `askbridge setup`: it connects agents, writes a config file, adds a channel and asks a test
// question. It adds the channel through the routes of internal/setup, as the console does. `askbridge join` is the
// same for a machine that uses another's server.
package wizard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/edit"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// Answers are those given ahead, as flags. What is empty is asked for, or takes its default.
type Answers struct {
	// Connect lists clients, or is "all" for those found, or "none".
	Connect []string
	// Hooks and LAN are nil until answered.
	Hooks, LAN             *bool
	PublicURL, ReplyListen string

	Type, Name string
	// Keys are the channel's, by their names in the config.
	Keys map[string]string

	NoTest bool
	// Timeout bounds each wait for the person.
	Timeout time.Duration
}

// Wizard is one run.
type Wizard struct {
	Answers
	Sources configs.Sources
	// Interactive says that a person is at the terminal to be asked.
	Interactive bool
	Out         io.Writer

	cfg    *configs.Config
	server *client.Client
	// reach says where the reply links that were chosen will work.
	reach string
}

// Run asks first and acts after, so that a missing flag or an early Ctrl-C changes nothing.
func (w *Wizard) Run(ctx context.Context) (err error) {
	if w.cfg, err = configs.Load(w.Sources); err != nil {
		return err
	}
	machine, err := agents.Here(w.cfg)
	if err != nil {
		return err
	}
	clients, err := w.chooseAgents(ctx, machine)
	if err != nil {
		return err
	}
	kind, err := w.chooseKind(ctx)
	if err != nil {
		return err
	}
	keys, err := w.gather(ctx, kind)
	if err != nil {
		return err
	}
	address, err := w.chooseAddress(ctx, kind)
	if err != nil {
		return err
	}

	if err := w.writeConfig(); err != nil {
		return err
	}
	unconnected := w.connect(clients) // A client's broken file is no reason to go without a channel.
	if err := w.finish(ctx, kind, keys, address); err != nil || unconnected != nil {
		return errors.Join(unconnected, err)
	}
	if w.say("\nDone. The console is at %s", w.server.URL); len(clients) > 0 {
		w.say("Restart your agents, then tell one: \"Ask me with ask_human before you go on.\"")
	}
	if w.cfg.URL == "" && kind.Name != none {
		w.say("Answers get through only while this machine is awake. If it sleeps, see \"A server that stays up\" in docs/deploy.md.")
	}
	return nil
}

// connect writes the clients' entries by the config as it now stands. Hooks that are there already are brought up to date.
func (w *Wizard) connect(clients []agents.Client) (unconnected error) {
	machine, err := agents.Here(w.cfg)
	if err != nil {
		return err
	}
	for _, c := range clients {
		unconnected = errors.Join(unconnected, machine.Do(c, agents.Job{Hooks: w.Hooks != nil && *w.Hooks}, w.Out))
	}
	return unconnected
}

func (w *Wizard) finish(ctx context.Context, k channels.Kind, keys map[string]any, address address) error {
	if err := w.applyAddress(ctx, address); err != nil {
		return err
	}
	server, err := daemon.Ensure(ctx, w.cfg)
	if w.server = server.Operator(w.cfg); err != nil || k.Name == none {
		return err
	}
	name := cmp.Or(w.Name, k.Name)
	for {
		err := w.addChannel(ctx, k, name, keys)
		if _, refused := errors.AsType[*client.Error](err); err == nil {
			return w.test(ctx, k, name)
		} else if !refused || !w.asksAny(k) {
			return err
		}
		w.say("\nThat did not work: %v\nTry again, or press Ctrl-C.", err)
		if keys, err = w.gather(ctx, k); err != nil {
			return err
		}
	}
}

func (w *Wizard) chooseAgents(ctx context.Context, m agents.Machine) (chosen []agents.Client, err error) {
	found := slices.DeleteFunc(agents.Clients(), func(c agents.Client) bool { return !m.Inspect(c).Installed })
	switch {
	case slices.Equal(w.Connect, []string{none}):
	case len(w.Connect) > 0 && !slices.Equal(w.Connect, []string{"all"}):
		for _, id := range w.Connect {
			c, err := agents.Find(id)
			if err != nil {
				return nil, fmt.Errorf("--connect: %w", err)
			}
			chosen = append(chosen, c)
		}
	case len(found) == 0:
		w.say("No agent was found here. Connect one later with `askbridge setup client NAME`.")
	case len(w.Connect) > 0:
		chosen = found
	case w.Interactive:
		chosen, err = pickClients(ctx, found)
	default:
		w.say("No agent is being connected. Add --connect all for the %d found here.", len(found))
	}
	var hookable []string
	for _, c := range chosen {
		if c.HasHooks() {
			hookable = append(hookable, c.Name)
		}
	}
	if err == nil && w.Interactive && w.Hooks == nil && hookable != nil {
		w.Hooks, err = confirm(ctx, "Send their permission prompts to you too?",
			"This adds hooks to "+strings.Join(hookable, ", ")+". See `askbridge away`.", false)
	}
	return chosen, err
}

func (w *Wizard) writeConfig() error {
	if w.cfg.Found || w.cfg.URL != "" {
		return nil
	}
	file, err := edit.Read(w.cfg.Path)
	if err == nil {
		err = file.Write(configs.Example)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", w.cfg.Path, err)
	}
	w.say("Wrote %s", w.cfg.Path)
	w.cfg, err = configs.Load(w.Sources)
	return err
}

func channelPath(name, rest string) string { return "/api/channels/" + url.PathEscape(name) + rest }

func (w *Wizard) post(ctx context.Context, path string, in, out any) error {
	return w.server.Do(ctx, http.MethodPost, path, in, out)
}

func (w *Wizard) say(format string, args ...any) {
	fmt.Fprintln(w.Out, terminal.Text(fmt.Sprintf(format, args...)))
}
