package agents

import (
	"fmt"
	"os"

	"github.com/askbridge/askbridge/internal/edit"
)

// Action is what a Change does to its file.
type Action string

// The actions.
const (
	Created Action = "created"
	Updated Action = "updated"
	// Present and Absent say that the file was already as wanted.
	Present Action = "already-configured"
	Absent  Action = "not-configured"
	// NoFile says that there is nothing to remove from, or no known place to write to.
	NoFile Action = "not-found"
	Failed Action = "error"
)

// Change is an edit of one file, worked out but not yet made.
type Change struct {
	// Path is the file, as people write it.
	Path   string
	Action Action
	Err    error
	// Note is what the user must know once it is made.
	Note string

	file    *edit.File
	text    string
	deletes bool
}

// writes reports whether the change alters its file.
func (c Change) writes() bool { return c.Action == Created || c.Action == Updated }

// Apply makes the change, and returns how it went.
func (c Change) Apply() Change {
	if !c.writes() {
		return c
	}
	if c.deletes {
		return c.unless(os.Remove(c.file.Path))
	}
	return c.unless(c.file.Write(c.text))
}

func (c Change) unless(err error) Change {
	if err != nil {
		c.Action, c.Err = Failed, fmt.Errorf("%s was left alone: %w", c.Path, err)
	}
	return c
}

// document is a file's text under edit. After an error its methods do nothing.
type document struct {
	format edit.Format
	text   string
	err    error
}

func (d *document) get(path ...string) any {
	if d.err != nil {
		return nil
	}
	var values map[string]any
	values, d.err = d.format.Decode(d.text)
	return edit.Get(values, path...)
}

func (d *document) set(value any, path ...string) {
	if d.err == nil {
		d.text, d.err = d.format.Set(d.text, path, value)
	}
}

func (d *document) delete(path ...string) {
	if d.err == nil {
		d.text, d.err = d.format.Delete(d.text, path)
	}
}

func (m Machine) plan(path string, removing bool, alter func(*document)) Change {
	c := Change{Path: m.short(path)}
	file, err := edit.Read(path)
	if err != nil {
		return c.unless(err)
	}
	d := &document{format: edit.FormatOf(path), text: file.Text}
	alter(d)
	switch c.file, c.text = file, d.text; {
	case !file.Exists && removing:
		c.Action = NoFile
	case !file.Exists:
		c.Action = Created
	case d.text != file.Text:
		c.Action = Updated
	case removing:
		c.Action = Absent
	default:
		c.Action = Present
	}
	return c.unless(d.err)
}

// planFile plans a file that is wholly askbridge's. With no text, the file is deleted.
func (m Machine) planFile(path, text string) Change {
	c := m.plan(path, text == "", func(d *document) { d.text = text })
	c.deletes = text == ""
	return c
}
