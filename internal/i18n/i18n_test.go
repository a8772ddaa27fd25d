package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var verb = regexp.MustCompile(`%(?:\[(\d)\])?(.)`)

// arguments returns the verb with which a text formats each of its arguments, by position.
func arguments(text string) map[int]string {
	verbs, next := map[int]string{}, 1
	for _, m := range verb.FindAllStringSubmatch(strings.ReplaceAll(text, "%%", ""), -1) {
		if m[1] != "" {
			next, _ = strconv.Atoi(m[1])
		}
		verbs[next] = m[2]
		next++
	}
	return verbs
}

func TestEveryLanguageHasTheSameIDsAndArguments(t *testing.T) {
	want := catalogues[English]()
	for language, load := range catalogues {
		for id, text := range want {
			if translated, ok := load()[id]; !ok {
				t.Errorf("%s.toml lacks %s", language, id)
			} else if !maps.Equal(arguments(translated), arguments(text)) {
				t.Errorf("%s takes other arguments in %s.toml (%q) than in en.toml (%q)", id, language, translated, text)
			}
		}
		for id := range load() {
			if _, ok := want[id]; !ok {
				t.Errorf("%s.toml has %s, which en.toml lacks", language, id)
			}
		}
	}
}

// An id is the first argument of a call of Say or say, or any other literal that starts with the name of a table.
func TestCodeAndCatalogueUseTheSameIDs(t *testing.T) {
	texts := catalogues[English]()
	unused, tables := maps.Clone(texts), map[string]bool{}
	for id := range texts {
		table, _, _ := strings.Cut(id, ".")
		tables[table] = true
	}
	shape := regexp.MustCompile(`^([a-z_]+)\.[a-z_]+$`)
	inspectProduct(t, func(n ast.Node, at token.Position) {
		id, given := literal(n), -1
		if call, ok := n.(*ast.CallExpr); ok && isSay(call.Fun) && len(call.Args) > 0 {
			id, given = literal(call.Args[0]), len(call.Args)-1
		}
		if m := shape.FindStringSubmatch(id); id == "" || given < 0 && (m == nil || !tables[m[1]] || filepath.Ext(id) == ".html") {
			return
		}
		delete(unused, id)
		if text, ok := texts[id]; !ok {
			t.Errorf("%s: en.toml lacks %q", at, id)
		} else if given >= 0 && given != len(arguments(text)) {
			t.Errorf("%s: %d arguments are given for %q", at, given, text)
		}
	})
	for id := range unused {
		t.Errorf("no code uses %s", id)
	}
}

func TestLanguageWithNoCatalogueSpeaksEnglish(t *testing.T) {
	for language, want := range map[Language]string{"": "3 min", "de": "3 min", English: "3 min", Chinese: "3 分钟"} {
		if got := language.Say("format.minutes", 3); got != want {
			t.Errorf("%q says %q", language, got)
		}
	}
}

// inspectProduct visits the syntax of the packages that speak to people, without their tests and fakes.
func inspectProduct(t *testing.T, visit func(ast.Node, token.Position)) {
	t.Helper()
	files := token.NewFileSet()
	for _, root := range []string{"../../bridge/delivery", "../../channels", "../../internal/people", "../../web"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || strings.HasSuffix(filepath.Dir(path), "test") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for n := range ast.Preorder(file) {
				visit(n, files.Position(n.Pos()))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func literal(n ast.Node) (text string) {
	if l, ok := n.(*ast.BasicLit); ok && l.Kind == token.STRING {
		text, _ = strconv.Unquote(l.Value)
	}
	return text
}

func isSay(function ast.Expr) bool {
	if selector, ok := function.(*ast.SelectorExpr); ok {
		function = selector.Sel
	}
	name, ok := function.(*ast.Ident)
	return ok && strings.EqualFold(name.Name, "say")
}
