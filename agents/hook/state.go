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
	noteFile   = "note"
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

func (s State) create(conversation, key, kind string, data []byte) (path string, err error) {
	path = s.Path(conversation, key+"."+kind+"."+rand.Text())
	return path, s.Write(path, data)
}

// end tells a conversation's waiting hooks what became of their prompts. It returns
// the paths of the notes that were left for those prompts.
func (s State) end(e Event) (notes []string, err error) {
	entries, _ := os.ReadDir(string(s)) // There is no folder until the first prompt.
	conversation := digest(e.Conversation)
	for _, entry := range entries {
		parts, path := strings.Split(entry.Name(), "."), filepath.Join(string(s), entry.Name())
		if len(parts) != 4 || parts[0] != conversation {
			continue
		}
		var outcome bridge.DeskOutcome
		if e.Ends != nil {
			outcome = e.Ends(parts[1])
		}
		if outcome == "" && parts[1] == Idle {
			outcome = bridge.DeskContinued
		}
		switch {
		case outcome == "":
		case parts[2] == noteFile:
			notes = append(notes, path)
		default:
			err = errors.Join(err, appendOutcome(path, outcome))
		}
	}
	return notes, err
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

// readOutcome returns the first outcome in a prompt's file.
func readOutcome(path string) bridge.DeskOutcome {
	data, _ := os.ReadFile(path)
	first, _, _ := strings.Cut(string(data), "\n")
	return bridge.DeskOutcome(first)
}
