package telegram

import "github.com/askbridge/askbridge/channels"

func captions() channels.Captions {
	return channels.Captions{
		"token":               {Label: "Bot token", Help: "@BotFather gives it in reply to /newbot."},
		"chat_id":             {Label: "Chat id", Help: "Your user id, or a group's. Pairing finds it for a private chat."},
		"allow":               {Label: "Who may answer", Help: "User ids. A group needs them."},
		"api_url":             {Label: "API address", Help: "Only for a Bot API server of your own."},
		"thread_id":           {Label: "Topic id", Help: "To post in one topic of a group."},
		"messages_per_minute": {Label: "Messages a minute", Help: "0 is no limit."},
	}
}
