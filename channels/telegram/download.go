package telegram

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

const (
	downloadTries = 4
	// maxDownload is the largest file that Telegram hands to a bot. A self-hosted Bot API has no such limit.
	maxDownload = 20 << 20
)

// errNoFiles is for a self-hosted Bot API, which keeps files on its disk and serves none.
var errNoFiles = errors.New("telegram: the Bot API at api_url serves no files; run it with --local and let askbridge read its folder, or serve /file/ from a proxy in front of it")

// Download tries a few times, because the person has no way to send just one file again.
func (r route) Download(ctx context.Context, f chat.File, read func(io.Reader) error) (problem string) {
	for try := 1; ; try++ {
		limited, cancel := context.WithTimeout(ctx, r.l.timing.download)
		content, err := r.api.open(limited, f.ID)
		if err == nil {
			err = r.api.secrets.Scrub(read(content))
			content.Close()
		}
		cancel()
		switch _, permanent := errors.AsType[*bridge.PermanentError](err); {
		case err == nil:
			return ""
		case refusedFor(err, "file is too big"):
			return channels.TooLarge(r.spec.Language, maxDownload)
		case errors.Is(err, errNoFiles):
			return errNoFiles.Error()
		case permanent || try == downloadTries || !channels.Sleep(ctx, r.l.backoff(try, err)):
			if ctx.Err() == nil {
				r.l.log.Warn("telegram: could not download a file", "bot", r.l.id, "error", err)
			}
			return r.spec.Language.Say("left_out.telegram_download_failed")
		}
	}
}

// open returns a file that a person sent.
func (a *api) open(ctx context.Context, fileID string) (io.ReadCloser, error) {
	var file struct {
		Path string `json:"file_path"`
	}
	if err := a.call(ctx, "getFile", params{"file_id": fileID}, &file); err != nil {
		return nil, err
	}
	if local, err := a.openLocal(file.Path); err == nil {
		return local, nil
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, a.base+"/file/bot"+a.token+"/"+file.Path, nil)
	if err != nil {
		return nil, a.secrets.Scrub(err)
	}
	resp, err := a.client.Do(req)
	if err != nil {
		return nil, a.secrets.Scrub(err)
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound && a.base != defaultAPIURL {
		return nil, &bridge.PermanentError{Err: errNoFiles}
	}
	return nil, fmt.Errorf("the download got HTTP %d", resp.StatusCode)
}

// openLocal opens a file that a Bot API run with --local has put on this machine. Such a server
// keeps a bot's files in a folder named for its token, and nothing outside one is ever read.
func (a *api) openLocal(path string) (*os.File, error) {
	// Where a name cannot hold a colon, the folder's has a tilde.
	for _, folder := range []string{a.token, strings.Replace(a.token, ":", "~", 1)} {
		if parent, name, found := strings.Cut(filepath.ToSlash(path), "/"+folder+"/"); found && filepath.IsAbs(path) {
			return os.OpenInRoot(parent+"/"+folder, name)
		}
	}
	return nil, fs.ErrNotExist
}
