//go:build linux

package durability_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

func TestKillingTheServerEndsItsProgramsAndCallsThemAgain(t *testing.T) {
	t.Parallel()
	folder := writeFolder(t, map[string]string{
		"quote.yaml":    "segno: 1\nprocess: quote\npartners: {price: }\noutput: ${key}\ndo: [{invoke: price.get, into: key}]",
		"bindings.yaml": "partners: {price: {exec: [sh, price.sh]}}",
		// The first time, a grandchild says the key on a named pipe, which it and its parent hold while they live.
		"price.sh": `
			if mkdir called; then exec 3>alive; cat >/dev/null; (echo "$SEGNO_IDEMPOTENCY_KEY" >&3; sleep 100) & wait; fi
			echo "$SEGNO_IDEMPOTENCY_KEY"`,
	})
	must(t, syscall.Mkfifo(filepath.Join(folder, "alive"), 0o600))
	n := newNode(t, "--store", storeFile(t), folder)
	n.start()
	var instance api.Instance
	must(t, n.ask(t.Context(), "/v1/processes/quote/instances", "one", 1, &instance))
	alive, err := os.Open(filepath.Join(folder, "alive"))
	must(t, err)
	defer alive.Close()
	key, err := bufio.NewReader(alive).ReadString('\n')
	must(t, err)

	n.kill()
	must(t, alive.SetReadDeadline(time.Now().Add(30*time.Second)))
	if _, err := io.ReadAll(alive); err != nil {
		t.Error("the program or its child has outlived the server:", err)
	}
	n.start()
	var ended struct{ Status, Output string }
	must(t, n.ask(t.Context(), "/v1/processes/quote/instances?wait=1m", "one", 1, &ended))
	want(t, "the instance", ended.Status+" "+ended.Output, "completed "+strings.TrimSpace(key))
}
