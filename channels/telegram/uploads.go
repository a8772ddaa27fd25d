package telegram

import (
	"context"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/chat"
)

// uploadsDocument is where the first release kept the answers whose images it had yet to fetch.
const uploadsDocument = "uploads"

type upload struct {
	WaitID string       `json:"waitId"`
	By     bridge.Actor `json:"by"`
	Album  bool         `json:"album"`
	Parts  []struct {
		At      address `json:"at"`
		Caption string  `json:"caption"`
		// Image is zero if the part holds something else, such as a video.
		Image file `json:"image"`
	} `json:"parts"`
}

// adoptUploads hands any such answers to the conversation, so that an upgrade loses none.
func (l *listener) adoptUploads(ctx context.Context) error {
	var uploads map[string]upload
	if err := chat.Load(ctx, l.in, uploadsDocument, &uploads); err != nil || len(uploads) == 0 {
		return err
	}
	for album, u := range uploads {
		var parts []chat.Message
		for _, p := range u.Parts {
			m := chat.Message{At: p.At.common(), Source: p.At.source(), From: chat.Person{ID: u.By.User, Name: u.By.By}, Private: p.At.Chat > 0, Text: p.Caption}
			if u.Album {
				m.Album = album
			}
			if p.Image.ID == "" {
				m.LeftOut = []string{l.language.Say("left_out.album_item")}
			} else {
				m.Images = []chat.File{{ID: p.Image.ID, Name: p.Image.Name}}
			}
			parts = append(parts, m)
		}
		if err := chat.Adopt(ctx, l.in, u.By.Via, u.WaitID, parts); err != nil {
			return err
		}
	}
	return l.in.Save(ctx, uploadsDocument, nil)
}
