package attach

import (
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The names that hold secrets by convention, as patterns in lower case. Nothing under such a folder is sent.
const (
	secretFolders = `.ssh .gnupg .aws .azure .kube .docker .git .password-store`
	secretFiles   = `.env .env.* .env-* .env_* *.env .envrc .dev.vars
		id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx
		.netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .vault-token .mcp.json kubeconfig *.kubeconfig
		credentials credentials.json .credentials.json credentials.toml secrets.json secrets.toml secrets.yml secrets.yaml
		*.tfstate *.tfvars askbridge.db
		.dockercfg .s3cfg .boto .terraformrc credentials.tfrc.json application_default_credentials.json client_secret*.json
		.claude.json .*_history`
)

// secretName reports whether a path names a file of secrets.
func secretName(file string) bool {
	names := strings.Split(strings.ToLower(filepath.ToSlash(file)), "/")
	// Editors' backups, and Windows' other spellings of a name, are the same file.
	base, _, _ := strings.Cut(names[len(names)-1], ":")
	base = strings.TrimLeft(strings.TrimRight(base, "~#. "), "#")
	switch ext := path.Ext(base); ext {
	case ".bak", ".backup", ".old", ".orig", ".save":
		base = strings.TrimSuffix(base, ext)
	case ".swp", ".swo": // Vim puts a dot before the name, unless it has one.
		base = strings.TrimSuffix(base, ext)
		if secretName(strings.TrimPrefix(base, ".")) {
			return true
		}
	}
	return slices.ContainsFunc(strings.Fields(secretFolders), func(folder string) bool { return slices.Contains(names, folder) }) ||
		slices.ContainsFunc(strings.Fields(secretFiles), func(pattern string) bool {
			matched, _ := path.Match(pattern, base)
			return matched && !strings.HasSuffix(base, ".pub")
		})
}

// keyWithin is how far into a file a private key makes it a key file, whatever its name.
const keyWithin = 16 << 10

// holdsKey reports whether a file has a private key near its start. Further in, a channel masks it.
func holdsKey(f io.ReaderAt) bool {
	head := make([]byte, keyWithin)
	n, _ := f.ReadAt(head, 0) // What cannot be read cannot be sent either.
	return regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----(\\[rn]|[\r\n])|PuTTY-User-Key-File-\d:|AGE-SECRET-KEY-1\w`).Match(head[:n])
}
