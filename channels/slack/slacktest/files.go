package slacktest

import (
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
)

// Origin stands for files-origin.slack.com, which wants the token too.
const Origin = "?origin"

// maxUpload is the largest file that Slack takes.
const maxUpload = 1 << 30

// File is a file in a message.
type File struct {
	Name string
	Data []byte
	// Type is the declared media type. By default it follows from Name.
	Type string
	// Size is the declared size. By default it is the true one.
	Size int
	// Clip is set for audio that was recorded in Slack.
	Clip bool
	// ExternalURL is set for a file that another service holds.
	ExternalURL string
	// MovedTo redirects the download: to an address, or, if it is [Origin], to the file's other one on Slack.
	MovedTo string

	id     string
	shared bool
}

func (s *Server) wireFile(f File) object {
	link := cmp.Or(f.ExternalURL, "http://"+s.host+"/files/"+f.id)
	o := object{
		"id": f.id, "name": f.Name, "size": cmp.Or(f.Size, len(f.Data)), "is_external": f.ExternalURL != "",
		"mimetype":    cmp.Or(f.Type, mime.TypeByExtension(path.Ext(f.Name)), "application/octet-stream"),
		"url_private": link, "url_private_download": link,
	}
	if f.Clip {
		o["subtype"] = "slack_audio"
	}
	return o
}

func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	if !s.admit(w, r, Download) {
		return
	}
	unlock := s.lock()
	f, allowed := s.files[r.PathValue("id")], bearer(r) == BotToken && s.need("files:read") == nil
	unlock()
	if f == nil || !allowed {
		http.Redirect(w, r, "/signin?redir="+url.QueryEscape(r.URL.Path), http.StatusFound)
		return
	}
	if f.MovedTo != "" && !r.URL.Query().Has("origin") {
		w.Header().Set("Location", f.MovedTo)
		w.WriteHeader(http.StatusFound)
		return
	}
	_, _ = w.Write(f.Data) // the client may stop at its own limit
}

func serveSignIn(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "<!DOCTYPE html><title>Sign in</title>")
}

func (s *Server) startUpload(args url.Values) object {
	size, _ := strconv.Atoi(args.Get("length"))
	if size <= 0 || args.Get("filename") == "" {
		return refuse("invalid_arguments")
	}
	if size > maxUpload {
		return refuse("file_upload_size_restricted")
	}
	f := &File{id: s.newID("F"), Name: args.Get("filename"), Size: size}
	s.files[f.id] = f
	return object{"file_id": f.id, "upload_url": "http://" + s.host + "/upload/" + f.id}
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	part, _, err := r.FormFile("file")
	if !s.admit(w, r, Upload) {
		return
	}
	if err != nil {
		http.Error(w, "no file", http.StatusBadRequest)
		return
	}
	defer part.Close()
	data, err := io.ReadAll(part)
	defer s.lock()()
	f := s.files[r.PathValue("id")]
	if err != nil || f == nil || f.Size != len(data) {
		http.Error(w, "not the file that was announced", http.StatusBadRequest)
		return
	}
	f.Data = data
	_, _ = io.WriteString(w, "OK - "+strconv.Itoa(len(data)))
}

func (s *Server) completeUpload(args url.Values) object {
	var named []struct {
		ID string `json:"id"`
	}
	if json.Unmarshal([]byte(args.Get("files")), &named) != nil || len(named) == 0 {
		return refuse("invalid_arguments")
	}
	channel, refusal := s.conversation(args.Get("channel_id"), false)
	if refusal != nil {
		return refusal
	}
	m := Message{Channel: channel, User: BotUser, Thread: args.Get("thread_ts"), Text: args.Get("initial_comment")}
	for _, name := range named {
		f := s.files[name.ID]
		if f == nil || f.Data == nil || f.shared {
			return refuse("file_not_found")
		}
		f.shared = true // An upload can be completed only once.
		m.Files = append(m.Files, *f)
	}
	s.pings = append(s.pings, mentions(m.Text, true)...)
	s.add(m)
	return object{"files": named}
}
