// Package people adds, changes, pairs and removes people while the server runs, and serves the routes for that.
// Each has one record in the stored settings, which [configs.Config.WithPeople] merges with the config's people.
package people

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

// Server is the running server.
type Server interface {
	// Team returns the config in force, with the stored people.
	Team() *configs.Config
	// Running returns the routes in force.
	Running() []bridge.Route
	// Reload puts the stored settings in force on this node. The others follow by themselves.
	Reload(ctx context.Context) error
}

// People holds what the routes need.
type People struct {
	Server  Server
	Kinds   channels.Kinds
	Policy  *policy.Holder
	Keys    *keys.Ring
	Waits   *waits.Manager
	Archive *archive.Archive
	// File returns the config in force, without the stored people.
	File func() *configs.Config
	// Address returns the server's URL for another machine and, if SSH must forward that, where to.
	Address func() (url, forward string)
}

// record is one value of [settings.People].
type record struct {
	configs.StoredPerson
	Pairing pairing `json:"pairing,omitzero"`
}

// decode treats a record that cannot be read as that of a removed person, who has no access.
func decode(value string) (r record) {
	if value != "" && json.Unmarshal([]byte(value), &r) != nil {
		return record{StoredPerson: configs.StoredPerson{Removed: true, Damaged: true}}
	}
	return r
}

// Merge is [configs.Config.WithPeople] for the values of [settings.People].
func Merge(file *configs.Config, stored map[string]string) (team *configs.Config, leftOut map[string]error) {
	people := map[string]configs.StoredPerson{}
	for name, value := range stored {
		people[name] = decode(value).StoredPerson
	}
	return file.WithPeople(people)
}

// errUnchanged is how an edit says that the record is as it should be.
var errUnchanged = errors.New("unchanged")

var errNoPerson = rest.Refusal(http.StatusNotFound, "person-not-found", "no such person; `askbridge people` lists them, and letter case counts")

// update stores an edit of a person's record, and puts it in force. The edit is given the people as they
// are stored, and is run again if another node changes the record meanwhile. The record is zero if there is none.
func (p *People) update(ctx context.Context, name string, by bridge.Actor, edit func(r *record, team *configs.Config) error) error {
	for {
		stored, err := p.Policy.Settings(ctx, settings.People)
		if err != nil {
			return err
		}
		old, r := stored[name], decode(stored[name])
		team, _ := Merge(p.File(), stored)
		if err := edit(&r, team); errors.Is(err, errUnchanged) {
			break
		} else if err != nil {
			return err
		}
		value, _ := json.Marshal(r) // These are plain values.
		stored[name] = string(value)
		if err := p.check(name, team, stored); err != nil {
			return err
		}
		if err = p.Policy.ReplaceSetting(ctx, settings.People, name, old, stored[name], by); err == nil {
			break
		} else if !errors.Is(err, bridge.ErrConflict) {
			return err
		}
	}
	return p.Server.Reload(ctx)
}

// check refuses a change to one person that would leave anyone out, or keep the server from starting again.
func (p *People) check(name string, before *configs.Config, stored map[string]string) error {
	after, leftOut := Merge(p.File(), stored)
	if err := leftOut[name]; err != nil {
		return err
	}
	for other, err := range leftOut {
		if before.People[other].Stored {
			return bridge.Invalid("this change", "would shut out %s, whose %v", other, err)
		}
	}
	if err := after.CheckTeam(); err != nil && before.CheckTeam() == nil {
		return bridge.Invalid("this change", "needs an edit of the config first: %v", err)
	}
	return nil
}

// Import stores a value of [settings.People] from an export.
func (p *People) Import(ctx context.Context, name string, value []byte, by bridge.Actor) error {
	return p.update(ctx, name, by, func(r *record, _ *configs.Config) error {
		if json.Unmarshal(value, r) != nil {
			return bridge.Invalid("value", "is not a person's record")
		}
		return nil
	})
}
