package markdown

import (
	"slices"
	"strings"
)

// The classes that markdown.css colours.
const classComment, classString, classNumber, classKeyword, className, classFunction = "c", "s", "m", "k", "na", "nf"

// Patterns that languages share. One that may span lines also ends at the end
// of the code, so that it is never tried twice over the same text.
const (
	slashComment = `//.*|/\*[\s\S]*?(?:\*/|\z)`
	hashComment  = `(?<!\S)#.*`
	doubleQuoted = `"(?:\\.|[^"\\\n])*"`
	quoted       = doubleQuoted + `|(?<!\w)'(?:\\.|[^'\\\n])*'`
	character    = `'(?:\\[^'\n]{1,9}|\\'|[^'\\\n])'`
	backQuoted   = "`[^`]*`?"
	tripleQuoted = `"""[\s\S]*?(?:"""|\z)|'''[\s\S]*?(?:'''|\z)`
	number       = `\d\w*(?:\.\d\w*)*`
	call         = `(?>\w+)(?=\()`
	variable     = `\$(?:\w+|\{[\w:#%/=.-]*\})`
)

// grammar returns the patterns of a language in the order that they are tried, or nil.
//
// These are ours and not those of chroma's lexers package, because importing that
// parses its catalogue whenever the binary starts, also as an agent's MCP process.
// They mark only what helps to skim a snippet: comments, strings, numbers, keywords and names.
func grammar(language string) []string {
	switch language {
	case "go", "golang":
		return program(slashComment, quoted+"|"+backQuoted, `break case chan const continue default defer else fallthrough
			for func go goto if import interface map package range return select struct switch type var`)
	case "js", "jsx", "mjs", "javascript", "ts", "tsx", "typescript":
		return program(slashComment, quoted+"|"+backQuoted, `as async await break case catch class const continue default
			delete do else enum export extends finally for from function if implements import in instanceof interface
			let new of private public readonly return static super switch this throw try type typeof var void while yield`)
	case "py", "python", "python3":
		return program(`#.*`, `[bfr]{0,2}(?:`+tripleQuoted+"|"+doubleQuoted+`|'(?:\\.|[^'\\\n])*')`, `and as assert async
			await break class continue def del elif else except finally for from global if import in is lambda match
			nonlocal not or pass raise return try while with yield`)
	case "rs", "rust":
		return program(slashComment, doubleQuoted+"|"+character, `as async await break const continue crate dyn else enum
			extern fn for if impl in let loop match mod move mut pub ref return self Self static struct super trait type
			unsafe use where while`)
	case "c", "h", "cc", "cpp", "c++", "objc":
		return program(slashComment, doubleQuoted+"|"+character, `auto bool break case catch char class const constexpr
			continue default define delete do double else endif enum extern float for goto if ifdef ifndef include inline
			int long namespace new private public return short sizeof static struct switch template this throw try
			typedef typename union unsigned using virtual void while`)
	case "java", "kt", "kotlin", "scala", "cs", "csharp", "c#", "swift", "dart":
		return program(slashComment, tripleQuoted+"|"+quoted, `abstract async await boolean break case catch class const
			continue def default do double else enum extends extension final finally for foreach fun func guard if
			implements import in int interface is let long namespace new object override package private protected
			protocol public record return static struct super switch this throw throws try using val var void when while`)
	case "rb", "ruby", "ex", "elixir":
		return program(hashComment, quoted, `alias and begin case class cond def defmodule defp do else elsif end ensure fn
			if in module not or raise require rescue return self then unless until use when while yield`)
	case "php":
		return program(slashComment+"|"+hashComment, quoted, `as case catch class const echo else elseif extends fn for
			foreach function if implements match namespace new private protected public return static throw try use while`,
			rule(className, variable))
	case "lua":
		return program(`--.*`, quoted, `and break do else elseif end for function if in local not or repeat return then until while`)
	case "sh", "bash", "zsh", "shell":
		return []string{
			`\\.`, rule(classComment, hashComment), rule(classString, quoted),
			rule(className, variable), rule(classNumber, `(?<!\S)--?[a-zA-Z][\w-]*`),
			rule(classKeyword, `(?<!\S)`+words(`case do done elif else esac export fi for function if in local return then until while`)),
		}
	case "sql", "psql", "postgresql", "mysql", "sqlite":
		return program(`--.*|/\*[\s\S]*?(?:\*/|\z)`, quoted, "", rule(classKeyword, `(?i)`+words(`add all alter and as asc
			begin between by cascade case column commit concurrently constraint create cross database default delete desc
			distinct drop else end exists foreign from grant group having if in index inner insert into is join key left
			like limit not null offset on or order outer primary references rename returning right rollback select set
			table then to truncate union unique update using values view when where with`)))
	case "dockerfile", "docker":
		return []string{
			rule(classComment, hashComment), rule(classString, quoted),
			rule(className, variable), rule(classKeyword, `^[A-Z]+\b`),
		}
	case "json", "jsonc", "jsonl", "json5":
		return settings(slashComment, doubleQuoted+`(?=[ \t]*:)`)
	case "yaml", "yml":
		return settings(hashComment, `(?<![^\s{])(?>\w[\w./-]*)(?=:(?!\S))`)
	case "toml", "ini", "env", "dotenv", "properties", "hcl", "tf", "terraform":
		return settings(hashComment, `^\[.*\]|(?<!\S)(?>\w[\w.-]*)(?=[ \t]*=)`)
	case "css", "scss", "less":
		return settings(`/\*[\s\S]*?(?:\*/|\z)`, `(?<![\w-])(?>[\w-]+)(?=: )`)
	case "html", "xml", "svg", "vue", "svelte":
		return []string{
			rule(classComment, `<!--[\s\S]*?(?:-->|\z)`), rule(classKeyword, `(?<=</?)[\w:-]+`),
			rule(className, `(?<=\s)(?>[\w:@-]+)(?==)`), rule(classString, `(?<==)(?:`+quoted+`)`),
		}
	}
	return nil
}

// program returns the rules of a programming language. Its own rules come before the common ones.
func program(comment, text, keywords string, own ...string) []string {
	if keywords != "" {
		own = append(own, rule(classKeyword, words(keywords)))
	}
	return slices.Concat(
		[]string{rule(classComment, comment), rule(classString, text)},
		own,
		[]string{constant(), rule(classFunction, call)},
	)
}

// settings returns the rules of a language of keys and values.
func settings(comment, key string) []string {
	return []string{rule(classComment, comment), rule(className, key), rule(classString, quoted), constant()}
}

func constant() string {
	return rule(classNumber, number+"|"+words("true false null nil undefined True False None"))
}

func words(list string) string { return `(?:` + strings.Join(strings.Fields(list), "|") + `)\b` }

// rule captures pattern in a group that is named for its class.
func rule(class, pattern string) string { return "(?<" + class + ">" + pattern + ")" }
