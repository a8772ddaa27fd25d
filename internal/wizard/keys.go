package wizard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/server"
)

const none = "none"

// Kinds lists the types of channel that set-up adds, and "none". Each has the flags for a proxy and a person among its inputs.
func Kinds() (offered channels.Kinds) {
	for _, k := range server.Kinds() {
		if k.Label != "" {
			k.Inputs = append(k.Inputs, channels.Input{Key: "proxy", Flag: "the `URL` of an HTTP or SOCKS5 proxy", Public: hasNoPassword})
			k.Inputs = append(k.Inputs, channels.Input{Key: "person", Flag: "the `name` of the person whose channel it is"})
			offered = append(offered, k)
		}
	}
	return append(offered, channels.Kind{Name: none, Label: "Only in the console, for now"})
}

func hasNoPassword(url string, _ map[string]any) bool { return !strings.Contains(url, "@") }

// Flag returns the name of the flag that gives a key.
func Flag(key string) string { return strings.ReplaceAll(key, "_", "-") }

// FlagUsages returns the keys that have a flag, and the usage of each. Types may share a key.
func FlagUsages() (keys []string, usages map[string]string) {
	usages = map[string]string{}
	for _, k := range Kinds() {
		for _, in := range k.Inputs {
			switch before, seen := usages[in.Key]; {
			case !seen:
				keys, usages[in.Key] = append(keys, in.Key), k.Name+": "+in.Flag
			case strings.HasSuffix(before, in.Flag):
				usages[in.Key] = strings.TrimSuffix(before, ": "+in.Flag) + ", " + k.Name + ": " + in.Flag
			default:
				usages[in.Key] += "; " + k.Name + ": " + strings.ReplaceAll(in.Flag, "`", "")
			}
		}
	}
	return keys, usages
}

// asksAny reports whether the flags leave a question that is always asked.
func (w *Wizard) asksAny(k channels.Kind) bool {
	return w.Interactive && slices.ContainsFunc(k.Inputs, func(in channels.Input) bool { return in.Label != "" && in.AskIf == nil && w.Keys[in.Key] == "" })
}

func (w *Wizard) chooseKind(ctx context.Context) (k channels.Kind, err error) {
	kinds, name := Kinds(), strings.ToLower(w.Type)
	if name == "" && w.Interactive {
		var options []huh.Option[string]
		for _, k := range kinds {
			options = append(options, huh.NewOption(k.Label, k.Name))
		}
		if name, err = pick(ctx, "Where should questions reach you?", options...); err != nil {
			return k, err
		}
	}
	if k = kinds.Find(cmp.Or(name, none)); k.Name == "" {
		return k, fmt.Errorf("that is not a type of channel that set-up adds; use one of %s", strings.Join(kinds.Names(), ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(w.Keys)) {
		if !slices.ContainsFunc(k.Inputs, func(in channels.Input) bool { return in.Key == key }) {
			return k, fmt.Errorf("--%s does not go with the channel type %s; see `askbridge setup --help`", Flag(key), k.Name)
		}
	}
	if name == "" {
		w.say("No channel is being added. Name one, as in `askbridge setup %s`.", kinds[0].Name)
	}
	return k, nil
}

func intro(k channels.Kind) string {
	if k.App != nil {
		return k.Intro + "\n\n" + k.App.Link()
	}
	return k.Intro
}

// gather returns a channel's keys, from the flags and then from the person.
func (w *Wizard) gather(ctx context.Context, k channels.Kind) (map[string]any, error) {
	if k.Intro != "" && w.asksAny(k) {
		w.say("\n%s\n", intro(k))
	}
	keys := map[string]any{"type": k.Name}
	for _, in := range k.Inputs {
		all, given := configs.ChannelKeys(k.Settings), w.Keys[in.Key]
		key := all[slices.IndexFunc(all, func(key configs.Key) bool { return key.Name == in.Key })]
		// Any address, such as that of the service's API, may hold a password.
		key.Secret = key.Secret && (in.Public == nil || !in.Public(given, keys)) || in.Label == "" && !hasNoPassword(given, nil)
		if in.AskIf != nil && !in.AskIf(keys) {
			in.Label = ""
		}
		value, err := w.answer(ctx, k, in, key)
		switch {
		case err != nil:
			return nil, err
		case key.Kind == "list" && value != "":
			keys[in.Key] = strings.Fields(strings.ReplaceAll(value, ",", " "))
		case value != "":
			keys[in.Key] = value
		}
	}
	return keys, nil
}

func (w *Wizard) answer(ctx context.Context, k channels.Kind, in channels.Input, key configs.Key) (string, error) {
	flag, asks := "--"+Flag(in.Key), w.Interactive && in.Label != ""
	switch given := w.Keys[in.Key]; {
	case given != "":
		value, indirect, err := resolve(given)
		if err == nil && key.Secret && !indirect {
			err = errors.New("a secret there is seen by other users and kept in the shell's history; give env:NAME or file:PATH, or leave the flag out to type it")
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", flag, err)
		}
		return value, nil
	case asks && in.Choices != nil:
		return pick(ctx, in.Label, huh.NewOptions(in.Choices...)...)
	case asks && key.Kind == "bool":
		yes, err := confirm(ctx, in.Label, in.Help, false)
		return strconv.FormatBool(*yes), err
	case asks:
		return enter(ctx, in, key)
	case !key.Required:
		return "", nil
	case key.Secret:
		flag += " env:NAME or " + flag + " file:PATH"
	}
	return "", errors.New(strings.TrimSpace(fmt.Sprintf("%s needs %s; give that, or run set-up in a terminal without --yes\n%s", k.Name, flag, intro(k))))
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
