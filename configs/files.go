package configs

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a file that a person may have saved with a byte-order mark, or as UTF-16.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return DecodeText(data), err
}

// DecodeText is ReadText for bytes that have been read already.
func DecodeText(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad input is replaced, not refused.
	return string(text)
}

func (from Sources) home() string {
	if runtime.GOOS == "windows" {
		return from.Getenv("USERPROFILE")
	}
	return from.Getenv("HOME")
}

// UserConfigDir returns the folder that holds each program's config folder.
func (from Sources) UserConfigDir() string {
	return from.userFolder("XDG_CONFIG_HOME", ".config", "APPDATA")
}

func (from Sources) defaultDataDir() string {
	return filepath.Join(from.userFolder("XDG_DATA_HOME", ".local/share", "LOCALAPPDATA"), "askbridge")
}

// userFolder returns one of the system's folders for this user.
func (from Sources) userFolder(xdg, unix, windows string) string {
	base := filepath.Join(from.home(), unix)
	switch runtime.GOOS {
	case "windows":
		base = cmp.Or(from.Getenv(windows), base)
	case "darwin":
		base = filepath.Join(from.home(), "Library", "Application Support")
	}
	return filepath.Clean(cmp.Or(from.Getenv(xdg), base))
}

// ExpandHome replaces a leading ~ with the home folder.
func (from Sources) ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return filepath.Join(from.home(), path[1:])
	}
	return path
}
