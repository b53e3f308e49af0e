// Service is a pretend payment provider and carrier for the payment sample. It listens on loopback only,
// and keeps everything in memory. SERVICE_KEY is the key that its callers need, and HOOK_SECRET signs its webhooks.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"
)

func main() {
	port := flag.Int("port", 7347, "the port to listen on; 0 takes a free one")
	hooks := flag.String("hooks", "http://127.0.0.1:7346/hooks/provider", "the URL to send webhooks to")
	flag.Parse()
	key, secret := os.Getenv("SERVICE_KEY"), os.Getenv("HOOK_SECRET")
	if key == "" || secret == "" {
		log.Fatal("set SERVICE_KEY and HOOK_SECRET, to the same values as for segno serve")
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("listening at http://%s", listener.Addr())
	server := &http.Server{Handler: newAPI(key, &ledger{hooks: webhooks{*hooks, secret}}), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}
