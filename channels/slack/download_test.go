package slack

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestDownloadFollowsRedirectsAndKeepsTheTokenFromOtherHosts(t *testing.T) {
	elsewhere, origin := png("elsewhere.png"), png("origin.png")
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		equal(t, "the token that another host got", r.Header.Get("Authorization"), "")
		_, _ = w.Write(elsewhere.Data)
	}))
	defer other.Close()
	elsewhere.MovedTo, origin.MovedTo = other.URL, slacktest.Origin

	r := start(t, direct())
	id, card := r.ask(bridge.Question{Text: "Which picture?"})
	r.slack.Reply(ann, card, "these", origin, elsewhere)
	equal(t, "images", len(r.Closed(id).Answer.Attachments), 2)
}

func TestWhichRedirectsKeepTheToken(t *testing.T) {
	check := following(http.Client{}, &url.URL{Scheme: "https", Host: "slack.com"}).CheckRedirect
	first := httptest.NewRequest(http.MethodGet, "https://files.slack.com/a.png", nil)
	first.Header.Set("Authorization", "token")
	for address, want := range map[string]string{
		"https://files-origin.slack.com/a.png":   "token",
		"https://cdn.example/a.png":              "",
		"https://notslack.com/a.png":             "",
		"https://files.slack.com.example/a.png":  "",
		"http://files.slack.com/a.png":           "not followed",
		"https://team.slack.com/?redir=%2Fa.png": "not followed",
	} {
		next := httptest.NewRequest(http.MethodGet, address, nil)
		next.Header = first.Header.Clone()
		got := "not followed"
		if check(next, []*http.Request{first}) == nil {
			got = next.Header.Get("Authorization")
		}
		equal(t, address, got, want)
	}
}
