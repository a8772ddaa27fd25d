package telegramtest

import (
	"bytes"
	"image"
	_ "image/gif" // for DecodeConfig, as are the next three
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"unicode/utf8"

	_ "golang.org/x/image/webp" // likewise
)

// Telegram's published limits on what a bot sends.
const (
	maxUpload     = 50 << 20
	maxPhoto      = 10 << 20
	maxPhotoSides = 10_000
	maxPhotoRatio = 20
	maxCaption    = 1024
)

func (s *Server) sendDocument(r *http.Request) (any, *Fault) {
	m, file, fault := s.uploaded(r, "document")
	if fault != nil {
		return nil, fault
	}
	m.Document, m.extra = &file, object{"document": s.keep(file)}
	s.post(m)
	return s.encode(m), nil
}

func (s *Server) sendPhoto(r *http.Request) (any, *Fault) {
	m, file, fault := s.uploaded(r, "photo")
	if fault != nil {
		return nil, fault
	}
	switch size, _, err := image.DecodeConfig(bytes.NewReader(file.Data)); {
	case len(file.Data) > maxPhoto:
		return nil, refuse("file of size %d bytes is too big for a photo; the maximum size is %d bytes", len(file.Data), maxPhoto)
	case err != nil:
		return nil, refuse("IMAGE_PROCESS_FAILED")
	case size.Width+size.Height > maxPhotoSides, max(size.Width, size.Height) > maxPhotoRatio*min(size.Width, size.Height):
		return nil, refuse("PHOTO_INVALID_DIMENSIONS")
	}
	m.Photo, m.extra = file.Data, s.attachment(Post{Photo: file.Data})
	s.post(m)
	return s.encode(m), nil
}

// uploaded returns the file in a field of r, and a message that has only its place and its caption.
func (s *Server) uploaded(r *http.Request, field string) (*Message, File, *Fault) {
	m, fault := s.addressed(r)
	if fault != nil {
		return nil, File{}, fault
	}
	upload, header, err := r.FormFile(field)
	if err != nil {
		return nil, File{}, refuse("there is no %s in the request", field)
	}
	defer upload.Close()
	data, err := io.ReadAll(upload)
	m.Caption = r.FormValue("caption")
	entities, fault := readEntities(m.Caption, r.FormValue("caption_entities"))
	switch {
	case err != nil || len(data) == 0:
		fault = refuse("file must be non-empty")
	case len(data) > maxUpload:
		fault = &Fault{Status: http.StatusRequestEntityTooLarge, Description: "Request Entity Too Large"}
	case utf8.RuneCountInString(m.Caption) > maxCaption:
		fault = refuse("message caption is too long")
	}
	m.Pings = pings(m.Caption, entities)
	return m, File{Name: header.Filename, Data: data}, fault
}
