package configs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Inherited collects the settings of other programs, translated to askbridge's keys.
// They rank below all of askbridge's own settings. See [Sources.Inherit].
type Inherited struct {
	Sources
	// Values go by dotted keys, such as "limits.open_waits", or by those below.
	Values map[string]Value
	// Warnings name what has no effect here. They quote no value.
	Warnings []string

	files     map[string]string
	serverEnv []string
}

// Keys of Inherited that stand for no single key of the config.
const (
	ListenHost = "listen.host"
	ListenPort = "listen.port"
	// KeyRequired is true when the server must not run without a key.
	KeyRequired = "key_required"
)

// Value is a string, an int64, a bool or a list of strings, as TOML would give it.
type Value struct {
	Value any
	// Place is the variable, or the file and key, that it came from. It is empty for a program's default.
	Place string
	// NeedsKey drops the value, with a warning, when there is no api_key.
	NeedsKey bool
}

// NewInherited returns an empty Inherited.
func NewInherited(from Sources) *Inherited {
	return &Inherited{Sources: from, Values: map[string]Value{}, files: map[string]string{}}
}

// Set gives a key its value, in place of any earlier one.
func (in *Inherited) Set(key string, value any, place string) {
	in.Values[key] = Value{Value: value, Place: place}
}

// Ignore warns that a setting has no effect, and says why.
func (in *Inherited) Ignore(place, reason string) {
	in.Warnings = append(in.Warnings, fmt.Sprintf("%s has no effect: %s", place, reason))
}

// ReadFile reads another program's file, which need not exist. A server watches the
// file for edits, and one that is started in the background is led to it by variable.
func (in *Inherited) ReadFile(name, variable string) (path, text string, found bool, err error) {
	if path, err = filepath.Abs(name); err != nil {
		return "", "", false, err
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", false, fmt.Errorf("read the config: %w; check %s", err, variable)
	}
	in.files[path], in.serverEnv = string(data), append(in.serverEnv, variable+"="+path)
	return path, DecodeText(data), err == nil, nil
}

// Variables returns the variables whose names start with prefix, by the rest of their names. A blank one is unset.
func (from Sources) Variables(prefix string) map[string]string {
	variables := map[string]string{}
	for _, pair := range from.Environ {
		name, value, _ := strings.Cut(pair, "=")
		if name, ok := strings.CutPrefix(name, prefix); ok && strings.TrimSpace(value) != "" {
			variables[name] = strings.TrimSpace(value)
		}
	}
	return variables
}

// UserConfigDir returns the folder that holds each program's config folder.
func (from Sources) UserConfigDir() string { return filepath.Dir(configHome(from.Getenv)) }

// ExpandHome replaces a leading ~ with the home folder.
func (from Sources) ExpandHome(path string) string { return expandHome(path, from.Getenv) }
