package webhook

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/askbridge/askbridge/channels"
)

// minSecret is the length below which a value is too common a string to hide in errors.
const minSecret = 8

// settings are the keys of a webhook channel.
type settings struct {
	// URL is a secret because for Slack, Discord and ntfy it is the credential.
	URL string `toml:"url" secret:"true" required:"true"`
	// Format is "standard", "json", "slack", "discord" or "ntfy".
	Format string `toml:"format"`
	// Secret signs each request.
	Secret string `toml:"secret" secret:"true"`
	// Events names the events to send, as the format spells them. Empty is the format's default.
	Events  []string          `toml:"events"`
	Headers map[string]string `toml:"headers" secret:"true"`
	// ReplyTopic has ntfy's buttons answer through a second topic. ReplyURL does too, and gives its address as the phone reaches it.
	ReplyTopic bool   `toml:"reply_topic"`
	ReplyURL   string `toml:"reply_url" secret:"true"`
	// MaxBytes is the size that the text in a standard body is cut to fit. Zero is no limit.
	MaxBytes int `toml:"max_bytes"`
}

// target returns the URL. No error quotes it.
func (s settings) target() (*url.URL, error) {
	u, ok := channels.WebURL(strings.TrimSpace(s.URL))
	if !ok {
		return nil, errors.New("url must be the receiver's address, starting with https:// or http://")
	}
	if err := checkHost(u.Hostname()); err != nil {
		return nil, fmt.Errorf("url %w", err)
	}
	return u, nil
}

// header returns the headers that every request starts with.
func (s settings) header() (http.Header, error) {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"askbridge"}}
	for name, value := range s.Headers {
		value = strings.TrimSpace(value)
		switch lower := strings.ToLower(name); {
		case !httpguts.ValidHeaderFieldName(name):
			// It may be a whole "Name: value" line, so it is not quoted.
			return nil, errors.New(`headers has a name with a space, a colon or the like; write them as { Authorization = "Bearer …" }`)
		case strings.ContainsFunc(value, unicode.IsControl):
			return nil, fmt.Errorf("headers.%s must be one line", name)
		case slices.Contains([]string{"host", "content-type", "content-length", "transfer-encoding", "connection"}, lower),
			strings.HasPrefix(lower, "webhook-"), strings.HasPrefix(lower, "x-turn-mcp-"):
			return nil, fmt.Errorf("headers.%s is set by askbridge; leave it out", name)
		}
		header.Set(name, value)
	}
	return header, nil
}

// secrets returns each part of the settings that could be a credential.
func (s settings) secrets(target *url.URL) channels.Secrets {
	password, _ := target.User.Password()
	secrets := append(strings.Split(target.Path, "/"), s.Secret, password, target.User.Username()+":"+password)
	for _, values := range target.Query() {
		secrets = append(secrets, values...)
	}
	for _, value := range s.Headers {
		secrets = append(secrets, strings.Fields(value)...)
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecret })
}
