package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
)

// SaveFunc stores one file, as [bridge.Files.SaveFile] does.
type SaveFunc func(ctx context.Context, name string, content io.Reader) (bridge.Attachment, error)

// ReadRequest is ReadJSON for a request that may instead be a multipart form with files.
// The first file that is past a limit refuses the whole. Defer DiscardFiles, even with an error.
func ReadRequest(w http.ResponseWriter, r *http.Request, save SaveFunc, into any) (saved []bridge.Attachment, err error) {
	var data []byte
	if IsUpload(r) {
		var values url.Values
		values, err = readMultipart(w, r, append(jsonarg.Names(into), "json"), func(ctx context.Context, name string, content io.Reader) error {
			if len(saved) == bridge.MaxAttachments {
				return bridge.Unusable(fmt.Errorf("%s: %w", bridge.FileName(name), bridge.ErrTooManyFiles))
			}
			a, err := save(ctx, name, content)
			if saved = append(saved, a); pastLimit(err) {
				return bridge.Unusable(err)
			}
			return err
		})
		if err == nil {
			data, err = formJSON(values, reflect.TypeOf(into).Elem())
		}
	} else {
		data, err = ReadBody(w, r)
	}
	if err != nil {
		return saved, err
	}
	if err = jsonarg.Decode(data, into); err != nil {
		if fields, _ := jsonarg.Object(data); fields["attachments"] != nil {
			err = bridge.Invalid("attachments", "must be the files themselves, in a multipart form (curl -F attachments=@FILE); the server reads no path")
		}
	}
	return saved, err
}

// formJSON returns a form as the JSON object that it stands for. Its field "json" may hold any of that
// object. In the others, text is as it is, a list of texts is a repeated field or one JSON array, and anything else is JSON.
func formJSON(values url.Values, object reflect.Type) ([]byte, error) {
	fields, err := jsonarg.Object([]byte(cmp.Or(values.Get("json"), "{}")))
	if err != nil {
		return nil, err
	}
	known := reflect.VisibleFields(object)
	for name, texts := range values {
		i := slices.IndexFunc(known, func(f reflect.StructField) bool { return strings.Split(f.Tag.Get("json"), ",")[0] == name })
		var value any = texts[0]
		switch {
		case name == "json":
			continue
		case i >= 0 && known[i].Type == reflect.TypeFor[[]string]():
			var list []string
			if value = texts; len(texts) == 1 && json.Unmarshal([]byte(texts[0]), &list) == nil && len(list) > 0 {
				value = list
			}
		case i >= 0 && (len(texts) > 1 || fields[name] != nil):
			return nil, bridge.Invalid(name, "must be given once")
		case i >= 0 && known[i].Type.Kind() != reflect.String && json.Valid([]byte(texts[0])):
			value = json.RawMessage(texts[0])
		}
		fields[name], _ = json.Marshal(value) // never fails
	}
	return json.Marshal(fields)
}
