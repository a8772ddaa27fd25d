package wizard

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/account"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/edit"
	"github.com/askbridge/askbridge/internal/netaddr"
	"github.com/askbridge/askbridge/web/client"
)

// requestTimeout bounds each request to a server that may not be there.
const requestTimeout = 20 * time.Second

// Invitation is what `askbridge join` is given.
type Invitation struct {
	URL, Code string
	// CAFile names more certificates to trust.
	CAFile string
	// Insecure allows plain http beyond loopback.
	Insecure bool
}

// Read takes the address and the code from a command's arguments, in either order. A code may have blanks for its dashes.
func (in *Invitation) Read(args []string) {
	for word := range strings.FieldsSeq(strings.Join(args, " ")) {
		if in.URL == "" && strings.Contains(word, "://") {
			in.URL = word
		} else {
			in.Code += word
		}
	}
}

// ServerURL tidies a server's address, which may have been copied from a message or from the console's address bar.
// It refuses one to which a key would cross a network in the clear, unless insecure.
func ServerURL(text string, insecure bool) (string, error) {
	u, err := url.Parse(strings.Trim(strings.TrimSpace(text), "<>`'\"“”"))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil:
		return "", errors.New("the server's address must be like https://ask.example.com, perhaps with a path, and with no password")
	case u.Scheme == "http" && !netaddr.IsLoopback(u.Hostname()) && !insecure:
		return "", fmt.Errorf("plain http to %s would show the key to the network; use https or SSH forwarding, or add --insecure-http if the network is itself encrypted", u.Host)
	}
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.EscapedPath(), "/"), nil
}

// Join makes this account a client of another machine's server, connects its agents and asks a test question.
func (w *Wizard) Join(ctx context.Context, in Invitation) (err error) {
	if w.cfg, err = configs.Load(w.Sources); err != nil {
		return err
	}
	earlier := w.cfg.Joined
	joined, err := w.checkInvitation(ctx, in)
	if err != nil {
		return err
	}
	machine, err := agents.Here(w.cfg)
	if err != nil {
		return err
	}
	clients, err := w.chooseAgents(ctx, machine)
	if err != nil {
		return err
	}
	key, err := w.spendCode(ctx, in.Code, joined)
	if err != nil {
		return err
	}

	if w.cfg, err = configs.Load(w.Sources); err != nil {
		return err
	}
	w.sayJoined(ctx, key, earlier)
	unconnected := w.connect(clients)
	if w.server = (daemon.Server{URL: joined.URL}).Asker(w.cfg, "cli"); !w.NoTest {
		host, _ := os.Hostname()
		err = w.ask(ctx, cmp.Or(host, key.Name)+" has joined askbridge. Does this reach you?", "")
	}
	if err = errors.Join(unconnected, err); err != nil {
		return fmt.Errorf("this machine has joined, but: %w", err)
	}
	if w.say("Done. `askbridge leave` undoes this."); len(clients) > 0 {
		w.say("Restart your agents, then tell one: \"Ask me with ask_human before you go on.\"")
	}
	return nil
}

// checkInvitation checks the address, the code and the server before the code leaves this machine.
func (w *Wizard) checkInvitation(ctx context.Context, in Invitation) (joined configs.Joined, err error) {
	if joined.URL, err = ServerURL(in.URL, in.Insecure); err != nil {
		return joined, err
	}
	code, ok := keys.ReadCode(in.Code)
	if joined.CodeHash = keys.Hash(code); !ok {
		return joined, errors.New("a code is 12 letters and digits, such as 7KQ2-M9XD-4TWB; copy it from `askbridge invite`")
	}
	if named := w.Sources.Getenv("ASKBRIDGE_URL"); named != "" && w.cfg.URL != joined.URL {
		return joined, errors.New("ASKBRIDGE_URL names another server, and would outrank this one; unset it, here and in your shell's profile")
	}
	if in.CAFile != "" {
		if joined.CA, err = configs.ReadText(in.CAFile); err != nil {
			return joined, fmt.Errorf("--ca: %w", err)
		} else if !x509.NewCertPool().AppendCertsFromPEM([]byte(joined.CA)) {
			return joined, errors.New("--ca: that file holds no certificate; give one in PEM, which starts with -----BEGIN CERTIFICATE-----")
		}
	}
	if local, err := daemon.Find(ctx, daemon.Local(w.cfg)); err == nil && local.URL == joined.URL && w.Sources.Getenv("ASKBRIDGE_URL") == "" {
		return joined, errors.New("that is this account's own server; run this on the other machine, or forward another port")
	}

	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout, client.ErrUnreachable)
	defer cancel()
	switch health, err := daemon.JoinedClient(joined).Health(ctx); {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return joined, fmt.Errorf("%w; the code is unused, and if the certificate is from your own authority, give that with --ca FILE", err)
	case errors.Is(err, client.ErrUnreachable), errors.Is(err, context.DeadlineExceeded):
		return joined, fmt.Errorf("%w; the code is unused, so %s", err, daemon.RouteFix(joined.URL))
	case err != nil:
		return joined, fmt.Errorf("the code is unused, since %s did not answer as askbridge does: %w", joined.URL, err)
	case health.Name != "askbridge":
		return joined, fmt.Errorf("the server at %s is not askbridge; the code is unused, so check the address", joined.URL)
	}
	joined.OwnPort = isOwnPort(ctx, joined.URL)
	return joined, nil
}

// isOwnPort reports whether a plain http address is one of this account's programs.
func isOwnPort(ctx context.Context, address string) bool {
	u, _ := url.Parse(address) // ServerURL made it.
	if u.Scheme != "http" || !netaddr.IsLoopback(u.Hostname()) {
		return false
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "80")))
	if err != nil {
		return false
	}
	defer conn.Close()
	return account.Peer(conn) == account.Same
}

// spendCode gets this machine its key. The key is made here and saved as a draft before the code is
// sent. So a folder that cannot be written costs no code, and after a lost reply the same command works again.
func (w *Wizard) spendCode(ctx context.Context, code string, joined configs.Joined) (client.Key, error) {
	draft := filepath.Join(w.cfg.DataDir, "joining.json")
	interrupted, _ := configs.ReadJoined(draft) // A damaged draft is as good as none.
	joined.Key = keys.NewSecret()
	for _, earlier := range []*configs.Joined{interrupted, w.cfg.Joined} {
		if earlier != nil && earlier.CodeHash == joined.CodeHash {
			joined.Key = earlier.Key
		}
	}
	if err := saveJoined(draft, joined); err != nil {
		return client.Key{}, fmt.Errorf("cannot save a key here: %w; the code is unused, so make that folder writable, or name another with --data-dir", err)
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	host, _ := os.Hostname()
	key, err := daemon.JoinedClient(joined).Join(ctx, client.JoinRequest{Code: code, KeyHash: keys.Hash(joined.Key), Host: host})
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.HTTPStatus == http.StatusUnauthorized {
		return key, err
	}
	if joined.Name = key.Name; err == nil {
		err = saveJoined(w.cfg.JoinedPath(), joined)
	}
	if err != nil {
		return key, fmt.Errorf("the join did not finish: %w; run the same command again, which works even if the server took the code", err)
	}
	_ = os.Remove(draft) // It holds no more than the file that was just saved.
	return key, nil
}

func saveJoined(path string, joined configs.Joined) error {
	data, _ := json.MarshalIndent(joined, "", "  ") // These are plain values.
	return edit.Replace(path, string(data)+"\n")
}

func (w *Wizard) sayJoined(ctx context.Context, key client.Key, earlier *configs.Joined) {
	whose := ""
	if key.Owner != "" {
		whose = ", which belongs to " + key.Owner
	}
	w.say("Joined %s as %s%s. The key is in %s", w.cfg.URL, key.Name, whose, w.cfg.JoinedPath())
	if earlier != nil && earlier.Key != w.cfg.Joined.Key && (earlier.Name != key.Name || earlier.URL != w.cfg.URL) {
		w.say("It replaces the key %s at %s. If that still works, end it there with `askbridge keys revoke %[1]s`.", earlier.Name, earlier.URL)
	}
	if local, err := daemon.Find(ctx, daemon.Local(w.cfg)); err == nil {
		w.say("This machine's own server is still running, for the agents that began with it. Their questions are at %s\nOnce they are done, run `askbridge stop`.", local.URL)
	}
}

// Leave undoes Join. The key is revoked if its server can be reached, and forgotten either way.
func (w *Wizard) Leave(ctx context.Context) (err error) {
	if w.cfg, err = configs.Load(w.Sources); err != nil {
		return err
	}
	joined := w.cfg.Joined
	if joined == nil {
		w.say("This machine has joined no server.")
		return nil
	}
	if err := os.Remove(w.cfg.JoinedPath()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	server := daemon.JoinedClient(*joined)
	server.Key = joined.Key
	err = server.RevokeKey(ctx, joined.Name)
	w.say("Left %s. Once you restart them, agents here use a server on this machine.", joined.URL)
	if refusal, ok := errors.AsType[*client.Error](err); err != nil && (!ok || refusal.HTTPStatus != http.StatusUnauthorized) {
		w.say("The key is deleted here, but not revoked: %v\nRun `askbridge keys revoke %s` on the server.", err, joined.Name)
	}
	return nil
}
