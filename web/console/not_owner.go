package console

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"

	"github.com/askbridge/askbridge/web/guard"
)

// notOwnerHTML needs no other request, since the console's files are refused too.
const notOwnerHTML = `<!doctype html>
<html lang="%s">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>askbridge</title>
<style>%s</style>
<main class="gate">
%s
<h1>%s</h1>
<p class="muted">%s</p>
<h2>%s</h2>
<p class="muted">%s</p>
<code class="way-in">askbridge sign-in</code>
<h2>%s</h2>
<p class="muted">%s</p>
</main>
</html>
`

// NotOwnerPage is for [guard.Guard.NotOwnerPage]. It tells a browser why it is refused, and the ways in.
func NotOwnerPage(w http.ResponseWriter, r *http.Request, knownAccount bool) {
	sources := readSources()
	tag := languageFor(r.Header.Get("Accept-Language"))
	words := phrases(sources, tag)
	text := func(phrase string) string { return html.EscapeString(words[phrase]) }
	reason := "stranger.unknown"
	switch {
	case r.URL.Path == guard.SignInPath:
		reason = "stranger.expired"
	case knownAccount:
		reason = "stranger.other"
	}
	digest := sha256.Sum256([]byte(sources[styleFile]))
	w.Header().Set("Content-Security-Policy",
		"default-src 'none'; frame-ancestors 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'")
	w.Header().Set("Content-Type", mediaType(pageFile))
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusForbidden)
	fmt.Fprintf(w, notOwnerHTML, tag, sources[styleFile], sources["icons/icon.svg"],
		text("stranger.title"), text(reason), text("stranger.yours"), text("stranger.link"), text("stranger.notYours"), text("stranger.key"))
}
