package telegram

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/channels/chat"
)

// files returns the file in a person's message, if it has one.
func (m *message) files() []chat.File {
	described := func(f gjson.Result, name string) chat.File {
		return chat.File{ID: f.Get("file_id").Str, Name: cmp.Or(f.Get("file_name").Str, name), Size: int(f.Get("file_size").Int())}
	}
	if sizes := m.raw.Get("photo").Array(); len(sizes) > 0 {
		area := func(size gjson.Result) int64 { return size.Get("width").Int() * size.Get("height").Int() }
		return []chat.File{described(slices.MaxFunc(sizes, func(a, b gjson.Result) int { return cmp.Compare(area(a), area(b)) }), "")}
	}
	// An animation, which may be a screen recording, is described as a document too.
	for _, kind := range []struct{ field, name string }{
		{"voice", "voice-note.ogg"}, {"audio", "audio.mp3"}, {"video", "video.mp4"}, {"video_note", "video.mp4"}, {"animation", "animation.mp4"}, {"document", "file"},
	} {
		if f := described(m.raw.Get(kind.field), kind.name); f.ID != "" {
			f.Voice = kind.field == "voice"
			return []chat.File{f}
		}
	}
	return nil
}

// voiceNote returns the source of the voice note whose transcript has this keyboard, or "".
func (k keyboard) voiceNote() string {
	for _, b := range slices.Concat(k.Rows...) {
		if a, ok := parseTap(b.Data); ok && a.Verb.AboutVoice() {
			return a.Message
		}
	}
	return ""
}
