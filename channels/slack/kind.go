package slack

import (
	_ "embed" // for manifest
	"net/url"
	"regexp"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// manifest describes the Slack app that a channel needs.
//
//go:embed slack-manifest.yaml
var manifest string

// Kind declares the type "slack".
func Kind() channels.Kind {
	return channels.Kind{
		Name: "slack", Settings: new(settings), Captions: captions(), Open: NewOpener(), ChatKey: "channel",
		CheckAccount: func(string) error { return nil }, // Opening a channel checks the ids.
		Private:      &channels.PrivateChats{BotKeys: []string{"bot_token", "app_token", "api_url", "messages_per_minute"}},

		Label: "Slack",
		Intro: "Create the Slack app with this link, which has its manifest filled in:",
		Help: channels.Translations{
			"en":    "Install it, make an app-level token with connections:write, and invite it to the channel.",
			"zh-CN": "安装该应用，生成带 connections:write 的应用级令牌，并邀请它加入频道。",
			"zh-TW": "安裝該應用程式，產生具 connections:write 的應用程式層級權杖，並邀請它加入頻道。",
		},
		App: &channels.App{Manifest: manifest, Link: newAppLink, Label: channels.Translations{
			"en": "Create the Slack app from its manifest", "zh-CN": "用清单创建 Slack 应用", "zh-TW": "用資訊清單建立 Slack 應用程式",
		}},
		Inputs: []channels.Input{{
			Key: "app_token", Flag: "the xapp- token, a `SECRET`", Example: "xapp-…",
			Label: "The app-level token (xapp-…)", Help: "Make one under Basic Information, with the scope connections:write.",
		}, {
			Key: "bot_token", Flag: "the xoxb- token, a `SECRET`", Example: "xoxb-…",
			Label: "The bot token (xoxb-…)", Help: "Install the app under OAuth & Permissions.",
		}, {
			Key: "channel", Flag: "the `id` of a channel, or of a person", Example: "C0123ABCD",
			Label: "Where to post", Help: "A channel's id (C…), after /invite @askbridge there, or your member id (U…).",
		}, {
			Key: "allow", Flag: "the member `ids` that may answer, with commas between",
			Label: "Who may answer", Help: "Member ids (U…) with commas between. Leave it empty for direct messages.",
		}, {
			Key: "api_url", Flag: "the `URL` of the service's API",
		}},
	}
}

// newAppLink opens Slack's page for a new app, with the manifest filled in.
func newAppLink() string {
	uncommented := regexp.MustCompile(`(?m)^ *#.*\n| +#.*`).ReplaceAllString(strings.ReplaceAll(manifest, "\r", ""), "")
	return "https://api.slack.com/apps?new_app=1&manifest_yaml=" + strings.ReplaceAll(url.QueryEscape(uncommented), "+", "%20")
}
