package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
)

// ErrFilesRefused marks an answer that was stored without some of its files.
var ErrFilesRefused = errors.New("the answer is saved, but without")

// File is a stored file: one that an agent showed, or one in an answer that is not an [Image].
type File struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Type is a media type that the server told from the bytes.
	Type string `json:"type"`
	Size int    `json:"size"`
	// Image marks a picture that a browser can show.
	Image  bool   `json:"image,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
	// URL is where to get the bytes, with the same key. [Client.Download] does that.
	// Outside a [Result] it is only the path on the server.
	URL string `json:"url,omitempty"`
	// Path takes its place in what `askbridge ask --json` prints: the file has been saved there.
	Path string `json:"path,omitempty"`
	// Text is the content of a short text file in a [Result].
	Text string `json:"text,omitempty"`
}

// Upload is a file to send. Its bytes are streamed.
type Upload struct {
	Name string
	// Open reads the bytes from their start. It is called each time that the request is sent.
	Open func() io.Reader
}

// Attach returns an open file as an upload. Close it once the call has returned.
func Attach(file *os.File) Upload {
	// The size is fixed now, so a log that is still growing is the same file in each attempt.
	size := int64(math.MaxInt64)
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() { // With any other, the first read says what is wrong.
		size = info.Size()
	}
	return Upload{Name: filepath.Base(file.Name()), Open: func() io.Reader { return io.NewSectionReader(file, 0, size) }}
}

// Download streams one of a wait's files to w. It rides out restarts of the server until ctx ends, and writes each byte once.
func (c *Client) Download(ctx context.Context, waitID, fileID string, w io.Writer) error {
	var written int64
	return retry(ctx, forever, func() error {
		content, err := c.OpenFile(ctx, waitID, fileID)
		if err != nil {
			return err
		}
		defer content.Close()
		if _, err := io.CopyN(io.Discard, content, written); err != nil {
			return err
		}
		n, err := io.Copy(w, content)
		written += n
		return err
	})
}

// OpenFile streams one of a wait's files or images, in one request. The caller must close it.
func (c *Client) OpenFile(ctx context.Context, waitID, fileID string) (io.ReadCloser, error) {
	return c.download(ctx, waitPath(waitID, "/files/"+url.PathEscape(fileID)))
}

// OpenMessageFile is OpenFile for a file that was sent to an agent with a message.
func (c *Client) OpenMessageFile(ctx context.Context, agentID, messageID, fileID string) (io.ReadCloser, error) {
	return c.download(ctx, agentPath(agentID, "/messages/"+url.PathEscape(messageID)+"/files/"+url.PathEscape(fileID)))
}

func (c *Client) download(ctx context.Context, path string) (io.ReadCloser, error) {
	response, err := c.open(ctx, http.MethodGet, path, nil, http.Header{}) //nolint:bodyclose // the caller closes it
	if err != nil {
		return nil, err
	}
	return download{response.Body, func(cause error) error { return c.unreachable(ctx, cause) }}, nil
}

// download is a body whose failures match ErrUnreachable.
type download struct {
	io.ReadCloser
	lost func(error) error
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = d.lost(err)
	}
	return n, err
}

// Post is Do for a route that takes files. With any, it sends a multipart form that has in as its field "json".
func (c *Client) Post(ctx context.Context, path string, in any, files []Upload, out any) error {
	if len(files) == 0 {
		return c.Do(ctx, http.MethodPost, path, in, out)
	}
	body, pipe := io.Pipe()
	form, written := multipart.NewWriter(pipe), make(chan error, 1)
	go func() {
		err := writeForm(form, in, files)
		pipe.CloseWithError(err)
		written <- err
	}()
	response, err := c.open(ctx, http.MethodPost, path, body, http.Header{"Content-Type": {form.FormDataContentType()}})
	_ = body.Close() // A refusal can come before all is sent.
	if unread := <-written; err != nil && unread != nil && !errors.Is(unread, io.ErrClosedPipe) {
		return unread // The fault is the file's, so trying again would not help.
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if out == nil {
		out = &struct{}{}
	}
	return c.decode(ctx, response, out)
}

func writeForm(form *multipart.Writer, in any, files []Upload) error {
	part, err := form.CreateFormField("json")
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(part)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(in); err != nil {
		return err
	}
	for _, file := range files {
		if file.Name == "" || file.Open == nil {
			return errors.New("an Upload needs its Name and Open")
		}
		if part, err = form.CreateFormFile("attachments", file.Name); err == nil {
			_, err = io.Copy(part, file.Open())
		}
		if err != nil {
			return fmt.Errorf("attach %s: %w", file.Name, err)
		}
	}
	return form.Close()
}
