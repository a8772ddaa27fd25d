package telegram

import "testing"

func TestNoTwoVerbsShareACode(t *testing.T) {
	seen := map[string]bool{}
	for _, code := range verbCodes() {
		if seen[code] {
			t.Errorf("%q stands for two verbs", code)
		}
		seen[code] = true
	}
}
