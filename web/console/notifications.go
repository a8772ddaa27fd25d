package console

import (
	"net/http"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/markdown"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	maxNotifications = 1000
	// maxUnread is where counting stops. The page shows "99+".
	maxUnread = 100
	// listedLength is how much of a notification its list shows. Its own page has all of it.
	listedLength = 1500
)

// notification is one in a list.
type notification struct {
	client.Wait
	HTML markdown.HTML `json:"html"`
	Cut  bool          `json:"cut,omitempty"`
}

// notifications gives the latest, as many as limit says.
func (c console) notifications(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	limit, err := strconv.Atoi(r.URL.Query().Get("limit"))
	if err != nil || limit < 1 || limit > maxNotifications {
		return bridge.Invalid("limit", "must be from %d to %d", 1, maxNotifications)
	}
	latest, err := c.reader(who).Notifications(r.Context(), time.Time{}, limit+1)
	if err != nil {
		return err
	}
	listed := make([]notification, min(len(latest), limit))
	for i := range listed {
		whole := latest[i].Question.Text
		text := bridge.Head(whole, listedLength)
		listed[i] = notification{rest.View(latest[i]), markdown.Render(text), text != whole}
		// askbridge's own words stay as text too, for the page to translate.
		if latest[i].Asker.Credential != "" {
			listed[i].Question, listed[i].Context = "", ""
		}
	}
	return replyCompressed(w, r, rest.Object{"notifications": listed, "more": len(latest) > limit})
}

// unread counts the notifications that are later than the millisecond that after names.
func (c console) unread(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	after, err := strconv.ParseInt(r.URL.Query().Get("after"), 10, 64)
	if err != nil {
		return bridge.Invalid("after", "must be a whole number")
	}
	later, err := c.reader(who).Notifications(r.Context(), time.UnixMilli(after+1).Add(-time.Nanosecond), maxUnread)
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"unread": len(later)})
}
