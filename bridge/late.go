package bridge

import (
	"slices"
	"time"
	"unicode/utf8"
)

// maxLate bounds the late replies that one wait keeps. Together they hold at most MaxText characters.
const maxLate = 20

// LateReply is what someone wrote to a wait that had closed. It is kept for the history, and no agent gets it.
type LateReply struct {
	Actor
	At     time.Time `json:"at"`
	Source string    `json:"source,omitempty"`
	Text   string    `json:"text"`
}

// KeepLate keeps the words of an answer that came too late, and reports whether the wait now has them.
func (w Wait) KeepLate(a Answer, by Actor, now time.Time) (_ Wait, kept bool) {
	size := utf8.RuneCountInString(a.Text)
	for _, late := range w.Late {
		if late.Source == a.Source && late.Text == a.Text && late.Actor == by {
			return w, true
		}
		size += utf8.RuneCountInString(late.Text)
	}
	if w.Open() || w.Status == Notified || Blank(a.Text) || len(w.Late) == maxLate || size > MaxText {
		return w, false
	}
	w = w.edit()
	w.Late = append(slices.Clip(w.Late), LateReply{Actor: by, At: now, Source: a.Source, Text: a.Text})
	return w, true
}
