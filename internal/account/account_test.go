package account_test

import (
	"net"
	"runtime"
	"strconv"
	"testing"

	"github.com/askbridge/askbridge/internal/account"
)

func dial(t testing.TB, listenOn, host string) (net.Listener, net.Conn) {
	listener, err := net.Listen("tcp", net.JoinHostPort(listenOn, "0"))
	if err != nil {
		t.Skipf("this machine has no address %s: %v", listenOn, err)
	}
	t.Cleanup(func() { listener.Close() })
	client, err := net.Dial("tcp", net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return listener, client
}

func accept(t testing.TB, listener net.Listener) net.Conn {
	server, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return server
}

func expect(t testing.TB, what string, conn net.Conn, want account.Relation) {
	t.Helper()
	if got := account.Peer(conn); got != want {
		t.Errorf("%s is %d, want %d", what, got, want)
	}
}

func TestEachEndKnowsItsOwnAccountAtTheOther(t *testing.T) {
	for _, c := range [][2]string{{"127.0.0.1", "127.0.0.1"}, {"::1", "::1"}, {"::", "127.0.0.1"}} {
		t.Run(c[1]+" to "+c[0], func(t *testing.T) {
			listener, client := dial(t, c[0], c[1])
			expect(t, "a server that has yet to accept", client, account.Same)
			server := accept(t, listener)
			expect(t, "the server", client, account.Same)
			expect(t, "the client", server, account.Same)
			_ = client.(*net.TCPConn).CloseWrite()
			expect(t, "a client that has finished sending", server, account.Same)
		})
	}
}

// A server that runs as root would otherwise take anyone who sends and hangs up for itself.
func TestAClientThatHasClosedIsNobodys(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux forgets whose a closed socket was")
	}
	listener, client := dial(t, "127.0.0.1", "127.0.0.1")
	server := accept(t, listener)
	client.Close()
	expect(t, "a client that has closed", server, account.Unknown)
}

func BenchmarkPeer(b *testing.B) {
	listener, _ := dial(b, "127.0.0.1", "127.0.0.1")
	server := accept(b, listener)
	for b.Loop() {
		expect(b, "the client", server, account.Same)
	}
}
