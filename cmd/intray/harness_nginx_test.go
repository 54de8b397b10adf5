package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// front is a running nginx.
type front struct {
	URL   string       // with TLS and HTTP/2, as in the example
	HTTP  *http.Client // trusts its certificate
	Plain string       // the same without TLS, for other processes
}

// startNginx runs deploy/nginx.conf with only its addresses and certificate changed.
func startNginx(t *testing.T, replicas ...*served) front {
	t.Helper()
	dir := t.TempDir()
	write := func(name string, content []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}

	lender := httptest.NewUnstartedServer(nil) // of a certificate for loopback
	lender.EnableHTTP2 = true
	lender.StartTLS()
	t.Cleanup(lender.Close)
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	write("fullchain.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))

	secure, secureSocket := openPort(t)
	plain, plainSocket := openPort(t)
	example, err := os.ReadFile("../../deploy/nginx.conf")
	require.NoError(t, err)
	var config strings.Builder
	fmt.Fprintf(&config, "daemon off; pid %s/pid; events {} http { access_log off;\n", dir)
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		fmt.Fprintf(&config, "%s_temp_path %s/%[1]s;\n", kind, dir)
	}
	ours := strings.NewReplacer("listen 443", "listen "+plain+"; listen "+secure, "/etc/ssl/intray", dir)
	for line := range strings.Lines(string(example)) {
		if !strings.Contains(line, "server 127.0.0.1:7700") {
			config.WriteString(ours.Replace(line))
			continue
		}
		for _, replica := range replicas {
			config.WriteString(strings.Replace(line, "127.0.0.1:7700", strings.TrimPrefix(replica.URL, "http://"), 1))
		}
	}
	write("nginx.conf", []byte(config.String()+"}\n"))

	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx"
	}
	nginx := exec.CommandContext(t.Context(), program, "-p", dir, "-e", filepath.Join(dir, "log"), "-c", "nginx.conf")
	// It inherits its sockets, as when it upgrades itself, so no other test can take the ports.
	nginx.Env, nginx.ExtraFiles = []string{"NGINX=3;4;"}, []*os.File{secureSocket, plainSocket}
	nginx.Cancel = func() error { return nginx.Process.Signal(syscall.SIGTERM) } // which also ends its worker
	require.NoError(t, nginx.Start(), "make test installs nginx")
	t.Cleanup(func() {
		_ = nginx.Wait() // it ends with the test's context
		if log, _ := os.ReadFile(filepath.Join(dir, "log")); t.Failed() {
			t.Logf("nginx logged:\n%s", log)
		}
	})
	require.NoError(t, secureSocket.Close())
	require.NoError(t, plainSocket.Close())
	return front{URL: "https://" + secure, HTTP: lender.Client(), Plain: "http://" + plain}
}

func openPort(t *testing.T) (addr string, socket *os.File) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer listener.Close()
	socket, err = listener.File()
	require.NoError(t, err)
	return listener.Addr().String(), socket
}
