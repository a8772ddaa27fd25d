package rest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/client"
)

const (
	// MaxBody bounds a JSON or form body.
	MaxBody = 4 << 20
	// MaxUpload bounds a multipart body. It has room for one image too many, or too
	// large, so that the usual mistakes refuse the image and not the text with it.
	MaxUpload = (bridge.MaxImages+1)*bridge.MaxImageBytes + MaxBody
	maxParts  = bridge.MaxSteps*(bridge.MaxOptions+1) + 10*bridge.MaxImages
)

// IsUpload reports whether a request says that its body is a form with files, which may be larger than any other.
func IsUpload(r *http.Request) bool { return mediaType(r) == "multipart/form-data" }

func mediaType(r *http.Request) string {
	name, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return name
}

type cutShort struct{}

func (cutShort) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// ReadBody returns a request's body, up to MaxBody. One that is declared to be larger is refused unread.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	switch {
	case IsUpload(r):
		return nil, &bridge.InvalidError{Field: "body", Rule: "must be JSON; only an answer may be multipart"}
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

// ReadForm reads a body that may be a form, a multipart form or JSON. Every file in a form is an
// image. With an error it returns what it had read. form is nil when the body is JSON, which is then in data.
func ReadForm(w http.ResponseWriter, r *http.Request) (form url.Values, images []bridge.Image, data []byte, err error) {
	if IsUpload(r) {
		// A body that ends before its closing line must be an error, but mime/multipart takes an end among
		// a part's headers for the last part. The closing line need not have a line end of its own.
		r.Body = io.NopCloser(io.MultiReader(http.MaxBytesReader(w, r.Body, MaxUpload), strings.NewReader("\r\n"), cutShort{}))
		form, images, err = readMultipart(r)
		return form, images, nil, bodyError(err)
	}
	data, err = ReadBody(w, r)
	// curl -d calls any body a form, JSON included.
	if err != nil || mediaType(r) != "application/x-www-form-urlencoded" || bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, nil, data, err
	}
	form, err = url.ParseQuery(string(data))
	return form, nil, nil, bodyError(err)
}

// ReadAnswer reads an answer with ReadForm. A form has the fields message and options, which may repeat.
// With an error it returns what it had read, so that a page can show the text again.
func ReadAnswer(w http.ResponseWriter, r *http.Request) (bridge.Answer, error) {
	form, images, data, err := ReadForm(w, r)
	if form != nil || err != nil {
		return formAnswer(form, images), err
	}
	var reply client.Reply
	err = jsonarg.DecodeKnown(data, &reply)
	return bridge.Answer{Text: reply.Message, Selected: reply.Options, Steps: stepAnswers(reply.Answers)}, err
}

func readMultipart(r *http.Request) (url.Values, []bridge.Image, error) {
	form, fieldBytes := url.Values{}, 0
	var images []bridge.Image
	parts, err := r.MultipartReader()
	if err != nil {
		return form, nil, err
	}
	for range maxParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut short
			return form, images, nil
		}
		var data []byte
		if err == nil {
			// One byte over is enough for the node to refuse an image as too large.
			data, err = io.ReadAll(io.LimitReader(part, bridge.MaxImageBytes+1))
		}
		switch {
		case err != nil:
			return form, images, err
		case part.FileName() != "":
			images = append(images, bridge.Image{Name: part.FileName(), Data: data})
		default:
			if fieldBytes += len(data); fieldBytes > MaxBody {
				return form, images, &http.MaxBytesError{Limit: MaxBody}
			}
			form.Add(part.FormName(), string(data))
		}
	}
	return form, images, fmt.Errorf("it has too many parts; send fewer than %d", maxParts)
}

func formAnswer(form url.Values, images []bridge.Image) bridge.Answer {
	text, selected := postedChoice(form)
	return bridge.Answer{Text: text, Selected: selected, Steps: postedSteps(form), Images: images}
}

// postedChoice undoes the CRLF line ends that browsers give to form fields.
func postedChoice(form url.Values) (text string, selected []string) {
	typed := strings.NewReplacer("\r\n", "\n")
	for _, label := range form["options"] {
		selected = append(selected, typed.Replace(label))
	}
	return typed.Replace(form.Get("message")), selected
}

// bodyError returns a failure to read a body as the refusal of that body. Nil stays nil.
func bodyError(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err == nil || tooLarge {
		return err
	}
	return &bridge.InvalidError{Field: "body", Rule: "cannot be read: " + err.Error()}
}
