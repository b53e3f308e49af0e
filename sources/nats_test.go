package sources_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/nats/natstest"
	"github.com/segno/segno/sources"
)

// natsSite is a folder and an environment for bindings to one server.
type natsSite struct {
	t      *testing.T
	folder string
	env    map[string]string
}

func newNATSSite(t *testing.T) *natsSite {
	t.Parallel()
	return &natsSite{t, t.TempDir(), map[string]string{"RIGHT": "p@ss, w/rd", "WRONG": "hunter2hunter2", "STAGE": "live", "EMPTY": ""}}
}

func (s *natsSite) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *natsSite) write(name string, data []byte) {
	s.must(os.WriteFile(filepath.Join(s.folder, name), data, 0o600))
}

func (s *natsSite) start(options server.Options, client nats.Option) {
	running := natstest.StartWith(s.t, options, client)
	running.AddStream("EVENTS", "op", "live.7")
	s.env["HOST"] = strings.TrimPrefix(running.URL, "nats://")
}

// call holds that to build a binding and call it has an error with this text, or none.
func (s *natsSite) call(binding, failure string) {
	s.t.Helper()
	file, err := dsl.ParseBindings(filepath.Join(s.folder, "bindings.yaml"), []byte("partners: {p: {"+binding+"}}"), source.Limits{})
	s.must(err)
	p, err := bindings.Build(file.Partners["p"], bindings.Site{Drivers: sources.Drivers, Getenv: func(name string) (string, bool) {
		value, ok := s.env[name]
		return value, ok
	}})
	if err == nil {
		defer p.(io.Closer).Close()
		_, err = p.Call(s.t.Context(), partner.Call{Partner: "p", Operation: "op", Message: 7})
	}
	if (err == nil) != (failure == "") || err != nil && (!strings.Contains(err.Error(), failure) || strings.Contains(err.Error(), "hunter2")) {
		s.t.Errorf("%s: got %v, want %q and no secret", binding, err, failure)
	}
}

func TestNATSPassword(t *testing.T) {
	s := newNATSSite(t)
	s.start(server.Options{Username: "me", Password: s.env["RIGHT"]}, nats.UserInfo("me", s.env["RIGHT"]))
	const right = `nats: "nats://me:${env.RIGHT}@${env.HOST}"`
	s.call(right, "")
	s.call(right+`, subject: "${env.STAGE}.${message}"`, "")
	s.call(right+`, subject: "${env.WRONG}"`, "no stream")
	s.call(right+`, subject: "${env.RIGHT}"`, "not a valid subject")
	s.call(`nats: "nats://me:${env.WRONG}@${env.HOST}"`, "Authorization Violation")
	s.call(`nats: "${env.WRONG}"`, "reads WRONG from the environment")
	s.call(`nats: "${env.UNSET}"`, "UNSET is not set")
}

func TestNATSToken(t *testing.T) {
	s := newNATSSite(t)
	s.start(server.Options{Authorization: s.env["RIGHT"]}, nats.Token(s.env["RIGHT"]))
	s.call(`nats: "nats://${env.HOST}", token: "${env.RIGHT}"`, "")
	s.call(`nats: "nats://${env.RIGHT}@${env.HOST}"`, "")
	s.call(`nats: "nats://${env.HOST}", token: "${env.WRONG}"`, "Authorization Violation")
	s.call(`nats: "nats://${env.HOST}", token: "${env.EMPTY}"`, "${env.EMPTY} is empty")
}

func TestNATSCredentialsFile(t *testing.T) {
	s := newNATSSite(t)
	pair := func(create func() (nkeys.KeyPair, error)) (nkeys.KeyPair, string) {
		key, err := create()
		s.must(err)
		public, err := key.PublicKey()
		s.must(err)
		return key, public
	}
	sign := func(claims jwt.Claims, by nkeys.KeyPair) string {
		token, err := claims.Encode(by)
		s.must(err)
		return token
	}
	operator, operatorID := pair(nkeys.CreateOperator)
	_, systemID := pair(nkeys.CreateAccount)
	account, accountID := pair(nkeys.CreateAccount)
	user, userID := pair(nkeys.CreateUser)
	claims, accounts := jwt.NewAccountClaims(accountID), &server.MemAccResolver{}
	claims.Limits.DiskStorage = jwt.NoLimit
	s.must(accounts.Store(accountID, sign(claims, operator)))
	s.must(accounts.Store(systemID, sign(jwt.NewAccountClaims(systemID), operator)))
	seed, err := user.Seed()
	s.must(err)
	credentials, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
	s.must(err)
	s.write("me.creds", credentials)
	s.start(server.Options{TrustedKeys: []string{operatorID}, AccountResolver: accounts, SystemAccount: systemID},
		nats.UserCredentials(filepath.Join(s.folder, "me.creds")))

	s.call(`nats: "nats://${env.HOST}", credentials: me.creds`, "")
	s.call(`nats: "nats://${env.HOST}", credentials: missing.creds`, "missing.creds")
	s.call(`nats: "nats://${env.HOST}"`, "Authorization Violation")
}

func TestNATSMutualTLS(t *testing.T) {
	s := newNATSSite(t)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	s.must(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	s.must(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	s.must(err)
	public, pool := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), x509.NewCertPool()
	pool.AppendCertsFromPEM(public)
	s.write("cert.pem", public)
	s.write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
	config := &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		RootCAs:      pool, ClientCAs: pool, ClientAuth: tls.RequireAndVerifyClientCert,
	}
	s.start(server.Options{TLSConfig: config}, nats.Secure(config))

	s.call(`nats: "tls://${env.HOST}", tls: {ca: cert.pem, cert: cert.pem, key: key.pem}`, "")
	s.call(`nats: "tls://${env.HOST}", tls: {ca: cert.pem}`, "cannot connect")
	s.call(`nats: "tls://${env.HOST}", tls: {cert: cert.pem, key: key.pem}`, "certificate")
	s.call(`nats: "tls://${env.HOST}", tls: {ca: key.pem}`, "key.pem")
}
