package bindings_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/partner"
)

// selfSigned writes NAME.crt, as Notepad would save it, and NAME.key.
func selfSigned(t *testing.T, folder, name string) tls.Certificate {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{DNSNames: []string{name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	template.Subject.CommonName = name
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	for file, text := range map[string]string{
		name + ".crt": "\uFEFF" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})), "\n", "\r\n"),
		name + ".key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	} {
		if err := os.WriteFile(filepath.Join(folder, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: private}
}

func TestAPrivateCAAndAClientCertificate(t *testing.T) {
	folder := t.TempDir()
	certificate := selfSigned(t, folder, "server")
	selfSigned(t, folder, "client")
	listen := func() string {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "hello")
			for _, shown := range r.TLS.PeerCertificates {
				fmt.Fprint(w, " ", shown.Subject.CommonName)
			}
			fmt.Fprint(w, ".")
		}))
		server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, ClientAuth: tls.RequestClientCert}
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(server.Close)
		return server.URL
	}
	own, other := listen(), listen()
	const both = "ca: server.crt, cert: client.crt, key: client.key"
	for _, c := range []struct{ files, at, want string }{
		{both, "", "hello client."},
		{both, other + "/public", "hello."},
		{both, other + "/twin", "hello client."},
		{"ca: server.crt", "", "hello."},
		{"", "", "unavailable: no answer"},
		{"ca: client.crt", "", "unavailable: no answer"},
		{"ca: server.key", "", "tls.ca holds no certificate"},
		{"cert: client.crt, key: server.key", "", "does not match"},
		{`ca: "${env.CA}"`, "", "tls.ca: cannot read the file ${env.CA} from " + folder},
	} {
		text := fmt.Sprintf(`partners: {p: {http: %q, allow: ["%s/public", {url: "%[2]s/twin", credentials: true}], tls: {%s}}}`, own, other, c.files)
		file, err := dsl.ParseBindings(filepath.Join(folder, "bindings.yaml"), []byte(text), source.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		var answer any
		p, err := bindings.Build(file.Partners["p"], bindings.Site{Getenv: func(string) (string, bool) { return "hunter2", true }})
		if err == nil {
			answer, err = p.Call(t.Context(), partner.Call{Operation: "op", At: c.at})
		}
		if got := fmt.Sprint(answer, err); !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("{%s} at %q: got %s, want %s", c.files, c.at, got, c.want)
		}
	}
}
