package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

// Keys holds what the routes of keys and invitations need.
type Keys struct {
	Ring  *keys.Ring
	Guard *guard.Guard
	// RoleOf returns a person's role, or [rest.Nobody] for a name that is nobody's.
	RoleOf func(ctx context.Context, name string) (rest.Role, error)
	// Address returns the server's URL for another machine and, if SSH must forward that, where to.
	Address func() (url, forward string)
}

// Routes lists the routes. A member reaches only their own keys, and a machine may revoke the one that it holds.
func (k *Keys) Routes() []rest.Route {
	return []rest.Route{
		{Pattern: "GET /api/keys", Allow: rest.Answerers, Handle: k.list},
		{Pattern: "POST /api/keys", Allow: rest.Answerers, Handle: k.add},
		{Pattern: guard.RevokeKey, Allow: rest.Answerers | rest.Machine, Handle: k.revoke},
		{Pattern: "POST /api/invites", Allow: rest.Answerers, Handle: k.invite},
		{Pattern: guard.Join, Allow: rest.Anyone, Handle: k.join},
	}
}

func manages(who rest.Identity, owner string) bool {
	return who.Role == rest.Operator || who.Role == rest.Member && owner == who.Person
}

func (k *Keys) list(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	stored, err := k.Ring.List(r.Context())
	views := k.fileKeys(who)
	for _, key := range stored {
		if manages(who, key.Owner) {
			views = append(views, viewKey(key, who))
		}
	}
	return reply(w, rest.Object{"keys": views}, err)
}

func viewKey(key keys.Key, who rest.Identity) client.Key {
	return client.Key{
		KeySpec: client.KeySpec{Name: key.Name, Kind: string(key.Kind), Owner: key.Owner, Project: key.Project},
		Source:  "store", Current: key.Hash == who.Stored, CreatedBy: key.CreatedBy, CreatedAt: bridge.Millis(key.CreatedAt),
	}
}

// fileKeys lists the config's keys that someone may know of, each by its setting.
func (k *Keys) fileKeys(who rest.Identity) []client.Key {
	views := []client.Key{}
	for _, key := range k.Guard.Rules().Keys {
		spec := client.KeySpec{Name: key.Setting(), Kind: "shared", Owner: cmp.Or(key.Person, key.Owner)}
		if key.Person != "" {
			spec.Kind = string(keys.Personal)
		} else if key.Role == rest.Agent {
			spec.Kind = string(keys.Machine)
		}
		if manages(who, spec.Owner) {
			views = append(views, client.Key{KeySpec: spec, Source: "file", Current: key.Credential == who.Credential})
		}
	}
	slices.SortFunc(views, func(a, b client.Key) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(views)
}

// admit returns the spec of a key that someone asks for, or why they may not have it.
func (k *Keys) admit(ctx context.Context, who rest.Identity, asked client.KeySpec) (keys.Spec, error) {
	spec := keys.Spec{
		Name: strings.TrimSpace(asked.Name), Kind: cmp.Or(keys.Kind(asked.Kind), keys.Machine),
		Owner: cmp.Or(strings.TrimSpace(asked.Owner), who.Person), Project: strings.TrimSpace(asked.Project),
	}
	switch {
	case !manages(who, spec.Owner):
		return spec, &bridge.ForbiddenError{Reason: "only an operator may make a key for someone else"}
	case slices.Contains([]string{"api_key", "viewer_key", "auditor_key", "agent_key"}, spec.Name):
		return spec, bridge.Invalid("name", "is that of a key in the config; choose another")
	case spec.Owner != "":
		if role, err := k.RoleOf(ctx, spec.Owner); role == rest.Nobody {
			return spec, cmp.Or(err, bridge.Invalid("owner", "is nobody here; `askbridge people` lists who is"))
		} else if role == rest.Auditor && spec.Kind == keys.Machine {
			return spec, bridge.Invalid("owner", "is an auditor's, who gets no questions; change the role first")
		}
	}
	// This comes last, since a command answers it by setting an api_key.
	if err := spec.Check(); err != nil || len(k.Guard.Rules().Keys) > 0 {
		return spec, err
	}
	// With no api_key, anyone at the far end of a forwarded port would count as the server's own account.
	return spec, rest.Refusal(http.StatusConflict, client.NeedsAPIKey, "other keys need an api_key; `askbridge invite` sets one, on the server's machine")
}

func (k *Keys) add(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.KeySpec
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	spec, err := k.admit(r.Context(), who, body)
	if err != nil {
		return err
	}
	key, secret, err := k.Ring.Add(r.Context(), spec, who.Actor(r))
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, rest.Object{"key": viewKey(key, who), "secret": secret})
}

func (k *Keys) revoke(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	name := r.PathValue("name")
	if slices.ContainsFunc(k.fileKeys(who), func(key client.Key) bool { return key.Name == name }) {
		return bridge.Invalid("name", "is a key in the config file; remove it there")
	}
	key, err := k.Ring.Named(r.Context(), name)
	switch {
	case errors.Is(err, keys.ErrNoKey), err == nil && !manages(who, key.Owner) && key.Hash != who.Stored:
		return rest.Refusal(http.StatusNotFound, "key-not-found", keys.ErrNoKey.Error())
	case err != nil:
		return err
	}
	// Whoever asks for this must not be able to stop it half way by hanging up.
	return done(w, k.Ring.Revoke(context.WithoutCancel(r.Context()), key, who.Actor(r)))
}

func (k *Keys) invite(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.InviteRequest
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	invite, err := k.Invite(r, who, body)
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, invite)
}

// Invite makes an invitation on behalf of a request.
func (k *Keys) Invite(r *http.Request, who rest.Identity, asked client.InviteRequest) (client.Invite, error) {
	spec, err := k.admit(r.Context(), who, client.KeySpec{Name: asked.Name, Owner: asked.Owner, Project: asked.Project})
	if err != nil {
		return client.Invite{}, err
	}
	// Clamp to just outside the valid range, so that a huge number cannot overflow into it.
	life := time.Duration(min(max(asked.ExpiresInSeconds, -1), int64(keys.MaxLife.Seconds())+1)) * time.Second
	code, expires, err := k.Ring.Invite(r.Context(), spec, cmp.Or(life, keys.DefaultLife), who.Actor(r))
	url, forward := k.Address()
	invite := client.Invite{Code: code, ExpiresAt: bridge.Millis(expires), Owner: spec.Owner}.At(url)
	invite.Forward = forward
	return invite, err
}

func (k *Keys) join(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.JoinRequest
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	var key keys.Key
	err := k.checkInviter(r.Context(), body.Code)
	if err == nil {
		key, err = k.Ring.Join(r.Context(), body.Code, body.KeyHash, body.Host)
	}
	if errors.Is(err, keys.ErrBadCode) {
		return k.Guard.Reject(w, r, who, err.Error())
	}
	return reply(w, rest.Object{"key": viewKey(key, who)}, err)
}

// checkInviter refuses a code that its maker could no longer make, since they have left or lost their role.
func (k *Keys) checkInviter(ctx context.Context, code string) error {
	person, owner, err := k.Ring.Inviter(ctx, code)
	if err != nil || person == "" {
		return err
	}
	role, err := k.RoleOf(ctx, person)
	if err == nil && !manages(rest.Identity{Role: role, Person: person}, owner) {
		return keys.ErrBadCode
	}
	return err
}
