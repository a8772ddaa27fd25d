package keys

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// How long an invitation lasts by default, and at most.
const (
	DefaultLife = time.Hour
	MaxLife     = 7 * 24 * time.Hour
)

// A code is 60 random bits in Crockford's base 32, which has no letters that look alike.
// A week of 100,000 guesses a second has one chance in 19 million of finding it.
const (
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength   = 12
)

// ErrBadCode refuses a code, whatever is wrong with it.
var ErrBadCode = errors.New("that code is wrong, used or expired; check it, or get another with `askbridge invite`")

// invitation is stored by the hash of its code.
type invitation struct {
	Spec
	By        bridge.Actor `json:"by"`
	ExpiresAt time.Time    `json:"expiresAt"`
}

// Invite returns a code that makes one machine's key, until it expires.
func (r *Ring) Invite(ctx context.Context, spec Spec, life time.Duration, by bridge.Actor) (code string, expires time.Time, err error) {
	spec.Kind = Machine
	if err := spec.Check(); err != nil {
		return "", expires, err
	}
	if life <= 0 || life > MaxLife {
		return "", expires, bridge.Invalid("expiresInSeconds", "must be above 0, and at most 7 days")
	}
	if spec.Name != "" {
		if _, err := r.Named(ctx, spec.Name); !errors.Is(err, ErrNoKey) {
			return "", expires, cmp.Or(err, errNameTaken)
		}
	}
	now, chars := run.Now(), make([]byte, codeLength)
	if err := r.dropInvitations(ctx, func(i invitation) bool { return !now.Before(i.ExpiresAt) }); err != nil {
		return "", expires, err
	}
	_, _ = rand.Read(chars) // never fails
	for i, b := range chars {
		chars[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	made := invitation{Spec: spec, By: by, ExpiresAt: now.Add(life)}
	err = r.store.Swap(ctx, []bridge.Swap{{Kind: invitationKind, Name: Hash(string(chars)), New: encode(made)}}, spec.entry(EventInvited, by, now))
	if errors.Is(err, bridge.ErrConflict) {
		err = nil // Only this very write, with its reply lost, can have stored that code.
	}
	return fmt.Sprintf("%s-%s-%s", chars[:4], chars[4:8], chars[8:]), made.ExpiresAt, err
}

// ReadCode returns a code as it is hashed, however it was typed. ok is false for what cannot be one.
func ReadCode(typed string) (code string, ok bool) {
	code = strings.Map(func(r rune) rune {
		switch r = unicode.ToUpper(r); {
		case unicode.IsSpace(r), unicode.In(r, unicode.Punct, unicode.Dash, unicode.Cf), r == '`':
			return -1
		case r == 'O':
			return '0'
		case r == 'I', r == 'L':
			return '1'
		default:
			return r
		}
	}, typed)
	return code, len(code) == codeLength && strings.Trim(code, codeAlphabet) == ""
}

// Inviter returns the person who made an unused code, if a person did, and the owner of the key that it would make.
func (r *Ring) Inviter(ctx context.Context, typed string) (person, owner string, err error) {
	code, _ := ReadCode(typed)
	invited, _, err := r.loadInvitation(ctx, Hash(code))
	return invited.By.Person, invited.Owner, err
}

// Join spends a code on a key. The machine makes the secret and gives only its hash, so
// it can safely repeat a request whose reply was lost. host names a key that the invitation did not.
func (r *Ring) Join(ctx context.Context, typed, hash, host string) (Key, error) {
	if !isHash(hash) {
		return Key{}, bridge.Invalid("keyHash", "must be the SHA-256 of the key, in lower-case hex")
	}
	code, _ := ReadCode(typed)
	codeHash := Hash(code)
	for attempt := 1; ; attempt++ {
		// The invitation is read first. If a repeat of this request has taken it, its key is then there to be found.
		invited, stored, err := r.loadInvitation(ctx, codeHash)
		if err != nil {
			return Key{}, err
		}
		switch key, err := r.Find(ctx, hash); {
		case err == nil && key.Invitation == codeHash && !key.Revoked():
			return key, nil
		case !errors.Is(err, ErrNoKey):
			return Key{}, cmp.Or(err, ErrBadCode)
		case !run.Now().Before(invited.ExpiresAt):
			return Key{}, ErrBadCode
		}
		key := newKey(invited.Spec, hash, invited.By)
		key.Name, key.Invitation = invited.name(host, attempt), codeHash
		by := bridge.Actor{By: invited.By.By, Person: invited.By.Person, Via: "join"}
		if err := r.create(ctx, key, by, bridge.Swap{Kind: invitationKind, Name: codeHash, Old: stored}); !errors.Is(err, bridge.ErrConflict) {
			return key, err
		}
	}
}

// name returns a name for the invitation's key. Attempts after the first give it a number.
func (i invitation) name(host string, attempt int) string {
	host, _, _ = strings.Cut(host, ".")
	name := cmp.Or(i.Name, strings.Join(strings.FieldsFunc(i.Owner+" "+host, foreign), "-"), "machine")
	suffix := ""
	if attempt > 1 {
		suffix = fmt.Sprint("-", attempt)
	}
	return bridge.Head(name, maxName-len(suffix)) + suffix
}

// loadInvitation returns the zero invitation, which counts as expired, if it is missing or cannot be read.
func (r *Ring) loadInvitation(ctx context.Context, hash string) (i invitation, stored []byte, err error) {
	if stored, err = r.store.Load(ctx, invitationKind, hash); json.Unmarshal(stored, &i) != nil {
		i = invitation{}
	}
	return i, stored, err
}

func (r *Ring) dropInvitations(ctx context.Context, drop func(invitation) bool) error {
	hashes, err := r.store.Names(ctx, invitationKind)
	for _, hash := range hashes {
		i, _, err := r.loadInvitation(ctx, hash)
		if err == nil && drop(i) {
			err = r.store.Save(ctx, invitationKind, hash, nil)
		}
		if err != nil {
			return err
		}
	}
	return err
}
