package slacktest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gorilla/websocket"
)

const (
	maxSockets = 10
	// pingEvery is far shorter than Slack's, so that a test may use a short time-out.
	pingEvery = 50 * time.Millisecond
	// ackWithin is how long Slack waits for an acknowledgement.
	ackWithin = 3 * time.Second
)

// socket is one connection. Frames are written to it under the Server's lock.
type socket struct {
	conn *websocket.Conn
	// silent says nothing more. leaving has been told to disconnect, so a newer socket is preferred.
	silent, leaving bool
}

// Ack is the app's acknowledgement of an envelope.
type Ack struct {
	Took time.Duration
	// Error is shown under a dialog's input, and keeps the dialog open.
	Error string

	at time.Time
}

func (s *Server) openConnection(url.Values) object {
	ticket := s.newID(Ticket)
	s.tickets[ticket] = true
	return object{"url": "ws://" + s.host + "/link?ticket=" + ticket}
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	s.sockets.Add(1)
	defer s.sockets.Done()
	sock := s.accept(w, r)
	if sock == nil {
		return
	}
	ended := make(chan struct{})
	s.sockets.Go(func() { s.ping(sock, ended) })
	s.readAcks(sock)

	defer s.lock()()
	s.open = slices.DeleteFunc(s.open, func(other *socket) bool { return other == sock })
	close(ended)
}

// accept spends a ticket on a socket and says hello. It returns nil after a refusal.
func (s *Server) accept(w http.ResponseWriter, r *http.Request) *socket {
	defer s.lock()()
	ticket := r.URL.Query().Get("ticket")
	if !s.tickets[ticket] || len(s.open) == maxSockets {
		s.refusals = append(s.refusals, "socket: refused")
		http.Error(w, "the URL is spent, or the app has too many connections", http.StatusForbidden)
		return nil
	}
	delete(s.tickets, ticket)
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil
	}
	sock := &socket{conn: conn}
	s.open = append(s.open, sock)
	s.dialed++
	conn.SetPingHandler(func(data string) error {
		s.control(sock, websocket.PongMessage, data)
		return nil
	})
	sock.write(object{"type": "hello", "num_connections": len(s.open), "connection_info": object{"app_id": "A01"}})
	return sock
}

func (s *Server) ping(sock *socket, ended <-chan struct{}) {
	defer sock.conn.Close()
	for tick := time.Tick(pingEvery); ; {
		select {
		case <-tick:
			s.control(sock, websocket.PingMessage, "")
		case <-ended:
			return
		case <-s.closing:
			return
		}
	}
}

func (s *Server) control(sock *socket, frame int, data string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !sock.silent {
		_ = sock.conn.WriteControl(frame, []byte(data), time.Now().Add(patience)) // the reader sees a broken socket
	}
}

func (sock *socket) write(frame object) {
	if !sock.silent {
		_ = sock.conn.WriteJSON(frame) // the reader sees a broken socket
	}
}

func (s *Server) readAcks(sock *socket) {
	for {
		var frame struct {
			ID      string `json:"envelope_id"`
			Payload struct {
				Errors map[string]string `json:"errors"`
			} `json:"payload"`
		}
		if sock.conn.ReadJSON(&frame) != nil {
			return
		}
		ack := Ack{at: time.Now()}
		for _, text := range frame.Payload.Errors {
			ack.Error = text
		}
		unlock := s.lock()
		s.acks[frame.ID] = ack
		unlock()
	}
}

// receiver returns the one socket that gets the next envelope, or nil.
func (s *Server) receiver() (best *socket) {
	for _, sock := range s.open {
		if !sock.silent && (best == nil || !sock.leaving) {
			best = sock
		}
	}
	return best
}

// send delivers an envelope and returns its id, which is empty when no socket is open.
func (s *Server) send(envelope object) string {
	sock := s.receiver()
	if sock == nil {
		return ""
	}
	id := s.newID("envelope")
	envelope["envelope_id"] = id
	sock.write(envelope)
	return id
}

// exchange waits for a socket, calls send under the lock, and waits for the
// acknowledgement of the envelope that it sent. A late one fails the test.
func (s *Server) exchange(send func() (id string)) (ack Ack) {
	s.t.Helper()
	var id string
	s.await("a socket", func() bool {
		if s.receiver() != nil {
			id = send()
		}
		return id != ""
	})
	sent := time.Now()
	s.await("an acknowledgement", func() (ok bool) {
		ack, ok = s.acks[id]
		return ok
	})
	if ack.Took = ack.at.Sub(sent); ack.Took > ackWithin {
		s.t.Errorf("slacktest: acknowledged after %s; Slack allows %s", ack.Took, ackWithin)
	}
	return ack
}

// Send delivers any envelope, such as "slash_commands", and waits for its acknowledgement.
func (s *Server) Send(envelopeType, payload string) Ack {
	s.t.Helper()
	return s.exchange(func() string { return s.send(object{"type": envelopeType, "payload": json.RawMessage(payload)}) })
}

// WaitSocket waits until the app has a working socket that it has not been told to leave.
func (s *Server) WaitSocket() {
	s.t.Helper()
	s.await("a socket", func() bool { return s.receiver() != nil && !s.receiver().leaving })
}

// WaitNoSocket waits until the app has closed every socket.
func (s *Server) WaitNoSocket() {
	s.t.Helper()
	s.await("the sockets to close", func() bool { return len(s.open) == 0 })
}

// Sockets returns how many sockets are open, and how many have ever been.
func (s *Server) Sockets() (open, ever int) {
	defer s.lock()()
	return len(s.open), s.dialed
}

// Silence leaves the open sockets open, but nothing more comes from them.
func (s *Server) Silence() {
	defer s.lock()()
	for _, sock := range s.open {
		sock.silent = true
	}
}

// Disconnect tells the app to leave its sockets, for a reason such as "warning",
// "refresh_requested" or "link_disabled". They work until the app closes them.
func (s *Server) Disconnect(reason string) {
	defer s.lock()()
	for _, sock := range s.open {
		sock.leaving = true
		sock.write(object{"type": "disconnect", "reason": reason})
	}
}

// Drop cuts the open sockets with no warning.
func (s *Server) Drop() {
	defer s.lock()()
	for _, sock := range s.open {
		sock.silent = true
		sock.conn.Close()
	}
}
