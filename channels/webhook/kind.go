package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// Kind declares the type "webhook".
func Kind() channels.Kind {
	return channels.Kind{
		Name: "webhook", Settings: new(settings), Captions: captions(), Open: Open,

		Label: "A webhook, Discord or ntfy",
		Inputs: []channels.Input{{
			Key: "format", Flag: "the `format`: standard (default), ntfy, discord, slack or json", Example: "standard, json, slack, discord, ntfy",
			Label: "What receives it? (standard is your own program)", Choices: []string{"standard", "ntfy", "discord", "slack", "json"},
		}, {
			Key: "url", Flag: "the `URL`, a SECRET unless the format is standard or json", Label: "Its URL",
			// The address of one's own receiver is no credential, since requests to it are signed.
			Public: func(url string, keys map[string]any) bool { return isSigned(keys) && !strings.ContainsAny(url, "@?") },
		}, {
			Key: "reply_topic", Flag: "`true` gives ntfy buttons with no public address; whoever can read the topic can then answer",
			Label: "Add buttons that answer through ntfy itself?", Help: replyTopicHelp,
			AskIf: func(keys map[string]any) bool { return keys["format"] == "ntfy" },
		}, {
			Key: "secret", Flag: "the signing `SECRET` (default: a new one, shown once)", Generate: newSecret,
			Help: "Give your receiver this secret, to check signatures with.",
		}},
	}
}

// isSigned reports whether the receiver is one that checks signatures.
func isSigned(keys map[string]any) bool {
	return keys["format"] == nil || keys["format"] == "standard" || keys["format"] == "json"
}

// newSecret returns a signing secret in the form of Standard Webhooks.
func newSecret(keys map[string]any) string {
	if !isSigned(keys) {
		return ""
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}
