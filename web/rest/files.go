package rest

import (
	"bufio"
	"mime"
	"net/http"
	"strconv"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// ServeFile streams a stored file so that no browser runs it. An image is shown in place, and anything else is a download.
func ServeFile(w http.ResponseWriter, r *http.Request, store bridge.FileOpener, a bridge.Attachment) error {
	content := bufio.NewReader(store.OpenFile(r.Context(), a))
	// A file that has gone can still be refused with a status.
	if _, err := content.Peek(1); err != nil {
		return err
	}
	mediaType, disposition := "application/octet-stream", "attachment"
	if a.Image {
		mediaType, disposition = a.Type, "inline"
	}
	h := w.Header()
	h.Set("Content-Type", mediaType)
	h.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": bridge.FileName(a.Name)}))
	h.Set("Content-Length", strconv.Itoa(a.Size))
	h.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "private, max-age=3600")
	if r.Method != http.MethodHead {
		_, _ = content.WriteTo(w) // A reader knows from the length that it was cut short.
	}
	return nil
}

// ViewImages returns images as the API shows them, never nil.
func ViewImages(images []bridge.Attachment) []client.Image {
	views := make([]client.Image, len(images))
	for i, image := range images {
		views[i] = client.Image{ID: image.ID, Name: image.Name, MimeType: image.Type, Size: image.Size, Data: image.Data, Path: image.Path}
	}
	return views
}

// ViewFiles returns some of a wait's files as the API shows them.
func ViewFiles(waitID string, files []bridge.Attachment) []client.File {
	return viewFiles(bridge.Result{WaitID: waitID, Files: files}.ServedBy("").Files)
}

func viewFiles(files []bridge.Attachment) (views []client.File) {
	for _, a := range files {
		view := client.File{
			ID: a.ID, Name: a.Name, Type: a.Type, Size: a.Size, Image: a.Image, SHA256: a.SHA256,
			Path: a.Path, Text: a.Text(),
		}
		if a.Path == "" {
			view.URL = a.URL
		}
		views = append(views, view)
	}
	return views
}

// attachments undoes ViewFiles.
func attachments(views []client.File) (files []bridge.Attachment) {
	for _, f := range views {
		a := bridge.Attachment{ID: f.ID, Name: f.Name, Type: f.Type, Size: f.Size, Image: f.Image, SHA256: f.SHA256, URL: f.URL, Path: f.Path}
		if f.Text != "" {
			a.Data = []byte(f.Text)
		}
		files = append(files, a)
	}
	return files
}

// Uploads returns files that are not stored yet as a client sends them.
func Uploads(files []bridge.Attachment) (uploads []client.Upload) {
	for _, a := range files {
		uploads = append(uploads, client.Upload{Name: a.Name, Open: a.Open})
	}
	return uploads
}
