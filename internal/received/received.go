// Package received saves a person's files on the agent's machine.
//
// They go under the working directory, because that is where agents read without a prompt.
package received

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	// Folder is the folder's name. Each file has a folder of its own inside it, so that it keeps its name.
	Folder = ".askbridge"
	// ignoreAll keeps git from the folder, this file included, with no change to the project's own files.
	// Gemini CLI reads no file that it takes to be ignored. It skips the blank that starts the last line, and git does not.
	ignoreAll = "# Files that people have sent through askbridge. The last line is for Gemini CLI, and has no effect on git.\n*\n !*\n"
	// keep is how long a saved file stays. Reading its answer again saves it again.
	keep = 7 * 24 * time.Hour
	// idPrefix starts the name of a file's own folder.
	idPrefix = "sent-"
)

// Save writes a file under dir, or in the temporary folder where dir cannot take it, and returns its path.
// A file that is not whole never gets that path.
func Save(dir string, a bridge.Attachment, content io.Reader) (string, error) {
	root, err := openFolder(dir)
	if err != nil {
		if dir, err = os.MkdirTemp("", "askbridge-"); err == nil {
			root, err = openFolder(dir)
		}
	}
	if err != nil {
		return "", err
	}
	defer root.Close()
	prune(root)

	// The sender chooses only the last part of the path.
	own := fmt.Sprintf("%s%.5x", idPrefix, sha256.Sum256([]byte(a.ID+a.SHA256)))
	path, draft := filepath.Join(own, localName(a.Name)), filepath.Join(own, rand.Text())
	if info, err := root.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() == int64(a.Size) {
		return filepath.Join(dir, Folder, path), nil
	}
	if err := root.MkdirAll(own, 0o700); err != nil {
		return "", err
	}
	f, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Remove(draft) }() // It has been renamed, unless it failed.
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(f, digest), content)
	if err == nil && (size != int64(a.Size) || a.SHA256 != "" && a.SHA256 != hex.EncodeToString(digest.Sum(nil))) {
		err = errors.New("its bytes are not those that were sent")
	}
	if err = cmp.Or(err, f.Close()); err == nil {
		err = root.Rename(draft, path)
	}
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, Folder, path), nil
}

// openFolder makes the folder in dir if need be. A project may have come with a link by that name, which is not followed.
func openFolder(dir string) (*os.Root, error) {
	if !filepath.IsAbs(dir) || dir == filepath.Dir(dir) {
		return nil, errors.New("there is no working directory")
	}
	path := filepath.Join(dir, Folder)
	_ = os.Mkdir(path, 0o700) // The next line tells whether it is there.
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return nil, cmp.Or(err, errors.New(path+" is not a folder"))
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	if found, _ := root.ReadFile(".gitignore"); string(found) != ignoreAll {
		if err := root.WriteFile(".gitignore", []byte(ignoreAll), 0o600); err != nil {
			return nil, errors.Join(err, root.Close())
		}
	}
	return root, nil
}

// prune removes the files that were saved long ago. One that cannot be removed only takes up space.
func prune(root *os.Root) {
	entries, _ := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), idPrefix) && time.Since(info.ModTime()) > keep {
			_ = root.RemoveAll(entry.Name())
		}
	}
}

// localName returns a name that any file system takes, and that no shell expands.
func localName(sent string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune("<>:\"|?*$`'&;", r) {
			return '_'
		}
		return r
	}, strings.TrimRight(bridge.FileName(sent), ". "))
	if !filepath.IsLocal(name) {
		return "_" + name // Windows keeps some names, such as NUL, for devices.
	}
	return name
}
