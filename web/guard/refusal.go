package guard

import (
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/web/rest"
)

// rejectKey refuses a caller whose key does not open a route, and names the settings whose keys do.
func (g *Guard) rejectKey(w http.ResponseWriter, r *http.Request, who rest.Identity, allow rest.Role) error {
	needed := strings.Join(keySettings(allow), " or ")
	switch key := presentedKey(r); {
	case who.Refused != "":
		return g.Reject(w, r, who, who.Refused)
	case who.Role == rest.Agent && who.Stored != "":
		return g.Reject(w, r, who, "a machine's key only asks, so that no agent answers itself; do this in the console, in a chat or with your own key")
	case who.Person != "":
		return g.Reject(w, r, who, "this key's person has the role "+who.Role.String()+", which may not do this; ask an operator")
	case who.Role != rest.Nobody:
		return g.Reject(w, r, who, "the "+who.Role.String()+" key may not do this; use "+needed)
	case key == "" || g.isToken(key): // A command that has no key sends the token.
		variables := strings.ReplaceAll(strings.ToUpper(needed), " OR ", " or ASKBRIDGE_")
		return g.Reject(w, r, who, "this needs a key; send "+needed+" as `Authorization: Bearer KEY`, or set ASKBRIDGE_"+variables)
	default:
		return g.Reject(w, r, who, "the server does not know this key, which may have been replaced or revoked; it takes "+needed)
	}
}

// keySettings names the settings whose keys have one of the roles, the weakest first.
func keySettings(allow rest.Role) (settings []string) {
	for _, role := range []rest.Role{rest.Agent, rest.Viewer, rest.Auditor} {
		if allow&role != 0 {
			settings = append(settings, role.String()+"_key")
		}
	}
	return append(settings, "api_key")
}
