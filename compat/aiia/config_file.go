package aiia

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/settings"
)

// configReader holds the variables, without their prefix, and the config file.
type configReader struct {
	*configs.Inherited
	env map[string]string
	// path is empty when no file was looked for, and sections is nil when none was found.
	path     string
	sections map[string]any
}

// readConfig reads the file that a variable names. Under the tool's own name it also looks where the tool does.
func readConfig(in *configs.Inherited) (*configReader, error) {
	r := &configReader{Inherited: in, env: in.Variables(variablePrefix)}
	on := func(name string) bool {
		return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(r.env[name]))
	}
	place := in.ExpandHome(r.env["CONFIG_FILE"])
	switch {
	case place != "":
	case in.Command != Command:
		return r, nil
	case on("DEV_MODE") && !on("USER_MODE") && exists(configFile("./")):
		place = "./"
	default:
		place = filepath.Join(in.UserConfigDir(), Command) + "/"
	}
	path, text, found, err := in.ReadFile(configFile(place), variablePrefix+"CONFIG_FILE")
	if r.path = path; found {
		r.sections, err = parseConfig(path, text)
	}
	return r, err
}

// configFile returns the config file in a folder, or else the path itself.
func configFile(path string) string {
	if info, err := os.Stat(path); !os.IsPathSeparator(path[len(path)-1]) && (err != nil || !info.IsDir()) {
		return path
	}
	names := []string{"config.toml", "config.jsonc", "config.json"}
	i := slices.IndexFunc(names, func(name string) bool { return exists(filepath.Join(path, name)) })
	return filepath.Join(path, names[max(i, 0)])
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// parseConfig quotes nothing from the text in its errors.
func parseConfig(path, text string) (map[string]any, error) {
	sections := map[string]any{}
	if strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json") {
		plain, err := hujson.Standardize([]byte(text))
		if err != nil || json.Unmarshal(plain, &sections) != nil {
			return nil, fmt.Errorf("%s: this is not a JSON object; mend it, or move it away to use the defaults", path)
		}
		return sections, nil
	}
	err := toml.Unmarshal([]byte(text), &sections)
	var line, column int
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column = syntax.Position()
		path = fmt.Sprintf("%s:%d:%d", path, line, column)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: this is not valid TOML; %s", path, settings.TOMLAdvice(text, line))
	}
	return sections, nil
}

// configKey is one key of the file. Each way of reading it reports whether it
// holds such a value, and warns when it holds some other.
type configKey struct {
	value any
	place string
	warn  *configs.Inherited
}

// key finds a key by its name, or else by an older one.
func (r *configReader) key(section string, names ...string) configKey {
	table, _ := r.sections[section].(map[string]any)
	for _, name := range names {
		if value := table[name]; value != nil {
			return configKey{value, fmt.Sprintf("%s.%s in %s", section, name, r.path), r.Inherited}
		}
	}
	return configKey{warn: r.Inherited}
}

func (k configKey) refuse(rule string) bool {
	if k.value != nil {
		k.warn.Ignore(k.place, "it must be "+rule)
	}
	return false
}

// text returns the value without the blanks around it, and "" when there is none.
func (k configKey) text() string {
	switch v := k.value.(type) {
	case string:
		return strings.TrimSpace(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case int64, bool:
		return fmt.Sprint(v)
	default:
		k.refuse("one plain value")
		return ""
	}
}

// number brings the value into range, as ai-intervention-agent does.
func (k configKey) number(least, most float64) (int64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(k.value)), 64)
	if err != nil || math.IsNaN(n) {
		return 0, k.refuse("a number")
	}
	return int64(min(max(n, least), most)), true
}

// on returns the value as a switch, or fallback when it is unset or "auto".
func (k configKey) on(fallback bool) bool {
	switch strings.ToLower(k.text()) {
	case "true", "1", "yes", "on":
		return true
	case "false", "0", "no", "off":
		return false
	case "", "auto":
	default:
		k.refuse("true or false")
	}
	return fallback
}

// list returns the items that valid accepts. A lone value is a list of one.
func (k configKey) list(rule string, valid func(string) bool) (kept []string) {
	items, isList := k.value.([]any)
	if !isList && k.value != nil {
		items = []any{k.value}
	}
	for i, item := range items {
		if text, _ := item.(string); valid(strings.TrimSpace(text)) {
			kept = append(kept, strings.TrimSpace(text))
		} else {
			k.warn.Ignore(fmt.Sprintf("item %d of %s", i+1, k.place), "it must be "+rule)
		}
	}
	return kept
}
