package queuetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Certificates holds the paths of a private CA's certificate, and of one that it
// signed for 127.0.0.1 and redis.test, which serves both servers and clients.
type Certificates struct {
	CA, Cert, Key string

	client *tls.Config
}

// NewCertificates makes a CA that lasts for the test.
func NewCertificates(t testing.TB) *Certificates {
	t.Helper()
	dir := t.TempDir()
	write := func(name, kind string, der []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	from, to := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	caKey, key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: "CA " + rand.Text()}, NotBefore: from, NotAfter: to,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	ca = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey))))
	leaf := must(x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: pkix.Name{CommonName: "redis.test"}, NotBefore: from, NotAfter: to,
		DNSNames: []string{"redis.test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}, ca, key.Public(), caKey))

	roots := x509.NewCertPool()
	roots.AddCert(ca)
	return &Certificates{
		CA: write("ca.pem", "CERTIFICATE", ca.Raw), Cert: write("cert.pem", "CERTIFICATE", leaf),
		Key:    write("key.pem", "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))),
		client: &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{{Certificate: [][]byte{leaf}, PrivateKey: key}}},
	}
}

// Options returns the options of redis_url that name the files.
func (c *Certificates) Options() string {
	return url.Values{"tls_ca_file": {c.CA}, "tls_cert_file": {c.Cert}, "tls_key_file": {c.Key}}.Encode()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
