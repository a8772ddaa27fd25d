// Package console serves the web console: its files, sign-in, and the views
// of waits and notifications that the page needs beyond the REST API.
//
// The page is native ES modules under static/, embedded as they are written.
package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

type console struct {
	waits   *waits.Manager
	archive *archive.Archive
	policy  *policy.Holder
	guard   *guard.Guard
}

// Routes lists the console's routes, with who may call each. Its files hold no
// data, so they need no key.
func Routes(manager *waits.Manager, history *archive.Archive, stored *policy.Holder, g *guard.Guard) []rest.Route {
	route := func(pattern string, allow rest.Role, handle rest.Handler) rest.Route {
		return rest.Route{Pattern: pattern, Allow: allow, Handle: handle}
	}
	c, s := console{manager, history, stored, g}, newSite()
	return []rest.Route{
		route("GET /{$}", rest.Anyone, s.named(pageFile)),
		route("GET /"+manifestFile, rest.Anyone, s.named(manifestFile)),
		route("GET /"+workerFile, rest.Anyone, s.named(workerFile)),
		route("GET /assets/{version}/{name...}", rest.Anyone, s.asset),

		route("GET /api/console/access", rest.Anyone, c.access),
		route(guard.SignIn, rest.Anyone, c.signIn),
		route("GET "+guard.SignInPath, rest.Public, c.followLink),
		route("POST /api/console/sign-out", rest.Anyone, c.signOut),

		route("GET /api/console/waits", rest.Readers, c.list),
		route("GET /api/console/waits/{id}", rest.Readers, c.show),
		route("GET /api/console/notifications", rest.Readers, c.notifications),
		route("GET /api/console/unread", rest.Readers, c.unread),
		route("POST /api/console/cancel", rest.Answerers, c.cancel),
	}
}

const (
	signsIn     = rest.Readers | rest.Auditor
	signedInFor = 30 * 24 * time.Hour
)

// reader gives the waits that the caller may see. The routes read them in no other way.
func (c console) reader(who rest.Identity) archive.Reader { return c.archive.For(who.Caller("")) }

// access tells the page who and where it is. Unlike /api/auth-check, it does not
// log a visitor who has yet to sign in as refused.
func (c console) access(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	rules := c.guard.Rules()
	reply := rest.Object{"role": rest.Nobody.String(), "needsKey": len(rules.Keys) > 0}
	if who.Role&signsIn != 0 {
		reply["role"], reply["person"], reply["local"], reply["mcpUrl"] = who.Role.String(), who.Person, who.Local, mcpURL(rules, r)
		reply["hasPeople"] = len(c.policy.Policy().People) > 0
	} else if _, err := r.Cookie(guard.Cookie); err == nil {
		// It is empty for a key that has left the config, of which nothing is known.
		reply["refusal"] = who.Refused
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
	who, err := c.guard.Lookup(r.Context(), key)
	if err != nil {
		return err
	}
	if who.Role&signsIn == 0 {
		return c.guard.Reject(w, r, who, cmp.Or(who.Refused, "that key does not open the console; use api_key or viewer_key"))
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

// followLink signs in a browser that brings the code of `askbridge sign-in`. Any other
// that may see the console is sent there too, so an old link is as good as a bookmark.
func (c console) followLink(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	switch key, ok := c.guard.KeyForCode(r.URL.Query().Get("code"), time.Now()); {
	case ok && who.Local && who.Role != rest.Operator:
		setCookie(w, r, key, int(signedInFor.Seconds()))
	case who.Role == rest.NotOwner:
		return c.guard.RefuseNotOwner(w, r)
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
	return nil
}
