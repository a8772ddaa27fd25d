package people

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/settings"
)

// remove ends a stored person's access, and then clears up after them. If it fails half way, running it again finishes the job.
func (p *People) remove(ctx context.Context, name string, by bridge.Actor) (notes []string, err error) {
	if _, inFile := p.File().People[name]; inFile {
		return nil, bridge.Invalid("name", "is of someone in the config file; remove [people.%s] there, then run this again", name)
	}
	if err := p.labelChannels(ctx, name, by); err != nil {
		return nil, err
	}
	live, err := p.Keys.List(ctx)
	if err != nil {
		return nil, err
	}
	err = p.update(ctx, name, by, func(r *record, team *configs.Config) error {
		// Someone whose table has been deleted may have left a record or keys behind.
		left := r.InFile || slices.ContainsFunc(live, func(key keys.Key) bool { return key.Owner == name })
		if _, known := team.People[name]; !known && !team.Removed(name) && !left {
			return errNoPerson
		}
		if r.SharedKeys {
			notes = []string{"what agents ask with api_key or agent_key now goes to everyone; change those keys if " + name + " knows them"}
		}
		// The ids stay, so that they are refused even where a channel's allow list still has them.
		*r = record{StoredPerson: configs.StoredPerson{Removed: true, IDs: r.IDs}}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(p.cancelWaits(ctx, name, by), p.Keys.RevokeOwned(ctx, name, by), p.Policy.ClearSwitches(ctx, name)); err != nil {
		return nil, err
	}
	kept, err := p.deleteChannels(ctx, name, by)
	if err != nil {
		return nil, err
	}
	return slices.Concat(notes, kept, p.Server.Team().Leftovers()), p.Server.Reload(ctx)
}

// cancelWaits cancels the open waits that a person owns.
func (p *People) cancelWaits(ctx context.Context, name string, by bridge.Actor) error {
	open, err := p.Waits.OpenWaits(ctx)
	for _, w := range open {
		if w.Asker.Owner != name {
			continue
		}
		// An operator may be removing themselves, and then has no reach left.
		err := p.Waits.Cancel(ctx, bridge.Caller{}, w.ID, bridge.Actor{By: by.By, Via: by.Via})
		if err != nil && !errors.As(err, new(*bridge.ClosedError)) {
			return err
		}
	}
	return err
}

// channelKeys reads a stored channel, with its keys in their one spelling and its numbers as written.
func channelKeys(value string) map[string]json.RawMessage {
	var written map[string]json.RawMessage
	_ = json.Unmarshal([]byte(value), &written) // One that cannot be read has no keys.
	normal := map[string]json.RawMessage{}
	for key, value := range written {
		normal[configs.NormalKey(key)] = value
	}
	return normal
}

func personOf(channel string) (person string) {
	_ = json.Unmarshal(channelKeys(channel)["person"], &person) // A channel without the key has no person.
	return person
}

// labelChannels writes the person key into each stored channel that is theirs only because it is their private chat.
// Otherwise their removal would make it a shared one.
func (p *People) labelChannels(ctx context.Context, name string, by bridge.Actor) error {
	stored, err := p.Policy.Settings(ctx, settings.Channels)
	for _, route := range p.Server.Running() {
		if old := stored[route.Name]; err == nil && old != "" && route.Plan.Person == name && personOf(old) == "" {
			table := channelKeys(old)
			table["person"], _ = json.Marshal(name)
			value, _ := json.Marshal(table) // These were read as JSON.
			err = p.Policy.ReplaceSetting(ctx, settings.Channels, route.Name, old, string(value), by)
		}
	}
	return err
}

// deleteChannels deletes a removed person's stored channels. One whose bot colleagues use stays, and gets nothing.
func (p *People) deleteChannels(ctx context.Context, name string, by bridge.Actor) (notes []string, _ error) {
	stored, err := p.Policy.Settings(ctx, settings.Channels)
	if err != nil {
		return nil, err
	}
	for _, channel := range slices.Sorted(maps.Keys(stored)) {
		switch {
		case personOf(stored[channel]) != name:
		case slices.ContainsFunc(p.Server.Running(), func(r bridge.Route) bool { return r.BotOf == channel }):
			notes = append(notes, fmt.Sprintf("the channel %s now gets nothing, but is kept, since colleagues use its bot", channel))
		default:
			if err := p.Policy.SaveSetting(ctx, settings.Channels, channel, "", by); err != nil {
				return nil, err
			}
		}
	}
	return notes, nil
}
