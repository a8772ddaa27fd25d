package wizard

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"time"

	"github.com/askbridge/askbridge/internal/daemon"
)

// tailscaleTimeout bounds `tailscale status`, which waits for a daemon that may be stuck.
const tailscaleTimeout = 10 * time.Second

// tunnel is a program on this machine that can lead a phone to reply_listen. The person starts it, never askbridge.
type tunnel struct {
	name, command string
	// url is the public address, or empty when only the running command can tell.
	url string
	// reach completes "Links will work".
	reach string
}

// findTunnels returns the tunnels that could serve listen.
func findTunnels(ctx context.Context, listen string) (found []tunnel) {
	target := daemon.LocalURL(listen)
	if host := tailnetName(ctx); host != "" {
		// A port of its own leaves alone whatever Tailscale serves at 443.
		_, port, _ := net.SplitHostPort(listen)
		found = append(found, tunnel{
			name: "Tailscale", command: fmt.Sprintf("tailscale serve --bg --https=%s %s", port, target),
			url: "https://" + net.JoinHostPort(host, port), reach: "anywhere, while the phone is connected to your tailnet",
		})
	}
	if _, err := exec.LookPath("cloudflared"); err == nil {
		found = append(found, tunnel{
			name: "cloudflared", command: "cloudflared tunnel --url " + target,
			reach: "anywhere, until that command stops. Each run has a new address, and Cloudflare can read the pages",
		})
	}
	return found
}

// tailnetName returns this machine's name on its tailnet, or "" unless Tailscale is installed and connected.
func tailnetName(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, tailscaleTimeout)
	defer cancel()
	var status struct {
		BackendState string
		Self         struct{ DNSName string }
	}
	out, err := exec.CommandContext(ctx, "tailscale", "status", "--json").Output()
	if err != nil || json.Unmarshal(out, &status) != nil || status.BackendState != "Running" {
		return ""
	}
	return strings.TrimSuffix(status.Self.DNSName, ".")
}
