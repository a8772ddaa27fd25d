package channels_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Only chat, which decides where an answer goes, handles a whole wait. What draws or sends takes a view.
func TestWireCodeTakesViewsAndNotWaits(t *testing.T) {
	shared, _ := filepath.Glob("*.go")
	packages, _ := filepath.Glob("*/*.go")
	if len(packages) == 0 {
		t.Fatal("found no source")
	}
	wait := regexp.MustCompile(`(?m)^[^/\n]*\bbridge\.Wait\b`)
	for _, file := range append(shared, packages...) {
		if dir := filepath.Dir(file); dir == "chat" || dir == "channeltest" || strings.HasSuffix(file, "_test.go") {
			continue
		}
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if line := wait.Find(source); line != nil {
			t.Errorf("%s takes a bridge.Wait, where it needs a bridge.View: %s", file, line)
		}
	}
}
