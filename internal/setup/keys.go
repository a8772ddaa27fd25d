package setup

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
)

// keys are those of one channel.
type keys map[string]json.RawMessage

const proxyKey = "proxy"

// normalized spells each key as the config's reader does.
func (k keys) normalized() keys {
	all := keys{}
	for key, value := range k {
		all[configs.NormalKey(key)] = value
	}
	return all
}

// text returns a key's value if that is a string.
func (k keys) text(key string) (text string) {
	_ = json.Unmarshal(k[key], &text)
	return strings.TrimSpace(text)
}

func (k keys) kind() string { return strings.ToLower(k.text("type")) }

// split returns the keys that are known to be no secret, and the names of the secrets that are set.
func (k keys) split(kind channels.Kind) (shown keys, secrets []string) {
	shown, secrets = keys{}, []string{}
	for _, key := range configs.ChannelKeys(kind.Settings) {
		switch value := k[key.Name]; {
		case value == nil, string(value) == `""`:
		case key.Secret:
			secrets = append(secrets, key.Name)
		default:
			shown[key.Name] = value
		}
	}
	return shown, secrets
}

// edit returns the keys with changes made, of which a null removes its key. It refuses to send a secret that
// was not given again to a new host. Otherwise whoever may edit a channel could have its secrets sent to them.
func (k keys) edit(kind channels.Kind, changes keys) (keys, error) {
	edited := maps.Clone(k)
	maps.Copy(edited, changes)
	maps.DeleteFunc(edited, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	if edited.kind() != k.kind() {
		return nil, bridge.Invalid("type", "cannot be changed; add another channel instead")
	}
	// A proxy's secret is its own address, and goes nowhere else.
	_, kept := k.split(kind)
	kept = slices.DeleteFunc(kept, func(key string) bool { return changes[key] != nil || key == proxyKey })
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		direct := key == proxyKey && edited[key] == nil
		if len(kept) > 0 && !direct && !kind.Captions[key].PassedOn && moves(key, k, edited) {
			return nil, bridge.Invalid(key, "now leads to another host, which gets no saved secret; enter again or remove: %s", strings.Join(kept, ", "))
		}
	}
	return edited, nil
}

// moves reports whether a key holds an address whose scheme or host changes. One that cannot be read as a URL counts if it changes at all.
func moves(key string, from, to keys) bool {
	before, after := from.text(key), to.text(key)
	if bytes.Equal(from[key], to[key]) || !strings.HasSuffix(key, "url") && !strings.Contains(before+after, "://") {
		return false
	}
	a, errA := url.Parse(before)
	b, errB := url.Parse(after)
	return errA != nil || errB != nil || a.Host == "" || a.Scheme != b.Scheme || !strings.EqualFold(a.Host, b.Host)
}
