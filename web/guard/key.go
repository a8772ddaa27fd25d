package guard

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"

	"github.com/askbridge/askbridge/web/rest"
)

const (
	// Cookie carries a key for the console, URL-encoded.
	Cookie = "askbridge_key"
	// SignIn is the route that takes a key in its body. Only what it passes to [Guard.Reject]
	// counts against the rate limit, so wrong keys never lock out the right one.
	SignIn = "POST " + SignInPath
)

// Key is a secret and what it stands for.
type Key struct {
	Secret string
	Role   rest.Role
	// Credential names the key in waits and in the log.
	Credential string
	// Person is set for a key that is one person's own.
	Person string
	// Owner is whose an agent's key is. A person's own key needs none.
	Owner string
}

// Setting names the key as the config does.
func (k Key) Setting() string {
	switch name, named := strings.CutPrefix(k.Credential, "agent/"); {
	case named:
		return "agents." + name + ".key"
	case k.Person != "":
		return "people." + k.Person + ".api_key"
	default:
		return keySettings(k.Role)[0]
	}
}

// Identify returns who made a request. Where the route allows [rest.Keyless], it takes the
// owner's program for the agent that asked the wait.
func (g *Guard) Identify(r *http.Request, route rest.Route) (who rest.Identity, err error) {
	rules := g.Rules()
	switch who, err = g.lookup(r.Context(), rules, presentedKey(r)); {
	case err != nil && route.Allow&rest.Nobody != 0 && !strings.HasPrefix(r.URL.Path, "/api/"):
		err = nil // A page needs no key, and can say that the store is down.
	case err != nil:
	case len(rules.Keys) == 0 && !g.fromOwner(r):
		who = rest.Identity{Role: rest.NotOwner}
	case who.Role == rest.Nobody && route.Allow&rest.Keyless != 0 && g.AskedKeyless != nil && g.fromOwner(r):
		var keyless bool
		if keyless, err = g.AskedKeyless(r.Context(), r.PathValue("id")); keyless {
			who = rest.Identity{Role: rest.Agent, Credential: rest.Operator.String()}
		}
	}
	who.Local = local(r)
	return who, err
}

// Lookup returns whom a secret stands for. It takes as long for a near miss as for any other.
func (rules Rules) Lookup(secret string) rest.Identity {
	if len(rules.Keys) == 0 {
		return rest.Identity{Role: rest.Operator, Credential: rest.Operator.String()}
	}
	who, presented := rest.Identity{Role: rest.Nobody}, sha256.Sum256([]byte(secret))
	for _, key := range rules.Keys {
		if known := sha256.Sum256([]byte(key.Secret)); subtle.ConstantTimeCompare(presented[:], known[:]) == 1 {
			who = rest.Identity{Role: key.Role, Credential: key.Credential, Person: key.Person, Owner: cmp.Or(key.Person, key.Owner)}
		}
	}
	return who
}

// presentedKey never looks at the query string, which ends up in logs and browser history.
func presentedKey(r *http.Request) string {
	if key := r.Header.Get("X-Turn-Mcp-Api-Key"); key != "" {
		return key
	}
	if scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(key)
	}
	if key := r.Header.Get("X-Api-Token"); key != "" {
		return key
	}
	for _, name := range []string{Cookie, "turn_mcp_key"} {
		if cookie, err := r.Cookie(name); err == nil {
			key, _ := url.PathUnescape(cookie.Value)
			return key
		}
	}
	return ""
}
