package configs_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnyKeyMayBeAList(t *testing.T) {
	m := newMachine(t, "NEW=new-secret", "SAME=new-secret", "ASKBRIDGE_AUDITOR_KEY=auditor-secret").config(`
api_key = ["env:NEW", "env:SAME", "old-secret"]
viewer_key = []
agent_key = ["", "agent-secret"]
[people.ann]
api_key = ["ann-secret-2", "ann-secret-1"]
[agents.ci]
project = "p"
key = ["ci-secret-2", "ci-secret-1"]`)
	cfg, _, err := m.read()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "keys", fmt.Sprint(cfg.Keys()), "map[agent_key:[agent-secret] agents.ci.key:[ci-secret-2 ci-secret-1] "+
		"api_key:[new-secret new-secret old-secret] auditor_key:[auditor-secret] people.ann.api_key:[ann-secret-2 ann-secret-1]]")
	printed, _ := cfg.Print(nil)
	for _, want := range []string{"api_key = ['***', '***', '***']", "viewer_key = ''", "agent_key = '***'", "key = ['***', '***']"} {
		if !strings.Contains(printed, want) || strings.Contains(printed, "-secret") {
			t.Errorf("want %s and no secret in:\n%s", want, printed)
		}
	}
	equal(t, "a variable's key", cfg.KeySource("auditor_key"), "ASKBRIDGE_AUDITOR_KEY")
	equal(t, "a key in the file", cfg.KeySource("agent_key"), cfg.Path+":4")
	equal(t, "a key by reference", cfg.KeySource("api_key"), "the variable NEW, which "+cfg.Path+":2 names")
}

func TestEachKeyOfAListIsChecked(t *testing.T) {
	const long = "api_key = ['sixteen--letters', "
	for text, want := range map[string]string{
		long + "'short']\nlisten = ':3737'":                                 "api_key has under 16 characters",
		long + "'the-other-key']\nagent_key = ['its-own', 'the-other-key']": "api_key must differ",
		long + `"two\nlines"]`:                                              "api_key must be one line",
		long + "'${OLD}']":                                                  "api_key has a placeholder",
		long + "'env:OLD']":                                                 "api_key names the variable OLD, which is not set",
		long + "['nested']]":                                                "api_key must be one plain value",
		"api_key = []\nauditor_key = 'k'":                                   "auditor_key turns keys on",
	} {
		cfg, _, err := newMachine(t).config(text).read()
		if err == nil {
			err = cfg.CheckServer()
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
