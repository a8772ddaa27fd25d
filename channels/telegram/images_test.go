package telegram_test

import (
	"strings"
	"testing"
	"time"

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
	id, _ := f.ask(bridge.Question{Text: "What do you see?"})
	f.tg.Fail(tg.Download, tg.Restarting())
	f.tg.Send(tg.Post{From: tg.Ada, Text: "this", Document: &tg.File{Name: "screen.png", Type: "image/png", Data: []byte(png + "screen")}})
	equal(t, "images", f.images(id), "screen")
	answer := f.Closed(id).Answer
	equal(t, "text and name", answer.Text+" "+answer.Images[0].Name, "this screen.png")
}

func TestAlbumIsOneAnswerWithAllItsCaptions(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "What do you see?"})
	f.askYesNo("Ship it?")
	first := f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Album: "a", Photo: []byte(png + "one"), Text: "before"})
	f.tg.Send(tg.Post{From: tg.Ada, Album: "a", Video: true, Text: "during"})
	f.tg.Send(tg.Post{From: tg.Ada, Album: "a", Photo: []byte(png + "two"), Text: "after"})

	equal(t, "images", f.images(id), "one two")
	equal(t, "text", f.Closed(id).Answer.Text, "before\n\nduring\n\nafter")
	contains(t, f.replyTo(first).Text, "saved, but without", "item 2: it is not an image")
}

func TestRefusedImageNeverCostsTheText(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "What do you see?"})
	fake := &tg.File{Name: "notes.png", Type: "image/png", Data: []byte("words")}
	contains(t, f.replyTo(f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Document: fake})).Text, "still open", "notes.png: it is not an image")
	f.stillOpen(id)

	huge := &tg.File{Name: "huge.png", Type: "image/png", Data: make([]byte, bridge.MaxImageBytes+1)}
	contains(t, f.replyTo(f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Document: huge, Text: "a chart"})).Text, "huge.png: it is over 20 MiB")
	equal(t, "text", f.Closed(id).Answer.Text, "a chart")
}

func TestStalledDownloadDelaysNoTap(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "What do you see?"})
	_, other := f.askYesNo("Ship it?")
	release := f.tg.Hang(tg.Download)
	f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Photo: []byte(png + "photo")})
	f.tg.WaitCalls(tg.Download, 1)

	tapped := time.Now()
	contains(t, f.tg.Tap(tg.Ada, other, "Yes").Answer(), "Saved")
	if took := time.Since(tapped); took > time.Second {
		t.Errorf("the tap was acknowledged after %s", took)
	}
	release()
	equal(t, "images", f.images(id), "photo")
}

func TestConfirmedPhotoSurvivesARestartDuringItsDownload(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "What do you see?"})
	release := f.tg.Hang(tg.Download)
	f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Photo: []byte(png + "photo"), Text: "look"})
	f.tg.WaitCalls(tg.Download, 1)
	f.stillOpen(id)
	f.Stop()
	release()

	f.Restart(f.route())
	equal(t, "images", f.images(id), "photo")
	equal(t, "text", f.Closed(id).Answer.Text, "look")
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
