package scope_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/agents/scope"
	"github.com/askbridge/askbridge/bridge"
)

type fields = map[string]any

func of(tool string, input fields, dir string) bridge.Scope {
	encoded, _ := json.Marshal(input)
	return scope.Of(tool, encoded, dir)
}

// project returns a folder that has src/cart.go, a link "out" to another folder, and a link "alias.go" to the file.
func project(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	for _, err := range []error{
		err, os.Mkdir(dir+"/src", 0o700), os.WriteFile(dir+"/src/cart.go", nil, 0o600),
		os.Symlink(t.TempDir(), dir+"/out"), os.Symlink("src/cart.go", dir+"/alias.go"), os.Symlink("nowhere", dir+"/dangling.go"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAPlainCommandIsItsOwnScope(t *testing.T) {
	dir := project(t)
	for _, command := range []string{"npm test", "go test ./... -run=Cart", `git commit -m "a; b && c"`, `grep -r '$(x) *' src`, "./check.sh", "echo 你好"} {
		if got := of("Bash", fields{"command": command, "description": "Any", "timeout": 5, "run_in_background": false}, dir); got != (bridge.Scope{Command: command, Dir: dir}) {
			t.Errorf("%s has scope %+v", command, got)
		}
	}
}

func TestAnyOtherCommandHasNoScope(t *testing.T) {
	dir := project(t)
	for kind, commands := range map[string][]string{
		"chain":        {"npm test && rm -rf ~", "npm test; ls", "npm test || ls", "npm test\nls", "npm test &", "npm test;", "npm test\rls", "! npm test"},
		"pipe":         {"npm test | sh", "npm test |& cat"},
		"substitution": {"npm test $(ls)", "npm test `ls`", `npm test "$(ls)"`, "npm test <(ls)", "npm test $((1))", `npm test $'\x41'`, `npm test $"a"`},
		"expansion":    {"rm $DIR", `rm "${DIR}"`, "rm *.go", "rm a?", "rm [ab]", "rm {a,b}", "rm ~/a", "rm =ls", "rm @(a)", `echo "!!"`},
		"redirection":  {"npm test > ~/.bashrc", "npm test 2>&1", "npm test < in", "cat <<< a", "> file"},
		"assignment":   {"PATH=. npm test", "A=1", "export A=1"},
		"wrapper":      {"sudo npm test", "env npm test", "/usr/bin/env npm test", "xargs rm", "bash -c 'npm test'", `"sudo" ls`, `su\do ls`, "s''h -c ls", "time npm test", "eval ls", ". ./a.sh"},
		"compound":     {"(npm test)", "{ npm test; }", "f() { ls; }", "if ls; then ls; fi", "coproc ls"},
		"unreadable":   {"", " ", "# a", "npm test # a", "npm 'test", "npm\u00a0test", "npm test\u202e", "echo " + strings.Repeat("a", bridge.MaxScope)},
	} {
		for _, command := range commands {
			if got := of("Bash", fields{"command": command}, dir); !got.IsZero() {
				t.Errorf("%s: %q has scope %+v", kind, command, got)
			}
		}
	}
}

func TestACommandsScopeHasItsRealDirectoryAndNoExtraPowers(t *testing.T) {
	dir := project(t)
	elsewhere, _ := filepath.EvalSymlinks(dir + "/out")
	for _, c := range []struct {
		tool, dir string
		more      fields
		want      string
	}{
		{"Bash", dir + "/src", fields{}, dir + "/src"},
		{"Bash", dir + "/out", fields{}, elsewhere},
		{"bash", dir, fields{"workdir": dir + "/src"}, dir + "/src"},
		{"bash", dir, fields{"workdir": dir + "/out/.."}, ""},
		{"bash", dir, fields{"workdir": "."}, ""},
		{"Bash", "", fields{}, ""},
		{"Bash", dir, fields{"dangerouslyDisableSandbox": true}, ""},
		{"Bash", dir, fields{"env": fields{"PATH": "."}}, ""},
		{"mcp__host__bash", dir, fields{}, ""},
	} {
		c.more["command"] = "ls"
		if got := of(c.tool, c.more, c.dir); got.Dir != c.want || got.IsZero() != (c.want == "") {
			t.Errorf("%+v has scope %+v", c, got)
		}
	}
}

func TestOnlyAnOrdinaryFileOfTheProjectHasAScope(t *testing.T) {
	dir := project(t)
	for file, has := range map[string]bool{
		"/src/cart.go": true, "/new/deep/file.go": true,
		"": false, "/src/../src/cart.go": false, "/../x": false, "-sibling/x": false, "/out/x": false, "/alias.go": false, "/dangling.go": false,
		"/.git/hooks/pre-commit": false, "/.claude/settings.json": false, "/src/.env": false, "/opencode.json": false, "/a\nb": false,
	} {
		var want bridge.Scope
		if has {
			want.File = dir + file
		}
		for tool, field := range map[string]string{"Write": "file_path", "edit": "filePath"} {
			if got := of(tool, fields{field: dir + file, "content": "a"}, dir); got != want {
				t.Errorf("%s %q has scope %+v", tool, file, got)
			}
		}
	}
	if got := of("Edit", fields{"file_path": "src/cart.go"}, dir); !got.IsZero() {
		t.Errorf("a relative path has scope %+v", got)
	}
}
