package channels

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/url"
)

// FormFile is the file in a multipart form.
type FormFile struct {
	Field, Name string
	Content     io.Reader
}

// Multipart returns a form that reads its file only as it is read itself. overhead is how much longer it is than the file.
func Multipart(fields url.Values, file FormFile) (contentType string, body io.Reader, overhead int64) {
	// A write to memory cannot fail.
	var form bytes.Buffer
	w := multipart.NewWriter(&form)
	for key := range fields {
		_ = w.WriteField(key, fields.Get(key))
	}
	_, _ = w.CreateFormFile(file.Field, file.Name)
	head := form.Len()
	_ = w.Close()
	around := form.Bytes()
	return w.FormDataContentType(), io.MultiReader(bytes.NewReader(around[:head]), file.Content, bytes.NewReader(around[head:])), int64(len(around))
}
