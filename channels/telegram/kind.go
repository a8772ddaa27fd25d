package telegram

import (
	"errors"
	"strconv"

	"github.com/askbridge/askbridge/channels"
)

// Kind declares the type "telegram".
func Kind() channels.Kind {
	return channels.Kind{
		Name: "telegram", Settings: new(settings), Captions: captions(), Open: NewOpener(),
		CheckAccount: checkAccount, ChatKey: "chat_id",
		Pair: pair, PairKeys: privateChat(1),
		Private: &channels.PrivateChats{BotKeys: []string{"token", "api_url", "messages_per_minute"}, Link: pairingLink},

		Label: "Telegram",
		Intro: "In Telegram, send /newbot to @BotFather (https://t.me/BotFather). It replies with a token.",
		Help: channels.Translations{
			"en":    "Send /newbot to @BotFather and paste the token that it gives you. For a group, give its chat id and who may answer under More settings.",
			"zh-CN": "向 @BotFather 发送 /newbot，并粘贴得到的令牌。若用于群组，请在“更多设置”中填写聊天 ID 和谁可以回答。",
			"zh-TW": "向 @BotFather 傳送 /newbot，並貼上取得的權杖。若用於群組，請在「更多設定」填入聊天 ID 與誰可以回答。",
		},
		Inputs: []channels.Input{
			{Key: "token", Flag: "the bot's token, a `SECRET`", Label: "The bot's token"},
			{Key: "api_url", Flag: "the `URL` of the service's API"},
		},
	}
}

// privateChat returns the keys of a channel that serves one user. A private chat has its user's id.
func privateChat(user int64) map[string]any {
	return map[string]any{"chat_id": user, "allow": []int64{user}}
}

// checkAccount takes an id only as Telegram writes it, since ids are compared as text.
func checkAccount(id string) error {
	switch n, err := strconv.ParseInt(id, 10, 64); {
	case err != nil || strconv.FormatInt(n, 10) != id:
		return errors.New("must be a whole number, such as 1001")
	case n < 0:
		return errors.New("must be a user's id, and not a group's")
	}
	return nil
}
