package daemon

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

func tokenFile(dataDir string) string { return filepath.Join(dataDir, "token") }

// Token returns the secret by which the owner of a server with no keys shows who they
// are, where the system cannot. It is empty if there is none that this account can read.
func Token(dataDir string) string {
	data, _ := os.ReadFile(tokenFile(dataDir))
	return strings.TrimSpace(string(data))
}

// EnsureToken is Token, but makes one if there is none. It lasts, so that a restart signs no browser out.
func EnsureToken(dataDir string) (string, error) {
	if token := Token(dataDir); token != "" {
		return token, nil
	}
	token := rand.Text()
	return token, writePrivate(tokenFile(dataDir), token+"\n")
}

// writePrivate replaces a file, all at once, with one that only this account can read.
func writePrivate(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
