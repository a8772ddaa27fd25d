package daemon

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	// rotateAt is the size from which the log moves to a ".1" file beside it.
	rotateAt = 4 << 20
	// checkEvery is more than a failed start writes, so that its error is still in the log when start looks for it.
	checkEvery = 64 << 10
)

// BoundLog returns a writer to stderr that keeps the background server's log under
// about 4 MiB, with the part before that in a ".1" file beside it. Any other stderr
// is returned as it is.
func BoundLog(stderr io.Writer, dataDir string) io.Writer {
	if file, ok := stderr.(*os.File); ok {
		ours, err := file.Stat()
		if named, namedErr := os.Stat(LogPath(dataDir)); err == nil && namedErr == nil && os.SameFile(ours, named) {
			return &boundedLog{file: file, path: LogPath(dataDir)}
		}
	}
	return stderr
}

type boundedLog struct {
	mu        sync.Mutex
	file      *os.File
	path      string
	unchecked int
}

func (l *boundedLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unchecked += len(line); l.unchecked >= checkEvery {
		l.unchecked = 0
		if err := l.rotate(); err != nil {
			_, _ = io.WriteString(l.file, "rotate the log: "+err.Error()+"\n") // There is nowhere else to say it.
		}
	}
	return l.file.Write(line)
}

// rotate copies a long log and empties it. A rename would take stderr along, and
// with it the trace of a crash; on Windows it would fail.
func (l *boundedLog) rotate() error {
	if info, err := l.file.Stat(); err != nil || info.Size() < rotateAt {
		return err
	}
	text, err := os.ReadFile(l.path)
	if errors.Is(err, os.ErrNotExist) {
		return l.file.Truncate(0) // Someone has deleted it, and it still takes up room.
	}
	if err == nil {
		err = os.WriteFile(l.path+".1", text, 0o600)
	}
	// A disk too full for the copy is the more reason to empty it.
	return errors.Join(err, os.Truncate(l.path, 0))
}

// LogPath returns where a background server writes its log.
func LogPath(dataDir string) string { return filepath.Join(dataDir, "server.log") }

// openLog opens the log for appending, and rotates a long one first.
func openLog(dataDir string) (log *os.File, size int64, err error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, 0, err
	}
	if log, err = os.OpenFile(LogPath(dataDir), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err != nil {
		return nil, 0, err
	}
	_ = (&boundedLog{file: log, path: log.Name()}).rotate() // A long log is no reason not to start.
	size, _ = log.Seek(0, io.SeekEnd)
	return log, size, nil
}

// startError returns the error that a server printed as it exited. On a full disk that
// is missing or cut short, and the log then refuses a line from us too.
func startError(path string, offset int64, exit error) string {
	if log, err := os.Open(path); err == nil {
		defer log.Close()
		text, _ := io.ReadAll(io.NewSectionReader(log, offset, rotateAt))
		if all := strings.Split("\n"+string(text), "\n"+ErrorPrefix); len(all) > 1 && bytes.HasSuffix(text, []byte("\n")) {
			return strings.TrimSpace(all[len(all)-1])
		}
	}
	if err := appendLine(path, exit.Error()); err != nil {
		return fmt.Sprintf("%v; free some space in data_dir, or see why with `askbridge serve`", err)
	}
	return fmt.Sprintf("%v; see %s", exit, path)
}

func appendLine(path, line string) error {
	log, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(log, line)
	return cmp.Or(err, log.Close())
}
