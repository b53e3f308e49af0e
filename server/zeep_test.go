package server

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
)

// Debian's packages are installed for this one, whichever is first in PATH.
const python = "/usr/bin/python3"

func TestAClientThatWeDidNotWriteReadsTheWSDLAndCalls(t *testing.T) {
	const hasZeep = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('zeep'))"
	if exec.Command(python, "-c", hasZeep).Run() != nil {
		stop := t.Skip
		if os.Getenv("CI") != "" {
			stop = t.Fatal
		}
		stop("zeep is not installed (apt-get install python3-zeep)")
	}
	r := newRig(t, func(r *rig) { r.config.Token, r.config.SendToken = "operator", "sender" })
	r.serveShop()
	web := httptest.NewServer(r.server)
	defer web.Close()
	got, err := exec.CommandContext(t.Context(), python, "testdata/zeep_client.py", web.URL+counter+"?wsdl", "sender").CombinedOutput()
	const faults = "soldOut: no gold, byZero: zero\n"
	if want := "Soap11Binding, 3.5, 2\n" + faults + "Soap12Binding, 3.5, 2\n" + faults; err != nil || string(got) != want {
		t.Errorf("got %v:\n%s\nwant:\n%s", err, got, want)
	}
}
