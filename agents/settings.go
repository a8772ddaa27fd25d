package agents

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/internal/edit"
)

// settingsIn returns those of a client's settings that belong in a file. The paths of those
// in the entry are made to start at the top of the config.
func settingsIn(c Client, settings []program.Setting, files ...string) (found []program.Setting) {
	for _, s := range settings {
		if !slices.Contains(files, s.File) {
			continue
		}
		if s.File == program.InEntry {
			s.Path = entryPath(c, s.Path...)
		}
		found = append(found, s)
	}
	return found
}

// otherFiles lists the files, apart from its config, in which a client has settings.
func otherFiles(c Client) (files []string) {
	for _, s := range c.Settings {
		if s.File != program.InEntry && s.File != program.InConfig && !slices.Contains(files, s.File) {
			files = append(files, s.File)
		}
	}
	return files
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

// remove undoes add, and takes out the lists and tables that held nothing else.
func (d *document) remove(s program.Setting) {
	path := d.find(s)
	if path == nil {
		return
	}
	d.delete(path...)
	for i := len(path) - 1; i > 0; i-- {
		switch around := d.get(path[:i]...); {
		case edit.Equal(around, struct{}{}) || edit.Equal(around, []any{}):
			d.delete(path[:i]...)
		case s.Shorthand && edit.Equal(around, map[string]any{"*": edit.Get(around, "*")}):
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

// settle adds the settings, or removes them.
func (d *document) settle(settings []program.Setting, remove bool) {
	for _, s := range settings {
		if remove {
			d.remove(s)
		} else {
			d.add(s)
		}
	}
}
