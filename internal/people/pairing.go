package people

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/settings"
)

// codeLife is how long a welcome's codes work: long enough to be forwarded, and read in another time zone.
const codeLife = 24 * time.Hour

// pairing is a person's latest pairing code.
type pairing struct {
	Hash      string    `json:"hash"`
	ExpiresAt time.Time `json:"expiresAt"`
	// UsedOn is the type of chat on which it has been spent.
	UsedOn string `json:"usedOn,omitempty"`
}

// newCode replaces a person's pairing code.
func (p *People) newCode(ctx context.Context, name string, expires time.Time, by bridge.Actor) (string, error) {
	code := channels.NewPairingCode()
	return code, p.update(ctx, name, by, func(r *record, team *configs.Config) error {
		err := p.existing(name, r, team)
		r.Pairing = pairing{Hash: keys.Hash(code), ExpiresAt: expires.UTC()}
		return err
	})
}

// Pair spends a code: the account becomes its person's, with a private channel on the bot of the named channel.
// A service may deliver a message twice, so a spent code succeeds again for the account that spent it.
func (p *People) Pair(ctx context.Context, code string, account bridge.Account, bot string) (person string, _ error) {
	stored, err := p.Policy.Settings(ctx, settings.People)
	if err != nil {
		return "", err
	}
	hash := keys.Hash(code)
	for name, value := range stored {
		if decode(value).Pairing.Hash == hash {
			person = name
		}
	}
	by := bridge.Actor{By: person, Person: person, User: account.User, Via: bot}
	err = p.update(ctx, person, by, func(r *record, team *configs.Config) error {
		switch owner := team.Accounts()[account]; {
		case r.Pairing.Hash != hash || !team.MayAnswer(person):
			return channels.ErrBadCode
		case r.Pairing.UsedOn == account.Type && owner == person:
			return errUnchanged
		case r.Pairing.UsedOn != "" || !time.Now().Before(r.Pairing.ExpiresAt):
			return channels.ErrBadCode
		case owner != "" && owner != person, p.strands(person, account):
			return channels.ErrAccountTaken
		}
		r.Pairing.UsedOn = account.Type
		return p.setAccount(person, r, account, bot)
	})
	if errors.As(err, new(*bridge.InvalidError)) {
		return "", channels.ErrAccountTaken
	}
	return person, err
}

// strands reports whether pairing with an account conflicts with a private chat that was set up as a channel. Either the person
// has such a chat with another account, which would become a shared channel, or this account's chat is someone else's.
func (p *People) strands(person string, account bridge.Account) bool {
	return slices.ContainsFunc(p.Server.Running(), func(r bridge.Route) bool {
		private := r.Type == account.Type && r.Reader != "" && r.BotOf == "" && r.Plan.Person != ""
		return private && (r.Plan.Person == person) != (r.Reader == account.User)
	})
}
