package reply

import (
	"net/http"

	"github.com/askbridge/askbridge/web/rest"
)

// anyOrigin lets a page on any site post an answer and read the outcome, as ntfy's web app does
// for its buttons. That gives the page nothing but what its token does: no cookie counts here.
func anyOrigin(handle rest.Handler) rest.Handler {
	return func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		return handle(w, r, who)
	}
}

// preflight gives a browser leave to post JSON. It says nothing of whether the token is right.
func preflight(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
	w.WriteHeader(http.StatusNoContent)
	return nil
}
