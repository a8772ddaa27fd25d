package slack

import "github.com/askbridge/askbridge/channels"

func captions() channels.Captions {
	return channels.Captions{
		"bot_token":           {Label: "Bot token", Help: "Install the app under OAuth & Permissions."},
		"app_token":           {Label: "App-level token", Help: "Make one under Basic Information, with the scope connections:write."},
		"channel":             {Label: "Where to post", Help: "A channel's id (C…), or your member id (U…) for direct messages."},
		"allow":               {Label: "Who may answer", Help: "Member ids (U…). Leave it empty for direct messages."},
		"api_url":             {Label: "API address", Help: "Leave it empty for Slack's own."},
		"messages_per_minute": {Label: "Messages a minute", Help: "0 is no limit."},
	}
}
