package slack

import (
	"net/http"
	"net/url"
	"strings"
)

const maxRedirects = 5

// following returns a copy of client that follows a download's redirects, such as from
// files.slack.com to files-origin.slack.com. The token goes only to Slack, or to the host of api.
func following(client http.Client, api *url.URL) *http.Client {
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		to, first := next.URL, via[0]
		// A token that may not read the file is sent to the sign-in page, which would lead back here.
		signIn := to.Query().Has("redir")
		if signIn || len(via) > maxRedirects || to.Scheme != first.URL.Scheme {
			return http.ErrUseLastResponse
		}
		// net/http's own rule would drop the token between Slack's hosts, and keep it across ports.
		next.Header.Del("Authorization")
		next.Header.Del("Referer")
		if to.Host == api.Host || to.Scheme == "https" && strings.HasSuffix(to.Host, ".slack.com") {
			next.Header.Set("Authorization", first.Header.Get("Authorization"))
		}
		return nil
	}
	return &client
}
