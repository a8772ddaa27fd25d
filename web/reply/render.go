package reply

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"net/http"

	"github.com/askbridge/askbridge/web/markdown"
)

//go:embed page.css
var pageCSS string

// styles returns all of the page's CSS. It goes inside the page, so that the token
// needs to open nothing else and a slow connection pays for one round trip.
func styles() string { return markdown.CSS + pageCSS }

func (p *page) write(w http.ResponseWriter, status int) error {
	var body bytes.Buffer
	if err := document(p, styles()).Render(&body); err != nil {
		return fmt.Errorf("render the reply page: %w", err)
	}
	protect(w.Header())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Vary", "Accept-Language")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // A reader who has gone cannot be told.
	return nil
}

// protect keeps the token out of caches, indexes, frames and other sites' logs.
func protect(h http.Header) {
	digest := sha256.Sum256([]byte(styles()))
	h.Set("Content-Security-Policy", "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'; "+
		"img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	h.Set("Cache-Control", "no-store")
	h.Set("X-Robots-Tag", "noindex, nofollow")
	// Under no-referrer, a browser posts the form with "Origin: null", which the guard refuses.
	h.Set("Referrer-Policy", "same-origin")
}
