package console

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The console may show any sentence that is written under these paths. So a new error, in a new
// file or a new channel too, is found with nobody marking it. What the console never shows is listed instead.
var (
	shownPaths = []string{
		"agents", "bridge", "channels", "images", "internal/edit", "internal/people", "internal/setup", "web/api", "web/console", "web/guard", "web/rest",
		"configs/channel.go", "configs/duration.go", "configs/people.go", "configs/plan.go", "configs/secret.go", "configs/table.go",
		"internal/server/channels.go", "internal/server/settings.go",
	}
	unshownPaths = regexp.MustCompile(strings.Join([]string{
		// For agents, chats and the terminal.
		`agents/(hook|scope|claude|codex|gemini|opencode)/`, `agents/(job|machine)\.go`, `bridge/attachment_text\.go`, `web/rest/question\.go`,
		`channels/(card|chat|markup|transcribe)/`, `channels/\w+/kind\.go`,
		// For import, and for the server's own use.
		`bridge/(imported|files/import|yesno|roster/names)\.go`, `bridge/(internal|mask)/`,
	}, "|"))
	// unshownFuncs log a text, look for one, or word one for an agent.
	unshownFuncs = regexp.MustCompile(`(log|Logger)\.\w+$|\b(warn|panic|MustCompile|Pattern|Contains|HasPrefix|says|refusedFor|ignoring|InTurn|Header\.Set|Preface)$`)
	// shownFields are shown even from those paths, or as one word. Each is a file's path and a field's name.
	shownFields = regexp.MustCompile(`(captions?\.go Label|agents/.* (Note|Harm))$`)

	tests    = regexp.MustCompile(`_test\.go$|test/`)
	verb     = regexp.MustCompile(`%[-+#.\d\[\]]*[a-zA-Z]`)
	sentence = regexp.MustCompile(`[a-zA-Z][,;:.]? ((\{\}|\d+) )?[a-z]{2}`)
	markup   = regexp.MustCompile(`^<|^askbridge join \{|; charset=|max-age=|\\b$`)
)

func TestEveryLanguageHasEveryTextOfTheServer(t *testing.T) {
	texts := serverTexts(t)
	for _, language := range languages()[1:] {
		file := "js/locales/server." + language + ".json"
		var translations map[string]string
		if err := json.Unmarshal([]byte(readSources()[file]), &translations); err != nil {
			t.Errorf("%s: %v", file, err)
		}
		for text, at := range texts {
			switch translation, ok := translations[text]; {
			case !ok:
				t.Errorf("%s lacks %q, from %s", file, text, at)
			case translation == text:
				t.Errorf("%s has %q in English", file, text)
			case strings.Count(translation, "{}") != strings.Count(text, "{}"):
				t.Errorf("%s has another number of {} for %q", file, text)
			}
		}
		for text := range translations {
			if texts[text] == "" {
				t.Errorf("%s has %q, which the server no longer says", file, text)
			}
		}
	}
}

// serverTexts returns where each sentence is, by its text with {} for each value.
func serverTexts(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, root := range shownPaths {
		err := filepath.WalkDir("../../"+root, func(path string, _ fs.DirEntry, err error) error {
			if path = filepath.ToSlash(path); err != nil || filepath.Ext(path) != ".go" || tests.MatchString(path) {
				return err
			}
			return findTexts(path, texts)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

func findTexts(path string, texts map[string]string) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	// summed holds the operands that are already part of a longer text.
	summed, shown := map[ast.Node]bool{}, !unshownPaths.MatchString(path)
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return !unshownFuncs.MatchString(n.Name.Name)
		case *ast.CallExpr:
			return !unshownFuncs.MatchString(types.ExprString(n.Fun))
		case *ast.KeyValueExpr:
			if text := template(n.Value); text != "{}" && shownFields.MatchString(path+" "+types.ExprString(n.Key)) {
				texts[text] = files.Position(n.Pos()).String()
			}
		case *ast.BasicLit, *ast.BinaryExpr:
			if sum, ok := n.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
				summed[sum.X], summed[sum.Y] = true, true
			}
			if text := template(n.(ast.Expr)); shown && !summed[n] && sentence.MatchString(text) && !markup.MatchString(text) {
				texts[text] = files.Position(n.Pos()).String()
			}
		}
		return true
	})
	return nil
}

// template returns a string, a format or a sum of strings with {} for what is filled in.
func template(e ast.Expr) string {
	if sum, ok := e.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return template(sum.X) + template(sum.Y)
	}
	if literal, ok := e.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value)
		return verb.ReplaceAllString(text, "{}")
	}
	return "{}"
}
