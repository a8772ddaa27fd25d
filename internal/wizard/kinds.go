package wizard

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"github.com/askbridge/askbridge/configs"
)

const none = "none"

// kind is a type of channel, as set-up sees it.
type kind struct {
	name, label string
	// intro comes before the questions.
	intro     string
	questions []question
	// extra are keys that only a flag gives.
	extra []string
	// needsLink says that it is answered through the reply link alone.
	needsLink bool
	add       func(w *Wizard, ctx context.Context, name string, keys map[string]any) error
}

type question struct {
	key, title, help string
	choices          []string
	// A secret is typed hidden, and a flag may only say where it is.
	secret, optional, list bool
}

func kinds() []kind {
	return []kind{{
		name: "telegram", label: "Telegram", extra: []string{"api_url", "proxy"}, add: (*Wizard).pair,
		intro:     "In Telegram, send /newbot to @BotFather (https://t.me/BotFather). It replies with a token.",
		questions: []question{{key: "token", title: "The bot's token", secret: true}},
	}, {
		name: "slack", label: "Slack", extra: []string{"api_url", "proxy"}, add: (*Wizard).save,
		intro: "Create the Slack app with this link, which has its manifest filled in:\n\n" + configs.SlackManifestLink(),
		questions: []question{
			{key: "app_token", title: "The app-level token (xapp-…)", help: "Make one under Basic Information, with the scope connections:write.", secret: true},
			{key: "bot_token", title: "The bot token (xoxb-…)", help: "Install the app under OAuth & Permissions.", secret: true},
			{key: "channel", title: "Where to post", help: "A channel's id (C…), after /invite @askbridge there, or your member id (U…)."},
			{key: "allow", title: "Who may answer", help: "Member ids (U…) with commas between. Leave it empty for direct messages.", optional: true, list: true},
		},
	}, {
		name: "bark", label: "Bark (iPhone)", extra: []string{"proxy"}, needsLink: true, add: (*Wizard).save,
		questions: []question{{key: "url", title: "A URL from the Bark app", help: "Copy any of those on its first screen.", secret: true}},
	}, {
		name: "webhook", label: "A webhook, Discord or ntfy", extra: []string{"secret", "proxy"}, add: (*Wizard).saveWebhook,
		questions: []question{
			{key: "format", title: "What receives it? (standard is your own program)", choices: []string{"standard", "ntfy", "discord", "slack", "json"}, optional: true},
			{key: "url", title: "Its URL", secret: true},
		},
	}, {
		name: none, label: "Only in the console, for now",
	}}
}

// Types lists the types of channel that set-up adds, and "none".
func Types() (names []string) {
	for _, k := range kinds() {
		names = append(names, k.name)
	}
	return names
}

// Flag returns the name of the flag that gives a key.
func Flag(key string) string { return strings.ReplaceAll(key, "_", "-") }

func (k kind) asksAny(given map[string]string) bool {
	return slices.ContainsFunc(k.questions, func(q question) bool { return given[q.key] == "" })
}

func (w *Wizard) chooseKind(ctx context.Context) (k kind, err error) {
	name := strings.ToLower(w.Type)
	if name == "" && w.Interactive {
		var options []huh.Option[string]
		for _, k := range kinds() {
			options = append(options, huh.NewOption(k.label, k.name))
		}
		if name, err = pick(ctx, "Where should questions reach you?", options...); err != nil {
			return k, err
		}
	} else if name == "" {
		name = none
		defer func() {
			if err == nil {
				w.say("No channel is being added. Name one, as in `askbridge setup telegram`.")
			}
		}()
	}
	i := slices.Index(Types(), name)
	if i < 0 {
		return k, fmt.Errorf("that is not a type of channel that set-up adds; use one of %s", strings.Join(Types(), ", "))
	}
	k = kinds()[i]
	for _, key := range slices.Sorted(maps.Keys(w.Keys)) {
		if !slices.Contains(k.extra, key) && !slices.ContainsFunc(k.questions, func(q question) bool { return q.key == key }) {
			return k, fmt.Errorf("--%s does not go with the channel type %s; see `askbridge setup --help`", Flag(key), k.name)
		}
	}
	return k, nil
}

// gather returns a channel's keys, from the flags and then from the person.
func (w *Wizard) gather(ctx context.Context, k kind) (map[string]any, error) {
	if w.Interactive && k.intro != "" && k.asksAny(w.Keys) {
		w.say("\n%s\n", k.intro)
	}
	questions := k.questions
	for _, key := range k.extra {
		if w.Keys[key] != "" {
			questions = append(questions, question{key: key, secret: key == "secret" || strings.Contains(w.Keys[key], "@")})
		}
	}
	keys := map[string]any{"type": k.name}
	for _, q := range questions {
		// The address of one's own receiver is no credential, since requests to it are signed.
		if k.name == "webhook" && q.key == "url" && signed(keys) && !strings.ContainsAny(w.Keys["url"], "@?") {
			q.secret = false
		}
		value, err := w.answer(ctx, k, q)
		switch {
		case err != nil:
			return nil, err
		case q.list && value != "":
			keys[q.key] = strings.Fields(strings.ReplaceAll(value, ",", " "))
		case value != "":
			keys[q.key] = value
		}
	}
	return keys, nil
}

func (w *Wizard) answer(ctx context.Context, k kind, q question) (text string, err error) {
	flag := "--" + Flag(q.key)
	switch given := w.Keys[q.key]; {
	case given != "":
		value, indirect, err := resolve(given)
		if err == nil && q.secret && !indirect {
			err = errors.New("a secret there is seen by other users and kept in the shell's history; give env:NAME or file:PATH, or leave the flag out to type it")
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", flag, err)
		}
		return value, nil
	case w.Interactive && q.choices != nil:
		return pick(ctx, q.title, huh.NewOptions(q.choices...)...)
	case w.Interactive:
		if text, err = enter(ctx, q); err == nil {
			text, _, err = resolve(text)
		}
		return text, err
	case q.optional:
		return "", nil
	case q.secret:
		flag += " env:NAME or " + flag + " file:PATH"
	}
	return "", errors.New(strings.TrimSpace(fmt.Sprintf("%s needs %s; give that, or run set-up in a terminal without --yes\n%s", k.name, flag, k.intro)))
}

// resolve follows env:NAME and file:PATH here, because the server takes a stored
// channel's values as they are. Its errors quote nothing: the secret itself may follow the colon.
func resolve(text string) (value string, indirect bool, err error) {
	switch scheme, rest, _ := strings.Cut(strings.TrimSpace(text), ":"); scheme {
	case "env":
		if value = strings.TrimSpace(os.Getenv(rest)); value == "" {
			err = errors.New("that variable is not set; export it first")
		}
	case "file":
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(rest, "~/") {
			rest = home + rest[1:]
		}
		if value, err = configs.ReadText(rest); err != nil {
			err = fmt.Errorf("that file cannot be read: %w", errors.Unwrap(err))
		} else if value = strings.TrimSpace(value); value == "" {
			err = errors.New("that file is empty")
		}
	default:
		return strings.TrimSpace(text), false, nil
	}
	return value, true, err
}
