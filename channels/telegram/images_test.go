package telegram_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

// images returns what follows the PNG signature in each image that the agent gets.
func (f *fixture) images(id string) string {
	var contents []string
	for _, image := range f.Collect(id).Images {
		contents = append(contents, strings.TrimPrefix(string(image.Data), png))
	}
	return strings.Join(contents, " ")
}

func TestImageSentAsAFileAnswersWithItsNameAndCaption(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "What do you see?"})
	f.tg.Fail(tg.Download, tg.Restarting())
	f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Text: "this", Document: &tg.File{Name: "screen.png", Type: "image/png", Data: []byte(png + "screen")}})
	equal(t, "images", f.images(id), "screen")
	answer := f.Closed(id).Answer
	equal(t, "text and name", answer.Text+" "+answer.Attachments[0].Name, "this screen.png")
}

func TestAlbumIsOneAnswerWithAllItsCaptions(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "What do you see?"})
	f.askYesNo("Ship it?")
	f.Stop() // All the parts are then waiting, however slowly they are sent.
	f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Album: "a", Photo: []byte(png + "one"), Text: "before"})
	f.tg.Send(tg.Post{From: tg.Ada, Album: "a", Video: []byte("mp4"), Text: "during"})
	f.tg.Send(tg.Post{From: tg.Ada, Album: "a", Photo: []byte(png + "two"), Text: "after"})
	f.Restart(f.route())

	equal(t, "images", f.images(id), "one two")
	equal(t, "text", f.Closed(id).Answer.Text, "before\n\nduring\n\nafter")
	equal(t, "the video", f.Closed(id).Answer.Attachments[1].Name, "video.mp4")
}

func TestLatePartOfAnAlbumAnswersNoOtherWait(t *testing.T) {
	f := start(t, nil)
	id, card := f.askYesNo("Is the layout right?")
	f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Album: "shots", Photo: []byte(png)})
	f.Synced(f.Closed(id).ID, "phone")
	other, _ := f.askYesNo("Drop the table?")
	late := f.tg.Send(tg.Post{From: tg.Ada, Album: "shots", Photo: []byte(png), Text: "yes"})
	contains(t, f.replyTo(late).Text, "after the rest of its album")
	f.stillOpen(other)
}

func TestImageThatIsTooLargeNeverCostsTheText(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "What do you see?"})
	huge := &tg.File{Name: "huge.png", Type: "image/png", Data: make([]byte, 20<<20+1)}
	contains(t, f.replyTo(f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Document: huge, Text: "a chart"})).Text, "huge.png: it is over 20 MiB")
	equal(t, "text", f.Closed(id).Answer.Text, "a chart")
}

// withUploads is a listener that finds the first release's document of uploads.
type withUploads struct {
	bridge.Listener
	uploads string
}

func (l withUploads) Listen(ctx context.Context, in bridge.Inbox) error {
	if err := in.Save(ctx, "uploads", []byte(l.uploads)); err != nil {
		return err
	}
	return l.Listener.Listen(ctx, in)
}

func TestUploadThatTheFirstReleaseStoredIsFinished(t *testing.T) {
	f := start(t, nil)
	id, _ := f.ask(bridge.Question{Text: "What do you see?"})
	f.Stop()
	// Privacy mode hides this from the bot, so only the document tells of the file.
	f.tg.Send(tg.Post{From: tg.Ada, Chat: tg.Group, Document: &tg.File{Data: []byte(png + "screen")}})
	route := f.route()
	route.Listener = withUploads{route.Listener, fmt.Sprintf(`{"a": {"waitId": %q, "by": {"by": "Ada", "user": "1001", "via": "phone"}, "album": true, "parts": [
		{"at": {"chat": 1001, "message": 8}, "caption": "before", "image": {"file_id": "file1"}}, {"at": {"chat": 1001, "message": 9}, "caption": "after"}]}}`, id)}
	f.Restart(route)
	equal(t, "images", f.images(id), "screen")
	equal(t, "text", f.Closed(id).Answer.Text, "before\n\nafter")
	f.tg.WaitText("saved, but without", "not an image")
}
