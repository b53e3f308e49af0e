package service

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"
)

func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	for address, loopback := range map[string]bool{"127.0.0.1:0": true, "[::1]:0": true, ":0": false, "0.0.0.0:0": false, "[::]:0": false} {
		if _, err := (Config{Listen: address, SendToken: "a"}).address(); (err == nil) != loopback {
			t.Errorf("%s without a token: %v", address, err)
		}
		if _, err := (Config{Listen: address, Token: "a"}).address(); err != nil {
			t.Errorf("%s with a token: %v", address, err)
		}
		if _, err := (Config{Listen: address, Token: "a", SendToken: "a"}).address(); err == nil {
			t.Errorf("%s takes one secret for both tokens", address)
		}
	}
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	conn, err := impatientListener{listener, time.Millisecond}.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for chunk := make([]byte, 1<<20); err == nil; {
		_, err = conn.Write(chunk)
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestThePublicURLIsOneThatPartnersCanCall(t *testing.T) {
	name, err := os.Hostname()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ given, ip, want string }{
		{"", "127.0.0.1", "http://127.0.0.1:81"},
		{"", "::1", "http://[::1]:81"},
		{"", "0.0.0.0", "http://" + name + ":81"},
		{"https://flows.example", "127.0.0.1", "https://flows.example"},
	} {
		if got := (Config{PublicURL: c.given}).publicURL(&net.TCPAddr{IP: net.ParseIP(c.ip), Port: 81}); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
