package telegramtest

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxDownload = 20 << 20
	// tapAnswerLife is unpublished. Reports put it between 5 and 20 seconds.
	tapAnswerLife = 15 * time.Second
)

// The methods below run under the server's lock.

func (s *Server) getMe(*http.Request) (any, *Fault) {
	me := encodeUser(BotID)
	me["username"], me["can_read_all_group_messages"] = Username, s.hearsAll
	me["has_topics_enabled"] = s.privateTopics
	return me, nil
}

func (s *Server) sendMessage(r *http.Request) (any, *Fault) {
	m, fault := s.addressed(r)
	if fault == nil {
		fault = m.readContent(r)
	}
	if fault != nil {
		return nil, fault
	}
	s.post(m)
	return s.encode(m), nil
}

func (s *Server) editMessageText(r *http.Request) (any, *Fault) {
	chatID := number(r, "chat_id")
	if fault := s.writable(chatID); fault != nil {
		return nil, fault
	}
	m := s.lookup(chatID, number(r, "message_id"))
	switch {
	case m == nil:
		return nil, refuse("message to edit not found")
	case m.From != BotID:
		return nil, refuse("message can't be edited")
	case m.Text == "":
		return nil, refuse("there is no text in the message to edit")
	}
	edited := *m
	if fault := edited.readContent(r); fault != nil {
		return nil, fault
	}
	if reflect.DeepEqual(edited, *m) {
		return nil, refuse("message is not modified: specified new message content and reply markup are exactly the same as a current content and reply markup of the message")
	}
	edited.Edits++
	*m = edited
	return s.encode(m), nil
}

func (s *Server) answerCallbackQuery(r *http.Request) (any, *Fault) {
	tap := s.taps[r.FormValue("callback_query_id")]
	switch {
	case tap == nil || tap.answered || s.now().Sub(tap.at) > tapAnswerLife:
		return nil, refuse("query is too old and response timeout expired or query ID is invalid")
	case utf8.RuneCountInString(r.FormValue("text")) > 200:
		return nil, refuse("MESSAGE_TOO_LONG")
	}
	tap.answered, tap.answer = true, r.FormValue("text")
	return true, nil
}

func (s *Server) getFile(r *http.Request) (any, *Fault) {
	id := r.FormValue("file_id")
	switch data, ok := s.files[id]; {
	case !ok:
		return nil, refuse("invalid file_id")
	case s.localDir != "":
		path := filepath.Join(s.localDir, strings.Replace(Token, ":", "~", 1), "documents", id)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			s.t.Error(err)
		}
		return object{"file_id": id, "file_size": len(data), "file_path": path}, nil
	case len(data) > maxDownload:
		return nil, refuse("file is too big")
	default:
		return object{"file_id": id, "file_size": len(data), "file_path": "files/" + id}, nil
	}
}

// addressed returns an empty message of the bot's, at the place that r names.
func (s *Server) addressed(r *http.Request) (*Message, *Fault) {
	m := &Message{From: BotID, Chat: number(r, "chat_id"), Topic: number(r, "message_thread_id"), ReplyTo: number(r, "reply_to_message_id")}
	m.Silent = r.FormValue("disable_notification") == "true"
	if fault := s.writable(m.Chat); fault != nil {
		return nil, fault
	}
	switch {
	case m.Chat < 0 && m.Chat != Forum:
		m.Topic = 0
	case m.Topic != 0 && m.Topic != Topic && s.topics[topicID{m.Chat, m.Topic}] == "":
		return nil, refuse("message thread not found")
	}
	if m.ReplyTo != 0 && s.lookup(m.Chat, m.ReplyTo) == nil {
		if r.FormValue("allow_sending_without_reply") != "true" {
			return nil, refuse("message to be replied not found")
		}
		m.ReplyTo = 0
	}
	return m, nil
}

func (s *Server) writable(chatID int64) *Fault {
	switch c := s.chats[chatID]; {
	case c == nil:
		return refuse("chat not found")
	case c.forbidden != "":
		return &Fault{Status: http.StatusForbidden, Description: "Forbidden: " + c.forbidden}
	case c.movedTo != 0:
		fault := refuse("group chat was upgraded to a supergroup chat")
		fault.movedTo = c.movedTo
		return fault
	}
	return nil
}

// serveFile takes the lock itself, so that it is not held while a large file is sent.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, path string) {
	s.mu.Lock()
	data, ok := s.files[strings.TrimPrefix(path, "files/")]
	ok = ok && !s.selfHosted
	s.mu.Unlock()
	if !ok {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(data) // the client may have gone
}

// SelfHost makes the fake a Bot API of one's own, which serves no files. Given a folder, it
// puts them there and names their paths, as it does when run with --local.
func (s *Server) SelfHost(localDir string) {
	s.change(func() { s.selfHosted, s.localDir = true, localDir })
}
