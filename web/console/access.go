package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

const signedInFor = 30 * 24 * time.Hour

// access tells the page who and where it is. Unlike /api/auth-check, it does not
// log a visitor who has yet to sign in as refused.
func (c console) access(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	rules := c.guard.Rules()
	reply := rest.Object{"role": rest.Nobody.String(), "needsKey": len(rules.Keys) > 0}
	if who.Role&rest.Readers != 0 {
		reply["role"], reply["local"], reply["mcpUrl"] = who.Role.String(), who.Local, mcpURL(rules, r)
	}
	return rest.OK(w, reply)
}

// mcpURL is where an agent connects. The page cannot tell, since an editor's frame shows it through a proxy.
func mcpURL(rules guard.Rules, r *http.Request) string {
	scheme := "http://"
	if secure(r) {
		scheme = "https://"
	}
	return cmp.Or(strings.TrimRight(rules.PublicURL, "/"), scheme+r.Host) + rules.MCPPath
}

func (c console) signIn(w http.ResponseWriter, r *http.Request, visitor rest.Identity) error {
	var body struct {
		Key string `json:"key"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	key := strings.TrimSpace(body.Key)
	who := c.guard.Rules().Lookup(key)
	if who.Role&rest.Readers == 0 {
		return c.guard.Reject(w, r, who, "that key does not open the console; use api_key or viewer_key")
	}
	setCookie(w, r, key, int(signedInFor.Seconds()))
	who.Local = visitor.Local
	return c.access(w, r, who)
}

func (c console) signOut(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	setCookie(w, r, "", -1)
	return rest.OK(w, rest.Object{"ok": true})
}

func setCookie(w http.ResponseWriter, r *http.Request, key string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: guard.Cookie, Value: url.PathEscape(key), Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: secure(r),
	})
}

// secure reports whether the browser used https. Behind a proxy that ends TLS, only a header shows that.
func secure(r *http.Request) bool {
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(r.Header.Get("Origin"), "https://")
}
