package daemon

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLogStaysBoundedAndKeepsItsLatestLines(t *testing.T) {
	dir := t.TempDir()
	stderr, _, err := openLog(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer stderr.Close()
	log, padding := BoundLog(stderr, dir), strings.Repeat("x", 1000)
	const lines = 14_000
	for i := range lines {
		fmt.Fprintln(log, i, padding)
	}
	fmt.Fprintln(stderr, "a crash's trace")

	var kept []string
	for _, path := range []string{LogPath(dir) + ".1", LogPath(dir)} {
		text, err := os.ReadFile(path)
		if err != nil || len(text) > 5<<20 {
			t.Fatalf("%s has %d bytes: %v", path, len(text), err)
		}
		kept = append(kept, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")...)
	}
	if last := kept[len(kept)-1]; last != "a crash's trace" || len(kept) < rotateAt/1010 {
		t.Fatalf("%d lines are kept, and the last is %.20q", len(kept), last)
	}
	for i, line := range kept[:len(kept)-1] {
		if want := fmt.Sprint(lines-len(kept)+1+i, " ", padding); line != want {
			t.Fatalf("got line %.10q, want %.10q", line, want)
		}
	}
}

func TestAnotherStderrIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	own, err := os.Create(filepath.Join(dir, "mine.log"))
	if err == nil {
		defer own.Close()
		err = os.WriteFile(LogPath(dir), nil, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if BoundLog(own, dir) != io.Writer(own) {
		t.Fatal("a file of the user's choice would be emptied")
	}
}
