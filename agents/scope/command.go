package scope

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/askbridge/askbridge/bridge"
)

// wrappers run another command, which may be text that is not parsed here, or run as someone else.
// The list need not be complete, because a scope is the exact text: no grant for a command covers it inside a wrapper.
const wrappers = ". ash bash builtin busybox chroot cmd command csh dash doas env eval exec fish flock ksh nice nohup parallel " +
	"pkexec powershell pwsh runuser setsid sh source ssh stdbuf su sudo tcsh time timeout trap watch xargs zsh"

func ofCommand(fields map[string]any, dir string) bridge.Scope {
	command, _ := fields["command"].(string)
	if workdir, moved := fields["workdir"]; moved {
		dir, _ = workdir.(string)
	}
	// The real directory is kept, so that a link which is pointed elsewhere is asked about again.
	realDir, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) || filepath.Clean(dir) != dir || !only(fields, "command", "description", "timeout", "workdir") || !plain(command) {
		return bridge.Scope{}
	}
	return bridge.Scope{Command: command, Dir: realDir}
}

// plain reports whether a command runs one program, with arguments that are the same each time.
func plain(command string) bool {
	if !readable(command) {
		return false
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	s := file.Stmts[0]
	call, simple := s.Cmd.(*syntax.CallExpr)
	if !simple || s.Negated || s.Semicolon.IsValid() || len(s.Redirs)+len(s.Comments)+len(file.Last)+len(call.Assigns) > 0 {
		return false
	}
	// A name with quotes in it has no Lit.
	program := strings.TrimSuffix(strings.ToLower(path.Base(call.Args[0].Lit())), ".exe")
	return !slices.Contains(strings.Fields(wrappers), program) &&
		!slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return slices.ContainsFunc(word.Parts, expands) })
}

// expands reports whether bash or zsh might put something else in the place of a part of a word.
func expands(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit:
		return strings.ContainsAny(part.Value, `*?[]{}~$!^#\`) || strings.HasPrefix(part.Value, "=")
	case *syntax.SglQuoted:
		return part.Dollar
	case *syntax.DblQuoted:
		return part.Dollar || slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool {
			text, literal := inner.(*syntax.Lit)
			return !literal || strings.ContainsAny(text.Value, "$!")
		})
	default:
		return true
	}
}
