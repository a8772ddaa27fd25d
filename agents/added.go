package agents

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/internal/edit"
)

// addedSuffix names the file, beside a config, that lists the settings which set-up put into it.
// A value alone cannot tell those from the user's own. It is kept there so that it is copied along with the config.
const addedSuffix = ".askbridge-added"

// applyOwn adds the settings that the document lacks, or removes those that set-up added.
func (d *document) applyOwn(settings []program.Setting, remove bool) {
	if d.err == nil && d.added == nil {
		d.added, d.err = edit.Read(d.file.Path + addedSuffix)
		if d.err == nil {
			d.own = strings.FieldsFunc(d.added.Text, func(r rune) bool { return r == '\n' || r == '\r' })
		}
	}
	for _, s := range settings {
		name, had := describe(s), d.find(s) != nil
		own := had && slices.Contains(d.own, name)
		if own || !remove {
			d.apply([]program.Setting{s}, remove)
		}
		if ours := d.find(s) != nil && (own || !had); !ours {
			d.own = slices.DeleteFunc(d.own, func(other string) bool { return other == name })
		} else if !slices.Contains(d.own, name) {
			d.own = append(d.own, name)
		}
	}
}

// saveAdded brings the list up to date, once the config has been saved.
func (d *document) saveAdded() error {
	text := strings.Join(d.own, "\n") + "\n"
	switch {
	case d.added == nil || text == d.added.Text:
		return nil
	case len(d.own) > 0:
		return edit.Replace(d.added.Path, text)
	}
	if err := os.Remove(d.added.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
