package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/client"
)

const (
	// MaxUpload bounds a multipart body. It has room for one file too many, or too
	// large, so that the usual mistakes refuse the file and not the text with it.
	MaxUpload = (bridge.MaxAttachments+1)*bridge.MaxFileBytes + MaxBody
	maxFiles  = 10 * bridge.MaxAttachments
	maxParts  = bridge.MaxSteps*(bridge.MaxOptions+1) + maxFiles
)

// Posted is a body that a person has sent.
type Posted struct {
	// Values is nil when the body is JSON.
	Values url.Values
	// JSON is that body, or a multipart form's field "json".
	JSON []byte
	// Files are stored, but for any that is past a limit: that has only a name and a size, and the answer refuses it.
	Files []bridge.Attachment
}

// ReadForm reads a body that may be a form, a multipart form or JSON, and streams its files into store.
// With an error it returns what it had read. Either way, defer store.DiscardFiles.
// With no store, files are only listed.
func ReadForm(w http.ResponseWriter, r *http.Request, store bridge.Files) (form Posted, err error) {
	if IsUpload(r) {
		saved := 0
		form.Values, err = readMultipart(w, r, nil, func(ctx context.Context, name string, content io.Reader) (err error) {
			a := bridge.Attachment{Name: name, Size: 1}
			if store != nil && saved < bridge.MaxAttachments {
				a, err = store.SaveFile(ctx, name, content)
			}
			if err == nil {
				saved++
			} else if !pastLimit(err) {
				return err
			}
			form.Files = append(form.Files, a)
			return nil
		})
		if form.Values.Has("json") {
			form.JSON = []byte(form.Values.Get("json"))
		}
		return form, err
	}
	data, err := ReadBody(w, r)
	// curl -d calls any body a form, JSON included.
	if err != nil || mediaType(r) != "application/x-www-form-urlencoded" || bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return Posted{JSON: data}, err
	}
	form.Values, err = url.ParseQuery(string(data))
	return form, bodyError(err)
}

func pastLimit(err error) bool {
	return errors.Is(err, bridge.ErrFileTooLarge) || errors.Is(err, bridge.ErrFileEmpty)
}

// ReadAnswer reads an answer with ReadForm. A form has the fields message and options, which may repeat.
// With an error it returns what it had read, so that a page can show the text again.
func ReadAnswer(w http.ResponseWriter, r *http.Request, store bridge.Files) (bridge.Answer, error) {
	form, err := ReadForm(w, r, store)
	if err != nil {
		return formAnswer(form), err
	}
	return form.Answer()
}

// Answer returns the answer that the body holds.
func (form Posted) Answer() (bridge.Answer, error) {
	if form.JSON == nil {
		return formAnswer(form), nil
	}
	var reply client.Reply
	err := jsonarg.DecodeKnown(form.JSON, &reply)
	return bridge.Answer{Text: reply.Message, Selected: reply.Options, ForSession: reply.ForSession, Steps: stepAnswers(reply.Answers), Attachments: form.Files}, err
}

func formAnswer(form Posted) bridge.Answer {
	text, selected := postedChoice(form.Values)
	return bridge.Answer{Text: text, Selected: selected, ForSession: form.Values.Get("forSession") == "true", Steps: postedSteps(form.Values), Attachments: form.Files}
}

// postedChoice undoes the CRLF line ends that browsers give to form fields.
func postedChoice(form url.Values) (text string, selected []string) {
	typed := strings.NewReplacer("\r\n", "\n")
	for _, label := range form["options"] {
		selected = append(selected, typed.Replace(label))
	}
	return typed.Replace(form.Get("message")), selected
}

type cutShort struct{}

func (cutShort) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// readMultipart returns a form's fields, and calls file with each of its files, whatever their field is called.
func readMultipart(w http.ResponseWriter, r *http.Request, fields []string, file func(ctx context.Context, name string, content io.Reader) error) (url.Values, error) {
	// A body that ends before its closing line must be an error, but mime/multipart takes an end among
	// a part's headers for the last part. The closing line need not have a line end of its own.
	r.Body = io.NopCloser(io.MultiReader(http.MaxBytesReader(w, r.Body, MaxUpload), strings.NewReader("\r\n"), cutShort{}))
	values, room := url.Values{}, int64(MaxBody)
	parts, err := r.MultipartReader()
	for n, files := 0, 0; err == nil; n++ {
		var part *multipart.Part
		part, err = parts.NextPart()
		// A part that is named for one of the fields is its value, even if it comes from a file.
		isFile := err == nil && part.FileName() != "" && !slices.Contains(fields, part.FormName())
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF is a body that was cut short
			return values, nil
		case err != nil:
		case n == maxParts:
			err = fmt.Errorf("it has too many parts; send fewer than %d", maxParts)
		case isFile && files == maxFiles:
			err = bridge.ErrTooManyFiles
		case isFile:
			files++
			err = file(r.Context(), part.FileName(), part)
		default:
			var data []byte
			data, err = io.ReadAll(io.LimitReader(part, room+1))
			if room -= int64(len(data)); room < 0 {
				err = &http.MaxBytesError{Limit: MaxBody}
			} else if err == nil {
				values.Add(part.FormName(), string(data))
			}
		}
	}
	return values, bodyError(err)
}
