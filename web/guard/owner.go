package guard

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/askbridge/askbridge/internal/account"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	// SignInPath takes a sign-in link's code, in the query.
	SignInPath = "/api/console/sign-in"
	// SignInCodeLife is how long a sign-in link works.
	SignInCodeLife = 5 * time.Minute
)

type accountKey struct{}

// ConnContext is for the http.Server that serves a guard. It lets the guard ask whose
// a connection is, which is looked up once, and only if a request needs it.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, accountKey{}, sync.OnceValue(func() account.Relation { return account.Peer(conn) }))
}

func peerAccount(r *http.Request) account.Relation {
	if lookup, ok := r.Context().Value(accountKey{}).(func() account.Relation); ok {
		return lookup()
	}
	return account.Unknown
}

// fromOwner reports whether a request comes from the account that runs the server, or shows that account's token.
func (g *Guard) fromOwner(r *http.Request) bool {
	return local(r) && (g.isToken(presentedKey(r)) || peerAccount(r) == account.Same)
}

func (g *Guard) isToken(key string) bool {
	return g.Token != "" && hmac.Equal([]byte(key), []byte(g.Token))
}

// RefuseNotOwner logs a request that a server with no keys does not serve, and returns its refusal.
func (g *Guard) RefuseNotOwner(w http.ResponseWriter, r *http.Request) error {
	g.logRejection(r, rest.Identity{Role: rest.NotOwner})
	known, whose := peerAccount(r) == account.Other, "it cannot tell whose this request is"
	if known {
		whose = "this request is from another"
	}
	if g.NotOwnerPage != nil && r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") {
		g.NotOwnerPage(w, r, known)
		return nil
	}
	return rest.Refusal(http.StatusForbidden, "forbidden-account",
		"with no api_key set, askbridge serves only the account that runs it, and "+whose+
			"; its owner can run `askbridge sign-in` for a link that lets a browser in, or set api_key and give you a key")
}

// SignInCode returns what a sign-in link carries: an expiry, signed with the owner's
// token. The token itself then stays out of the terminal and the browser's history.
func SignInCode(token string, expires time.Time) string {
	expiry := strconv.FormatInt(expires.Unix(), 10)
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(expiry))
	return expiry + "." + hex.EncodeToString(mac.Sum(nil)[:16])
}

// KeyForCode returns the key that a sign-in link's code gives a browser, if the code is this server's and has
// yet to expire. With no keys set that is the token. Otherwise it is api_key, which then signs the code with the token.
func (g *Guard) KeyForCode(code string, now time.Time) (key string, ok bool) {
	keys := g.Rules().Keys
	if len(keys) == 0 {
		return g.Token, g.Token != "" && signedBy(g.Token, code, now)
	}
	for _, key := range keys {
		if key.Credential == rest.Operator.String() && g.Token != "" && signedBy(g.Token+key.Secret, code, now) {
			return key.Secret, true
		}
	}
	return "", false
}

func signedBy(secret, code string, now time.Time) bool {
	expiry, _, _ := strings.Cut(code, ".")
	seconds, _ := strconv.ParseInt(expiry, 10, 64) // What is no number has long expired.
	expires := time.Unix(seconds, 0)
	return now.Before(expires) && hmac.Equal([]byte(code), []byte(SignInCode(secret, expires)))
}
