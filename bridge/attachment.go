package bridge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Limits on the attachments of one question, notification, answer or message.
const (
	MaxAttachments = 10
	MaxFileBytes   = 50 << 20
	// MaxImageBytes bounds a person's picture that is made fit for a model. A larger one goes as a file.
	MaxImageBytes = 20 << 20
	// MaxInlineBytes bounds a text file whose content comes with a result.
	MaxInlineBytes = 8 << 10
)

// The reasons for which one file is refused. Each follows the file's name and a colon.
var (
	ErrFileTooLarge = fmt.Errorf("it is over %d MiB; send a smaller file", MaxFileBytes>>20)
	ErrFileEmpty    = errors.New("it is empty; attach a file with something in it")
	ErrTooManyFiles = fmt.Errorf("at most %d files can be sent together", MaxAttachments)
)

// Attachment is a file on a question, a notification, an answer or a message. Its bytes are stored apart from that.
type Attachment struct {
	ID string `json:"id"`
	// Name has been through [FileName].
	Name string `json:"name,omitempty"`
	// Type is a media type that was told from the bytes. What the sender declared is not kept.
	Type string `json:"type"`
	Size int    `json:"size"`
	// Image marks a PNG, JPEG, GIF or WebP that is shown in place. Anything else, HEIC and SVG included, is a download.
	Image bool `json:"image,omitempty"`
	// SHA256 is in hexadecimal. An image from format 1 has none.
	SHA256 string `json:"sha256,omitempty"`
	// Location says where the store has the bytes. It is empty until they are stored.
	Location string `json:"location,omitempty"`

	// Open reads, from their start, bytes that are not stored yet.
	Open func() io.Reader `json:"-"`
	// Data is set in a [Result], for an image and for text of at most MaxInlineBytes.
	Data []byte `json:"-"`
	// URL is where the agent can download it, and Path is where a copy has been saved on the agent's machine.
	URL  string `json:"-"`
	Path string `json:"-"`
}

// Files keeps the bytes of attachments. Package bridge/files documents the methods.
type Files interface {
	SaveFile(ctx context.Context, name string, content io.Reader) (Attachment, error)
	DiscardFiles(ctx context.Context, files ...Attachment)
	FileOpener
}

// FileOpener streams a stored attachment. Once retention has deleted it, reading gives ErrNotFound.
type FileOpener interface {
	OpenFile(ctx context.Context, a Attachment) io.Reader
}

// IsText reports whether the file starts as text does.
func (a Attachment) IsText() bool { return strings.HasPrefix(a.Type, "text/") }

// IsShortText reports whether the file's content comes with a result.
func (a Attachment) IsShortText() bool { return a.IsText() && a.Size <= MaxInlineBytes }

// Check refuses a file by its size and its position in a list. The error names the file.
func (a Attachment) Check(position int) (err error) {
	switch {
	case position >= MaxAttachments:
		err = ErrTooManyFiles
	case a.Size > MaxFileBytes:
		err = ErrFileTooLarge
	case a.Size <= 0:
		err = ErrFileEmpty
	default:
		return nil
	}
	return fmt.Errorf("%s: %w", FileName(a.Name), err)
}

// CheckAttachments refuses a list that has too many files, or one that is empty or too large.
func CheckAttachments(files []Attachment) error {
	for i, a := range files {
		if err := a.Check(i); err != nil {
			return Unusable(err)
		}
	}
	return nil
}

// Unusable returns the refusal of a request for the sake of one file, which cause names.
func Unusable(cause error) error { return Invalid("attachments", "cannot be used: %v", cause) }

// SplitImages parts the images from the other files.
func SplitImages(all []Attachment) (images, files []Attachment) {
	for _, a := range all {
		if a.Image {
			images = append(images, a)
		} else {
			files = append(files, a)
		}
	}
	return images, files
}

// maxNameBytes leaves room within the 255 bytes that file systems give a name.
const maxNameBytes = 200

// FileName returns what a sender called a file as a name that has no folder, and that shows as it is spelled.
func FileName(sent string) string {
	name := strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return -1
		}
		return r
	}, sent[strings.LastIndexAny(sent, `/\`)+1:]))
	if len(name) > maxNameBytes {
		extension := Head(path.Ext(name), 10)
		name = strings.ToValidUTF8(name[:maxNameBytes-len(extension)], "") + extension
	}
	if strings.Trim(name, ". ") == "" {
		return "file"
	}
	return name
}

// fileLists returns each list of files in the wait: its question's, its answer's, and those of votes and of a form's steps.
func (w *Wait) fileLists() []*[]Attachment {
	lists := []*[]Attachment{&w.Question.Attachments, &w.Answer.Attachments}
	for i := range w.Quorum.Votes {
		lists = append(lists, &w.Quorum.Votes[i].Answer.Attachments)
	}
	for i := range w.Progress.Replies {
		lists = append(lists, &w.Progress.Replies[i].Answer.Attachments)
	}
	return lists
}

// Attachments yields each file that the wait names, some of them twice. To change them, call [Wait.CloneAttachments] first.
func (w Wait) Attachments() iter.Seq[*Attachment] {
	return func(yield func(*Attachment) bool) {
		for _, list := range w.fileLists() {
			for i := range *list {
				if !yield(&(*list)[i]) {
					return
				}
			}
		}
	}
}

// Files yields the message's attachments in place.
func (m Message) Files() iter.Seq[*Attachment] {
	return Wait{Answer: Answer{Attachments: m.Attachments}}.Attachments()
}

// CloneAttachments returns a wait that shares none of its lists of files with w.
func (w Wait) CloneAttachments() Wait { return w.WithoutFiles(func(Attachment) bool { return false }) }

// WithoutFiles is CloneAttachments, less the files for which drop returns true.
func (w Wait) WithoutFiles(drop func(Attachment) bool) Wait {
	w.Quorum.Votes, w.Progress.Replies = slices.Clone(w.Quorum.Votes), slices.Clone(w.Progress.Replies)
	for _, list := range w.fileLists() {
		*list = slices.DeleteFunc(slices.Clone(*list), drop)
	}
	return w
}

// Attachment returns the file with the given id, or ErrNotFound.
func (w Wait) Attachment(id string) (Attachment, error) {
	for a := range w.Attachments() {
		if a.ID == id {
			return *a, nil
		}
	}
	return Attachment{}, ErrNotFound
}

// DigestFiles returns a short name for the names and contents of some files.
func DigestFiles(files []Attachment) string {
	var parts []string
	for _, a := range files {
		parts = append(parts, a.Name, a.SHA256)
	}
	return Digest(parts...)
}

// IsImageType reports whether browsers, chat apps and models all show a media type as a picture.
func IsImageType(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType)
}

// NewFile returns an attachment that is not stored yet, for bytes that are in memory already.
func NewFile(name string, data []byte) Attachment {
	return Attachment{Name: name, Size: len(data), Open: func() io.Reader { return bytes.NewReader(data) }}
}

// ServedBy returns the result with the URL of each file on the server at base.
func (r Result) ServedBy(base string) Result {
	r.Files = locate(r.Files, base+"/api/waits/"+r.WaitID)
	return r
}

// ServedBy returns the message with the URL of each file on the server at base.
func (m Message) ServedBy(base string) Message {
	m.Attachments = locate(m.Attachments, base+"/api/agents/"+m.AgentID+"/messages/"+m.ID)
	return m
}

// locate gives each file that has no URL the one under which the REST API serves it.
func locate(files []Attachment, owner string) []Attachment {
	files = slices.Clone(files)
	for i, a := range files {
		files[i].URL = cmp.Or(a.URL, owner+"/files/"+a.ID)
	}
	return files
}
