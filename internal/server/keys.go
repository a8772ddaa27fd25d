package server

import (
	"context"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/internal/netaddr"
	"github.com/askbridge/askbridge/web/api"
	"github.com/askbridge/askbridge/web/rest"
)

// forwardedURL is where `askbridge invite` has SSH put the server on another machine.
// It is not the usual port, which that machine's own server may hold.
const forwardedURL = "http://127.0.0.1:13737"

func (s *server) keyAPI() *api.Keys {
	return &api.Keys{Ring: s.core.Keys, Guard: s.guard, RoleOf: s.roleOf, Address: s.joinAddress}
}

// bindKeys adds the stored keys' owners and projects to a policy. Revoked keys count
// too, or a question that is asked at that very moment would have no owner, and go to everyone.
func bindKeys(policy bridge.Policy, stored []keys.Key) {
	for _, key := range stored {
		if key.Owner != "" {
			policy.Owners[key.Credential()] = key.Owner
		}
		if key.Project != "" {
			policy.TiedProjects[key.Credential()] = key.Project
		}
	}
}

// identifyStored returns whom a live stored key stands for.
func (s *server) identifyStored(ctx context.Context, key keys.Key) (rest.Identity, error) {
	// This node may not have heard of the key yet, and must know its owner before it asks anything.
	if policy := s.core.Policy.Policy(); policy.Owners[key.Credential()] != key.Owner || policy.TiedProjects[key.Credential()] != key.Project {
		if err := s.Reload(ctx); err != nil {
			return rest.Identity{Role: rest.Nobody}, err
		}
	}
	who := rest.Identity{Role: rest.Agent, Credential: key.Credential(), Owner: key.Owner, Stored: key.Hash}
	if key.Owner == "" {
		return who, nil
	}
	role, err := s.roleOf(ctx, key.Owner)
	if role == rest.Nobody || s.droppedByEdit(key.Owner) {
		return rest.Identity{Role: rest.Nobody, Refused: "this key's owner is no longer one of the server's people; ask an operator"}, err
	}
	if key.Kind == keys.Personal {
		who.Person, who.Role = key.Owner, role
	} else if role == rest.Auditor {
		return rest.Identity{Role: rest.Nobody, Refused: "this key's owner is an auditor, who would get none of its questions; ask an operator"}, nil
	}
	return who, nil
}

func personRole(role bridge.Role) rest.Role {
	switch role {
	case bridge.RoleOperator:
		return rest.Operator
	case bridge.RoleAuditor:
		return rest.Auditor
	default:
		return rest.Member
	}
}

// roleOf reads the store before it says that a name is nobody's, since another node may just have added them.
func (s *server) roleOf(ctx context.Context, name string) (rest.Role, error) {
	person, known := s.core.Policy.Policy().People[name]
	if !known {
		err := s.Reload(ctx)
		if person, known = s.core.Policy.Policy().People[name]; !known {
			return rest.Nobody, err
		}
	}
	return personRole(person.Role), nil
}

// droppedByEdit reports whether an edit of the config that is not in force removes a person, or changes their role.
func (s *server) droppedByEdit(name string) bool {
	before, inFile := s.config().People[name]
	edit := s.rejected.Load()
	if !inFile || edit == nil || edit.parsed == nil {
		return false
	}
	after, kept := edit.parsed.People[name]
	return !kept || after.Role != before.Role
}

// joinAddress returns the server's https address if it has one, and otherwise one for SSH to forward.
func (s *server) joinAddress() (url, forward string) {
	cfg := s.config()
	if public := cfg.PublicConsoleURL(); strings.HasPrefix(public, "https://") {
		return public, ""
	}
	// Another name for a server on loopback is a proxy's, such as `tailscale serve`.
	proxied := func(host string) bool { return !netaddr.IsLoopback(netaddr.Hostname(host)) }
	if i := slices.IndexFunc(cfg.Network.TrustedHosts, proxied); i >= 0 && cfg.Loopback() {
		return "https://" + cfg.Network.TrustedHosts[i], ""
	}
	return forwardedURL, strings.TrimPrefix(s.url, "http://")
}
