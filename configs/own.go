package configs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// OwnFiles lists the files and folders that hold askbridge's settings, secrets and data.
func (c *Config) OwnFiles() []string {
	var values any
	_ = toml.Unmarshal([]byte(DecodeText([]byte(c.Files[c.Path]))), &values) // It has been parsed once already.
	return slices.Concat(
		[]string{c.DataDir, c.Path, filepath.Join(c.from.UserConfigDir(), "askbridge")},
		c.from.DataDirs(), slices.Collect(maps.Keys(c.Files)), c.secretFiles(values))
}

// secretFiles returns the path of each "file:PATH" in a value of the config file.
func (c *Config) secretFiles(value any) (paths []string) {
	switch v := value.(type) {
	case string:
		if path, ok := strings.CutPrefix(strings.TrimSpace(v), "file:"); ok {
			return []string{c.file.locate("", strings.TrimSpace(path))}
		}
	case map[string]any:
		return c.secretFiles(slices.Collect(maps.Values(v)))
	case []any:
		for _, item := range v {
			paths = append(paths, c.secretFiles(item)...)
		}
	}
	return paths
}
