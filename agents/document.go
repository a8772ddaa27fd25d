package agents

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/internal/edit"
)

// document is a file's text under edit. After an error its methods do nothing.
type document struct {
	file   *edit.File
	format edit.Format
	text   string
	err    error
	// own names the settings that set-up has added, and added is the file that keeps them.
	own   []string
	added *edit.File
}

func open(path string) *document {
	d := &document{format: edit.FormatOf(path)}
	if d.file, d.err = edit.Read(path); d.err == nil {
		d.text = d.file.Text
	}
	return d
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

// save writes the text if it has changed. With deleteEmpty, no empty file is left.
func (d *document) save(deleteEmpty bool) {
	switch {
	case d.err != nil || d.text == d.file.Text:
	case d.text == "" && deleteEmpty:
		d.err = os.Remove(d.file.Path)
	default:
		d.err = d.file.Write(d.text)
	}
	if d.err == nil {
		d.err = d.saveAdded()
	}
}

// find returns the path at which a document has a setting, or nil.
func (d *document) find(s program.Setting) []string {
	same := func(value any) bool { return edit.Equal(value, s.Value) }
	if !s.Listed && same(d.get(s.Path...)) {
		return s.Path
	}
	if i := slices.IndexFunc(list(d.get(s.Path...)), same); s.Listed && i >= 0 {
		return append(slices.Clip(s.Path), strconv.Itoa(i))
	}
	return nil
}

// overrules reports whether the user has chosen another value for a setting outside askbridge's entry. Theirs stays.
func (d *document) overrules(s program.Setting) bool {
	return s.File != program.InEntry && !s.Listed && d.get(s.Path...) != nil && d.find(s) == nil
}

func (d *document) add(s program.Setting) {
	if d.find(s) != nil || d.overrules(s) {
		return
	}
	for i := 1; s.Shorthand && i < len(s.Path); i++ {
		if single, ok := d.get(s.Path[:i]...).(string); ok {
			d.set(map[string]string{"*": single}, s.Path[:i]...)
		}
	}
	switch items := d.get(s.Path...); {
	case !s.Listed:
		d.set(s.Value, s.Path...)
	case d.format == edit.TOML{}:
		d.set(append(list(items), s.Value), s.Path...)
	default:
		d.set(s.Value, append(slices.Clip(s.Path), strconv.Itoa(len(list(items))))...)
	}
}

// prune deletes a value, and the lists and tables that held nothing else. shorthand is [program.Setting.Shorthand].
func (d *document) prune(path []string, shorthand bool) {
	d.delete(path...)
	for i := len(path) - 1; i > 0; i-- {
		switch around := d.get(path[:i]...); {
		case edit.Equal(around, struct{}{}) || edit.Equal(around, []any{}):
			d.delete(path[:i]...)
		case shorthand && edit.Equal(around, map[string]any{"*": edit.Get(around, "*")}):
			d.set(edit.Get(around, "*"), path[:i]...)
		}
	}
}

// describe names a setting for a person.
func describe(s program.Setting) string {
	if s.Listed {
		return fmt.Sprintf("%v in %s", s.Value, strings.Join(s.Path, "."))
	}
	return fmt.Sprintf("%s = %v", strings.Join(s.Path, "."), s.Value)
}

// apply adds the settings, or removes them.
func (d *document) apply(settings []program.Setting, remove bool) {
	for _, s := range settings {
		if !remove {
			d.add(s)
		} else if path := d.find(s); path != nil {
			d.prune(path, s.Shorthand)
		}
	}
}
