// Package edit changes single values in files that people also edit, and leaves
// every other byte as it was.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// backupSuffix names the copy of a file as it was before the last change.
const backupSuffix = ".askbridge-backup"

// File is a text file as it was read. One that does not exist is empty.
type File struct {
	Path, Text string
	Exists     bool

	data     []byte
	encoding encoding.Encoding
}

// Read reads a file in UTF-8, or in whatever its byte-order mark says.
func Read(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &File{Path: path, Exists: err == nil, data: data, encoding: encoding.Nop}
	for mark, marked := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": unicode.UTF8BOM,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(data, []byte(mark)) {
			f.encoding = marked
		}
	}
	f.Text, _ = f.encoding.NewDecoder().String(string(data)) // Bad input is replaced, which the next line notices.
	if again, _ := f.encoding.NewEncoder().String(f.Text); again != string(data) || strings.Contains(f.Text, "\x00") {
		return nil, errors.New("its text encoding is unknown or damaged; save it as UTF-8")
	}
	return f, nil
}

// Write replaces the text in one step, after making a backup. The encoding, the mode
// and a symbolic link stay. A new file is for its owner alone.
func (f *File) Write(text string) error {
	data, err := f.encoding.NewEncoder().Bytes([]byte(text))
	if err != nil {
		return err
	}
	target, mode := follow(f.Path), fs.FileMode(0o600)
	if info, err := os.Stat(target); err == nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return errors.New("it is read-only; make it writable")
		}
		// It goes beside the link, and so stays out of a repository of dotfiles.
		if err := Replace(f.Path+backupSuffix, string(f.data)); err != nil {
			return fmt.Errorf("make a backup: %w", err)
		}
	}
	return replace(target, data, mode, func() error {
		if now, _ := os.ReadFile(target); !bytes.Equal(now, f.data) {
			return errors.New("another program changed it just now; try again")
		}
		return nil
	})
}

// follow returns the file that a path leads to, even when that has yet to be made.
func follow(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path)) // It holds the link, so it exists.
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// Replace writes a file whole or not at all, for its owner alone.
func Replace(path, text string) error {
	return replace(path, []byte(text), 0o600, func() error { return nil })
}

// replace writes a file whole or not at all. lastCheck runs just before it takes its place.
func replace(path string, data []byte, mode fs.FileMode, lastCheck func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".askbridge-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err = cmp.Or(err, draft.Chmod(mode), draft.Sync(), draft.Close(), lastCheck()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
