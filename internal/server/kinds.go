package server

import (
	"maps"
	"slices"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/desktop"
	"github.com/askbridge/askbridge/channels/slack"
	"github.com/askbridge/askbridge/channels/telegram"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

// Kinds lists the types of channel, in the order that `setup` and the console offer them.
func Kinds() channels.Kinds {
	return channels.Kinds{
		telegram.Kind(),
		slack.Kind(),
		bark.Kind(),
		webhook.Kind(),
		desktop.Kind(),
	}
}

// ChatTypes returns [configs.Sources.Chats].
func ChatTypes() map[string]configs.ChatType {
	chats := map[string]configs.ChatType{}
	for _, k := range Kinds() {
		if k.CheckAccount != nil {
			chats[k.Name] = configs.ChatType{CheckAccount: k.CheckAccount, ChatKey: k.ChatKey}
		}
	}
	return chats
}

// ChannelTypes implements api.Admin.
func (s *server) ChannelTypes() (types []client.ChannelType) {
	for _, k := range Kinds() {
		t := client.ChannelType{Type: k.Name, Label: k.Label, Help: k.Help}
		if k.App != nil {
			t.AppLink, t.AppLabel = k.App.Link(), k.App.Label
		}
		captions := channels.CommonCaptions()
		maps.Copy(captions, k.Captions)
		for _, key := range configs.ChannelKeys(k.Settings) {
			f := client.ChannelField{Key: key.Name, Kind: key.Kind, Secret: key.Secret, Required: key.Required, Paired: k.PairKeys[key.Name] != nil}
			f.Label, f.Help, f.Choices = captions[key.Name].Label, captions[key.Name].Help, captions[key.Name].Choices
			f.Main = f.Required && !f.Paired
			if i := slices.IndexFunc(k.Inputs, func(in channels.Input) bool { return in.Key == key.Name }); i >= 0 {
				f.Example, f.Generated = k.Inputs[i].Example, k.Inputs[i].Generate != nil
				f.Main = f.Main || f.Generated || k.Inputs[i].Label != "" && k.Inputs[i].AskIf == nil
			}
			t.Fields = append(t.Fields, f)
		}
		types = append(types, t)
	}
	return types
}

// DisplayOnly implements api.Admin.
func (s *server) DisplayOnly(channelType string) bool { return Kinds().Find(channelType).DisplayOnly }
