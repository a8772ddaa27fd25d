package telegram

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

const downloadTries = 4

// errNoFiles is for a self-hosted Bot API, which keeps files on its disk and serves none.
var errNoFiles = errors.New("telegram: the Bot API at api_url serves no files; run it with --local and let askbridge read its folder, or serve /file/ from a proxy in front of it")

// Download tries a few times, because the person has no way to send just one image again.
func (r route) Download(ctx context.Context, f chat.File) (data []byte, problem string) {
	for try := 1; ; try++ {
		limited, cancel := context.WithTimeout(ctx, r.l.timing.download)
		data, err := r.api.download(limited, f.ID)
		cancel()
		switch _, permanent := errors.AsType[*bridge.PermanentError](err); {
		case err == nil:
			return data, ""
		case errors.Is(err, channels.ErrTooLarge):
			return nil, channels.TooLarge(r.spec.Language)
		case errors.Is(err, errNoFiles):
			return nil, errNoFiles.Error()
		case permanent || try == downloadTries || !channels.Sleep(ctx, r.l.backoff(try, err)):
			if ctx.Err() == nil {
				r.l.log.Warn("telegram: could not download an image", "bot", r.l.id, "error", err)
			}
			return nil, r.spec.Language.Say("left_out.telegram_download_failed")
		}
	}
}

// download returns a file that a person sent.
func (a *api) download(ctx context.Context, fileID string) ([]byte, error) {
	var file struct {
		Path string `json:"file_path"`
	}
	if err := a.call(ctx, "getFile", params{"file_id": fileID}, &file); err != nil {
		if refusedFor(err, "file is too big") {
			return nil, channels.ErrTooLarge
		}
		return nil, err
	}
	if data, err := a.readLocal(file.Path); err == nil || errors.Is(err, channels.ErrTooLarge) {
		return data, err
	}
	r, err := channels.Send(ctx, a.client, http.MethodGet, a.base+"/file/bot"+a.token+"/"+file.Path, nil, nil, bridge.MaxImageBytes)
	switch {
	case r.Status == http.StatusNotFound && a.base != defaultAPIURL:
		return nil, &bridge.PermanentError{Err: errNoFiles}
	case r.Status != 0 && r.Status != http.StatusOK:
		return nil, fmt.Errorf("the download got HTTP %d", r.Status)
	}
	return r.Body, a.secrets.Scrub(err)
}

// readLocal reads a file that a Bot API run with --local has put on this machine. Such a server
// keeps a bot's files in a folder named for its token, and nothing outside one is ever read.
func (a *api) readLocal(path string) ([]byte, error) {
	// Where a name cannot hold a colon, the folder's has a tilde.
	for _, folder := range []string{a.token, strings.Replace(a.token, ":", "~", 1)} {
		parent, name, found := strings.Cut(filepath.ToSlash(path), "/"+folder+"/")
		if !found || !filepath.IsAbs(path) {
			continue
		}
		f, err := os.OpenInRoot(parent+"/"+folder, name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return channels.ReadAtMost(f, bridge.MaxImageBytes)
	}
	return nil, fs.ErrNotExist
}
