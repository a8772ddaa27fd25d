package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const downloadTries = 4

// finishUpload fetches an upload's images, answers with them, and forgets the upload.
// If ctx ends first, the next run starts it again.
func (l *listener) finishUpload(ctx context.Context, key string) {
	u := l.uploads.get(key)
	chats := l.all()
	// The channel may have been removed since the upload was stored.
	if i := slices.IndexFunc(chats, func(c *channel) bool { return c.spec.Name == u.By.Via }); i >= 0 {
		answer, problems := l.gather(ctx, chats[i], key)
		l.persist(ctx, func() error { return l.answerUpload(ctx, chats[i], u, answer, problems) })
	}
	l.persist(ctx, func() error {
		return l.changeUploads(ctx, func(all map[string]upload) bool {
			delete(all, key)
			return true
		})
	})
}

// gather fetches an upload's parts as they come, until no more do. It returns the
// answer that they make, and a line for the person about each that is left out.
func (l *listener) gather(ctx context.Context, c *channel, key string) (answer bridge.Answer, problems []string) {
	var captions []string
	for taken, quiet := 0, false; ; {
		u := l.uploads.get(key)
		// Silence ends an album only if the poll loop could have heard more.
		if taken == len(u.Parts) && (!u.Album || quiet && l.current.Load()) && l.uploads.seal(key, taken) {
			answer.Source, answer.Text = u.Parts[0].At.source(), strings.Join(captions, "\n\n")
			return answer, problems
		}
		for _, p := range u.Parts[taken:] {
			taken++
			if p.Caption != "" {
				captions = append(captions, p.Caption)
			}
			name := cmp.Or(p.Image.Name, fmt.Sprintf("photo-%d.jpg", taken))
			if p.Image.ID == "" {
				problems = append(problems, c.language.Say("item %d: it is not an image", "第 %d 项：不是图片", taken))
			} else if data, err := l.download(ctx, p.Image); err != nil {
				problems = append(problems, name+": "+downloadProblem(c.language, err))
			} else {
				answer.Images = append(answer.Images, bridge.Image{Name: name, Data: data})
			}
		}
		if u.Album {
			if quiet = channels.Sleep(ctx, l.timing.album); !quiet {
				return answer, problems
			}
		}
	}
}

// download tries a few times, because the person has no way to send just one image again.
func (l *listener) download(ctx context.Context, f file) ([]byte, error) {
	for try := 1; ; try++ {
		limited, cancel := context.WithTimeout(ctx, l.timing.download)
		data, err := l.api.download(limited, f.ID)
		cancel()
		_, permanent := errors.AsType[*bridge.PermanentError](err)
		if err == nil || permanent || errors.Is(err, channels.ErrTooLarge) {
			return data, err
		}
		if try == downloadTries || !channels.Sleep(ctx, l.backoff(try, err)) {
			if ctx.Err() == nil {
				l.log.Warn("telegram: could not download an image", "bot", l.id, "error", err)
			}
			return nil, err
		}
	}
}

func downloadProblem(language channels.Language, err error) string {
	if errors.Is(err, channels.ErrTooLarge) {
		return language.TooLarge()
	}
	return language.Say("it could not be downloaded from Telegram", "无法从 Telegram 下载")
}

// answerUpload answers with whatever is usable, so that a refused image never costs
// the person their text, and tells them what was left out.
func (l *listener) answerUpload(ctx context.Context, c *channel, u upload, answer bridge.Answer, problems []string) error {
	w, refused, err := l.in.Answer(ctx, u.WaitID, answer, u.By)
	for _, reason := range refused {
		problems = append(slices.Clip(problems), reason.Error())
	}
	_, invalid := errors.AsType[*bridge.InvalidError](err)
	var text string
	switch details := "\n• " + strings.Join(problems, "\n• "); {
	case len(problems) > 0 && err == nil && w.Open():
		text = c.language.Counted(w) + c.language.Say(" It is without:", "其中不含：") + details
	case len(problems) > 0 && err == nil:
		text = c.language.Say("Your answer is saved, but without:", "回答已保存，但不含：") + details
	case len(problems) > 0 && invalid:
		text = c.language.Say("Not sent; the question is still open.", "未发送，问题仍在等待回答。") + details
	default:
		if text, err = explain(c.language, w.For(c.spec.Name), err); text == "" {
			return err
		}
	}
	l.reply(ctx, c, u.Parts[0].At, text)
	return nil
}

// persist repeats a write until the store takes it. It does nothing once ctx has ended.
func (l *listener) persist(ctx context.Context, write func() error) {
	for failures := 1; ctx.Err() == nil; failures++ {
		err := write()
		if err == nil || ctx.Err() != nil {
			return
		}
		l.log.Warn("telegram: an answer with images is waiting to be stored", "bot", l.id, "error", err)
		channels.Sleep(ctx, l.backoff(failures, err))
	}
}
