package rest

import (
	"errors"
	"io"
	"mime"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
)

// MaxBody bounds a JSON or form body.
const MaxBody = 4 << 20

// IsUpload reports whether a request says that its body is a form with files, which may be larger than any other.
func IsUpload(r *http.Request) bool { return mediaType(r) == "multipart/form-data" }

func mediaType(r *http.Request) string {
	name, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return name
}

// ReadBody returns a request's body, up to MaxBody. One that is declared to be larger is refused unread.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	switch {
	case IsUpload(r):
		return nil, &bridge.InvalidError{Field: "body", Rule: "must be JSON; this route takes no files"}
	case r.ContentLength > MaxBody:
		return nil, &http.MaxBytesError{Limit: MaxBody}
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	return data, bodyError(err)
}

// ReadJSON decodes a request's body, and refuses a field that into lacks.
func ReadJSON(w http.ResponseWriter, r *http.Request, into any) error {
	data, err := ReadBody(w, r)
	if err != nil {
		return err
	}
	return jsonarg.Decode(data, into)
}

// ReadObject splits a request's body into its fields.
func ReadObject(w http.ResponseWriter, r *http.Request) (jsonarg.Fields, error) {
	data, err := ReadBody(w, r)
	if err != nil {
		return nil, err
	}
	return jsonarg.Object(data)
}

// bodyError returns a failure to read a body as the refusal of that body. Nil stays nil, and a refusal or a failure of the store stays what it is.
func bodyError(err error) error {
	if err == nil || errors.As(err, new(*http.MaxBytesError)) || errors.As(err, new(*bridge.InvalidError)) || errors.Is(err, bridge.ErrUnavailable) {
		return err
	}
	return &bridge.InvalidError{Field: "body", Rule: "cannot be read: " + err.Error()}
}
