package chattest

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/transcribe"
	"github.com/askbridge/askbridge/channels/transcribe/transcribetest"
)

// withTranscription starts again with a service under [transcribe], the stricter of the two.
func (s *scene) withTranscription() *transcribetest.Server {
	service := transcribetest.OpenAI(s.t)
	s.adjust = func(spec *channels.Spec) {
		spec.Transcribe = transcribe.New(service.URL, "whisper-1", transcribetest.Key).Text
	}
	s.restart()
	return service
}

func (s *scene) speak(to Message, words string) { s.Send(Post{ReplyTo: &to, Spoken: words}) }

func voice() []test {
	const said = "Use Postgres. Keep the old table."
	return []test{
		{"VoiceNoteGoesAsTextOnlyOnceItsSpeakerConfirms", shared, func(s *scene) {
			s.withTranscription()
			id, card := s.ask(bridge.Question{Text: "Which database?", Options: []string{"MySQL", "SQLite"}})
			s.speak(card, said)
			offer := s.Told(Ada, "Not sent yet", said)
			s.Tap(Bob, offer, "Send this text")
			s.Told(Bob, "someone else")
			s.stillOpen(id)

			s.restart()
			s.Tap(Ada, offer, "Send this text")
			answer := s.closed(id).Answer
			equal(s, "text", answer.Text, said)
			equal(s, "files", len(answer.Attachments), 0)
		}},
		{"VoiceNoteCanBeCorrected", private, func(s *scene) {
			s.withTranscription()
			id, card := s.ask(free("Which database?"))
			other, _ := s.ask(free("Which name?"))
			s.speak(card, "Use post grass.")
			offer := s.Told(Ada, "post grass")
			s.Correct(offer, "Use Postgres.")
			equal(s, "text", s.closed(id).Answer.Text, "Use Postgres.")
			s.stillOpen(other)
		}},
		{"VoiceNoteThatRepliesToNothingIsAskedAboutAsTextIs", private, func(s *scene) {
			s.withTranscription()
			first, _ := s.ask(free("Which name?"))
			second, _ := s.ask(free("Which database?"))
			s.Send(Post{Spoken: said})
			s.Tap(Ada, s.Told(Ada, said), "Send this text")
			s.Tap(Ada, s.Told(Ada, "Which database?", "Which name?"), "Which database?")
			equal(s, "text", s.closed(second).Answer.Text, said)
			s.stillOpen(first)
		}},
		{"VoiceNoteGoesToAnAgentAsAMessage", private, func(s *scene) {
			s.withTranscription()
			a := s.agent("a", bridge.AgentIdle)
			s.speak(a.notify("Done"), said)
			offer := s.Told(Ada, said)
			a.has()
			s.Tap(Ada, offer, "Send this text")
			a.gets(said)
		}},
		{"SpokenYesNeverApproves", private, func(s *scene) {
			s.withTranscription()
			id, card := s.ask(yesNo("Drop the table?"))
			s.speak(card, "Yes.")
			offer := s.Told(Ada, "never approves", "Drop the table?")
			equal(s, "buttons", strings.Join(offer.Buttons, ", "), "Yes, No")
			s.speak(card, "Yes, after the backup.")
			s.Told(Ada, "after the backup", "count as a no")
			s.stillOpen(id)
			s.Tap(Ada, offer, "Yes")
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"VoiceNoteOutlastsAServiceThatFails", private, func(s *scene) {
			service := s.withTranscription()
			service.Down.Store(true)
			id, card := s.ask(free("Which database?"))
			s.speak(card, said)
			failed := s.Told(Ada, "is kept", "HTTP 500")
			equal(s, "audio offered", slices.Contains(failed.Buttons, "Send the audio"), true)
			service.Down.Store(false)
			s.Tap(Ada, failed, "Try again")
			s.Tap(Ada, s.Told(Ada, said), "Send the audio")
			equal(s, "audio", bytes.HasSuffix(s.content(s.onlyFile(id)), []byte(said)), true)
		}},
		{"VoiceNoteOutlastsARestartInTheMiddleOfTranscription", private, func(s *scene) {
			started := make(chan struct{})
			s.adjust = func(spec *channels.Spec) {
				spec.Transcribe = func(ctx context.Context, _ string, _ io.Reader) (string, error) {
					close(started)
					<-ctx.Done()
					return "", ctx.Err()
				}
			}
			s.restart()
			id, card := s.ask(free("Which database?"))
			s.speak(card, said)
			<-started
			s.withTranscription()
			s.Tap(Ada, s.Told(Ada, said), "Send this text")
			equal(s, "text", s.closed(id).Answer.Text, said)
		}},
		{"LongTranscriptIsShownWhole", private, func(s *scene) {
			s.withTranscription()
			id, card := s.ask(free("What next?"))
			long := "First " + strings.Repeat("and then ", 480) + "last."
			s.speak(card, long)
			s.Told(Ada, "(1/3)", "First")
			s.Told(Ada, "(2/3)")
			s.Tap(Ada, s.Told(Ada, "(3/3)", "last."), "Send this text")
			equal(s, "text", s.closed(id).Answer.Text, long)
		}},
		{"StrangersVoiceIsNotTranscribed", shared, func(s *scene) {
			service := s.withTranscription()
			_, card := s.ask(free("Which database?"))
			s.Send(Post{From: Eve, ReplyTo: &card, Spoken: said})
			s.Told(Eve, "may not answer")
			s.speak(card, said)
			s.Told(Ada, said)
			equal(s, "requests", service.Calls.Load(), 1)
		}},
		{"WithNoServiceTheAudioGoesAsAFileAndDecidesNoYesOrNo", private, func(s *scene) {
			id, card := s.ask(free("Which database?"))
			s.speak(card, said)
			s.Told(Ada, "goes as an audio file", "[transcribe]")
			equal(s, "audio", bytes.HasSuffix(s.content(s.onlyFile(id)), []byte(said)), true)

			id, card = s.ask(yesNo("Drop the table?"))
			s.speak(card, "Yes.")
			s.Told(Ada, "cannot tell", "Drop the table?")
			s.stillOpen(id)
		}},
	}
}
