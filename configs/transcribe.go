package configs

import (
	"net/url"
	"strings"
	"unicode"
)

// Transcribe is the [transcribe] table: the service that turns voice notes into text. With no URL there is none.
type Transcribe struct {
	URL    string `toml:"url"`
	Model  string `toml:"model"`
	APIKey string `toml:"api_key" secret:"true"`
}

func (c *Config) checkTranscribe(need func(ok bool, key, rule string)) {
	t := c.Transcribe
	if t.URL == "" {
		need(t.APIKey == "", "transcribe.api_key", `needs url, such as "https://api.openai.com/v1"`)
		return
	}
	u, err := url.Parse(t.URL)
	need(err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "", "transcribe.url",
		`must be an http or https address, such as "http://127.0.0.1:8080/inference" or "https://api.openai.com/v1"`)
	need(err != nil || u.User == nil, "transcribe.url", "must hold no password; put the key in api_key")
	need(t.Model != "", "transcribe.model", "must not be blank; leave it out for the default")
	need(!strings.ContainsFunc(t.APIKey, unicode.IsControl), "transcribe.api_key", "must be one line")
}
