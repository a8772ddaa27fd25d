package chattest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
)

// Upload is a file that the bot has posted.
type Upload struct {
	Name string
	Data []byte
	// Inline is set if the app shows it as a picture.
	Inline bool
	// In is the message that a person replies to for it.
	In Message
}

func withFiles(q bridge.Question, files ...bridge.Attachment) bridge.Question {
	q.Attachments = files
	return q
}

// longEdit is a permission for so many lines of a diff, and those lines.
func longEdit(lines int) (q bridge.Question, diff string) {
	for i := range lines {
		diff += fmt.Sprintf("+    total += price(items[%d]) * rate // <@here> & 税\n", i)
	}
	return bridge.Question{Text: "Edit cart.go", Context: "```diff\n" + diff + "```", YesNo: true, Permission: true}, diff
}

func (s *scene) withAllow(card Message) Message {
	s.t.Helper()
	return s.Shown(func(m Message) bool { return m.ID == card.ID && slices.Contains(m.Buttons, "Allow") })
}

func followUps() []test {
	const secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	shot := func() bridge.Attachment { return bridge.NewFile("shot.png", channeltest.PNG(40, 30)) }
	log := func() bridge.Attachment { return bridge.NewFile("build.log", []byte("ok\n")) }
	return []test{
		{"PictureShowsInlineAndAReplyToItAnswersItsQuestion", private, func(s *scene) {
			id, card := s.ask(withFiles(free("Does this look right?"), shot(), log()))
			other, _ := s.ask(free("Which name?"))
			s.contains(card.Text, "shot.png, build.log")
			sent := s.Uploads()
			equal(s, "files", len(sent), 2)
			equal(s, "picture", sent[0].Inline && slices.Equal(sent[0].Data, channeltest.PNG(40, 30)), true)
			equal(s, "log", fmt.Sprint(sent[1].Inline, sent[1].Name, string(sent[1].Data)), fmt.Sprint(false, "build.log", "ok\n"))

			s.restart()
			s.reply(Ada, sent[0].In, "Make it blue")
			equal(s, "text", s.closed(id).Answer.Text, "Make it blue")
			s.service.Synced(id, s.name)
			equal(s, "files after a restart and a redraw", len(s.Uploads()), 2)
			s.stillOpen(other)
		}},
		{"NotificationHasItsFiles", private, func(s *scene) {
			id, err := s.service.Notify(s.t.Context(), bridge.Asker{}, "", "Done", s.service.Stored(shot(), log())...)
			equal(s, "error", err, nil)
			s.service.Synced(id, s.name)
			equal(s, "files", len(s.Uploads()), 2)
		}},
		{"SecretInAFileOrItsNameIsMasked", private, func(s *scene) {
			_, card := s.ask(withFiles(free("Why did it fail?"), bridge.NewFile(secret+".log", []byte("start\nGITHUB_TOKEN="+secret+"\n"))))
			sent := s.Uploads()[0]
			equal(s, "file", sent.Name+" "+string(sent.Data), "‹masked›.log start\nGITHUB_TOKEN=‹masked›\n")
			equal(s, "secret on the card", strings.Contains(card.Text, "ghp_"), false)
		}},
		{"DetailWithholdsFilesAndTheirNames", private, func(s *scene) {
			s.plan.Detail = bridge.DetailQuestion
			s.restart()
			_, card := s.ask(withFiles(yesNo("Does this look right?"), shot()))
			equal(s, "files", len(s.Uploads()), 0)
			equal(s, "name on the card", strings.Contains(card.Text, "shot"), false)
		}},
		{"UploadHoldsBackNoAnswerAndTheNextQuestionGoesBeforeTheNextFile", private, func(s *scene) {
			started, release := s.HangUploads()
			first := s.service.Post(withFiles(yesNo("Ship it?"), log(), log(), log()))
			started()
			s.Tap(Ada, s.Shown(func(m Message) bool { return strings.Contains(m.Text, "Ship it?") }), "Yes")
			equal(s, "approved", s.closed(first).Approved(), true)
			s.service.Post(withFiles(yesNo("Drop it?"), log(), log(), log()))
			last := s.service.Post(yesNo("Rename it?"))
			release()
			posted := s.service.Synced(last, s.name).Deliveries[s.name].SentAt
			open, err := s.service.OpenWaits(s.t.Context())
			equal(s, "error", err, nil)
			equal(s, "card before the last file", posted.Before(s.service.Synced(open[0].ID, s.name).Deliveries[s.name].TriedAt), true)
			equal(s, "files: one of the closed question's, and the open one's", len(s.Uploads()), 4)
		}},
		{"LongChangeIsSentWholeAndThenCanBeAllowed", private, func(s *scene) {
			q, diff := longEdit(300)
			id, card := s.ask(q)
			var read string
			var page Message
			for n := 1; !strings.Contains(page.Text, "That is all of it"); n++ {
				page = s.Shown(func(m Message) bool { return strings.HasPrefix(m.Text, fmt.Sprint(n, "/")) })
				for line := range strings.Lines(page.Text) {
					if strings.HasPrefix(line, "+") {
						read += line
					}
				}
			}
			equal(s, "every line, once and in order", read, diff)
			equal(s, "files", len(s.Uploads()), 0)
			s.Tap(Ada, s.withAllow(card), "Allow")
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
	}
}
