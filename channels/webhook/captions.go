package webhook

import "github.com/askbridge/askbridge/channels"

const replyTopicHelp = "This needs no public address. Whoever can read the topic can then answer and allow commands, so protect it or give it a name that cannot be guessed."

func captions() channels.Captions {
	return channels.Captions{
		"url":         {Label: "Receiver's address"},
		"format":      {Label: "What receives it", Help: "standard is for your own program.", Choices: []string{"standard", "ntfy", "discord", "slack", "json"}},
		"secret":      {Label: "Signing secret", Help: "Your own program checks each request with it."},
		"events":      {Label: "Events to send", Help: "Empty is the format's default."},
		"headers":     {Label: "Extra headers", Help: "Such as Authorization."},
		"reply_topic": {Label: "Answer with ntfy's buttons", Help: replyTopicHelp},
		"reply_url":   {Label: "Reply topic for ntfy", Help: "Its address, if the phone knows it by another than TOPIC-reply. This turns the buttons on too.", PassedOn: true},
		"max_bytes":   {Label: "Largest body, in bytes", Help: "0 is no limit."},
	}
}
