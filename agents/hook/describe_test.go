package hook

import "testing"

func TestWhatIsAllowedIsShownWhole(t *testing.T) {
	for input, want := range map[string]string{
		`{"command": "ls\u202e\u200b\r\u00a0\ufe0f\u3164 é\trm"}`:     "```sh\nls⟨U+202E⟩⟨U+200B⟩⟨U+000D⟩⟨U+00A0⟩⟨U+FE0F⟩⟨U+3164⟩ é\trm\n```\n",
		"{\"command\": \"a\\n```\\n# b\"}":                            "````sh\na\n```\n# b\n````\n",
		`{"command": "ls", "noSandbox": true, "why": "a\nb: c"}`:      "```sh\nls\n```\n\n```\nnoSandbox: true\nwhy: a\n    b: c\n```\n",
		`{"command": ["rm", "-r"]}`:                                   "```\ncommand: [\"rm\", \"-r\"]\n```\n",
		`{"file_path": "a", "old_string": "x\ny", "new_string": "z"}`: "```diff\n@@ a\n-x\n-y\n+z\n```\n",
		`{"file_path": "a", "content": "x\n"}`:                        "```diff\n@@ the whole of a\n+x\n```\n",
		`{"file_path": "a", "content": null}`:                         "```\ncontent: null\nfile_path: a\n```\n",
		`"just text"`:                                                 "```json\n\"just text\"\n```\n",
	} {
		if got := Describe([]byte(input), ""); got != want {
			t.Errorf("%s is shown as\n%s", input, got)
		}
	}
}
