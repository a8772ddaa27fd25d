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

// pages writes the page. It is one response with its style inside, so that the token
// needs to open nothing else and a slow connection pays for one round trip.
type pages struct {
	css, policy string
}

func newPages() *pages {
	css := markdown.CSS + pageCSS
	digest := sha256.Sum256([]byte(css))
	return &pages{
		css: css,
		policy: "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'; " +
			"img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	}
}

func (s *pages) write(w http.ResponseWriter, status int, p *page) error {
	var body bytes.Buffer
	if err := document(p, s.css).Render(&body); err != nil {
		return fmt.Errorf("render the reply page: %w", err)
	}
	s.protect(w.Header())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Vary", "Accept-Language")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // A reader who has gone cannot be told.
	return nil
}

// protect keeps the token out of caches, indexes, frames and other sites' logs.
func (s *pages) protect(h http.Header) {
	h.Set("Content-Security-Policy", s.policy)
	h.Set("Cache-Control", "no-store")
	h.Set("X-Robots-Tag", "noindex, nofollow")
	// Under no-referrer, a browser posts the form with "Origin: null", which the guard refuses.
	h.Set("Referrer-Policy", "same-origin")
}
