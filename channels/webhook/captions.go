package webhook

import "github.com/askbridge/askbridge/channels"

func captions() channels.Captions {
	return channels.Captions{
		"url":       {Label: "Receiver's address"},
		"format":    {Label: "What receives it", Help: "standard is for your own program.", Choices: []string{"standard", "ntfy", "discord", "slack", "json"}},
		"secret":    {Label: "Signing secret", Help: "Your own program checks each request with it."},
		"events":    {Label: "Events to send", Help: "Empty is the format's default."},
		"headers":   {Label: "Extra headers", Help: "Such as Authorization."},
		"reply_url": {Label: "Reply topic for ntfy", Help: "Its address as the phone reaches it, or off. Empty is TOPIC-reply."},
		"max_bytes": {Label: "Largest body, in bytes", Help: "0 is no limit."},
	}
}
