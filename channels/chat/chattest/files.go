package chattest

import (
	"bytes"
	"io"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// content returns the bytes of a stored file.
func (s *scene) content(file bridge.Attachment) []byte {
	s.t.Helper()
	data, err := io.ReadAll(s.service.Files.OpenFile(s.t.Context(), file))
	equal(s, "error", err, nil)
	return data
}

// onlyFile returns the one file that answered a wait.
func (s *scene) onlyFile(id string) bridge.Attachment {
	s.t.Helper()
	files := s.closed(id).Answer.Attachments
	if len(files) != 1 {
		s.t.Fatalf("the answer has the files %+v, want one", files)
	}
	return files[0]
}

func filesFromPeople() []test {
	return []test{
		{"AnyFileReachesTheAgentWithItsCaptionAndItsBytes", private, func(s *scene) {
			for name, data := range map[string]string{
				"build.log":     strings.Repeat("line \xff\r\n", 100_000),
				"IMG_0001.HEIC": "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00",
				"false.png":     "words",
			} {
				id, card := s.ask(free("What is in " + name))
				s.Send(Post{ReplyTo: &card, File: name, Data: []byte(data), Text: "see this"})
				file := s.onlyFile(id)
				equal(s, "caption and name", s.closed(id).Answer.Text+" "+file.Name, "see this "+name)
				equal(s, "image", file.Image, false)
				equal(s, "same bytes", bytes.Equal(s.content(file), []byte(data)), true)
				s.contains(s.settled(card).Text, "1 file")
			}
		}},
		{"FileGoesToAnAgentAsAMessage", private, func(s *scene) {
			a := s.agent("a", bridge.AgentIdle)
			news := a.notify("Done")
			s.Send(Post{ReplyTo: &news, File: "build.log", Data: []byte("failed")})
			equal(s, "in a reply", string(s.content(a.gets("")[0].Attachments[0])), "failed")

			s.Send(Post{File: "notes.txt", Data: []byte("later"), Text: "and this"})
			s.Tap(Ada, s.Told(Ada, "Not sent yet"), a.Name)
			equal(s, "after a tap", string(s.content(a.gets("", "and this")[1].Attachments[0])), "later")
		}},
		{"FileNameChoosesNoFolder", private, func(s *scene) {
			id, card := s.ask(free("Which key?"))
			s.Send(Post{ReplyTo: &card, File: "../../.ssh/authorized_keys", Data: []byte("words")})
			equal(s, "name", s.onlyFile(id).Name, "authorized_keys")
		}},
		{"FileOverTheLimitIsToldAtOnceAndNeverFetched", private, func(s *scene) {
			_, release := s.HangDownloads()
			defer release()
			id, card := s.ask(free("What does the dump say?"))
			s.Send(Post{ReplyTo: &card, File: "core.dump", Data: make([]byte, bridge.MaxFileBytes+1)})
			s.Told(Ada, "still open", "core.dump: it is over")
			s.stillOpen(id)
		}},
	}
}
