package hook

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// leftoverAge is when a file is taken for one whose hook was killed.
const leftoverAge = 7 * 24 * time.Hour

// The kinds of file that an event looks for.
const (
	// A prompt's file is empty until an event appends its outcome.
	promptFile = "prompt"
	// A note's file has what a person added to an Allow.
	noteFile = "note"
)

// State is the folder in which the hooks of a conversation leave files for each other.
// A file's name is the conversation, a prompt's key, the kind of file, and whatever makes it unique.
type State string

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// Path returns the place of a file that a Reader keeps for a conversation.
func (s State) Path(conversation, name string) string {
	return filepath.Join(string(s), digest(conversation)+"."+name)
}

// Write writes one of the folder's files, and clears away leftovers.
func (s State) Write(path string, data []byte) error {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > leftoverAge {
			_ = os.Remove(filepath.Join(string(s), entry.Name())) // Another hook may have been quicker.
		}
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func (s State) newPath(conversation, key, kind string) string {
	return s.Path(conversation, key+"."+kind+"."+rand.Text())
}

func (s State) create(conversation, key, kind string, data []byte) (path string, err error) {
	path = s.newPath(conversation, key, kind)
	return path, s.Write(path, data)
}

// show moves the file of a prompt, which may have been Hidden, to where the call that follows can end it.
func (s State) show(file *string, conversation, key string) error {
	from := *file
	*file = s.newPath(conversation, key, promptFile)
	return os.Rename(from, *file)
}

// endedFile is a file of a prompt that an event has ended.
type endedFile struct {
	path    string
	outcome bridge.DeskOutcome
}

// endedBy returns such files by their kind.
func (s State) endedBy(e Event) map[string][]endedFile {
	files := map[string][]endedFile{}
	entries, _ := os.ReadDir(string(s)) // There is no folder until the first prompt.
	conversation := digest(e.Conversation)
	for _, entry := range entries {
		parts := strings.Split(entry.Name(), ".")
		if len(parts) != 4 || parts[0] != conversation {
			continue
		}
		file, key, kind := endedFile{path: filepath.Join(string(s), entry.Name())}, parts[1], parts[2]
		if e.Ends != nil {
			file.outcome = e.Ends(key)
		}
		if file.outcome == "" && key == Idle {
			file.outcome = bridge.DeskContinued
		}
		if file.outcome != "" {
			files[kind] = append(files[kind], file)
		}
	}
	return files
}

func appendOutcome(path string, outcome bridge.DeskOutcome) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // Its hook has just finished.
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, outcome)
	return errors.Join(err, file.Close())
}

// readOutcome returns the first outcome in a prompt's file, if it has a file.
func readOutcome(path string) bridge.DeskOutcome {
	data, err := os.ReadFile(path)
	if path != "" && errors.Is(err, fs.ErrNotExist) {
		return bridge.DeskGone // With its file deleted, no event could ever end the prompt.
	}
	first, _, _ := strings.Cut(string(data), "\n")
	return bridge.DeskOutcome(first)
}
