package durability_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/internal/programtest"
)

func soapEnvelope(body string) string {
	return `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>` + body + `</s:Body></s:Envelope>`
}

func TestAnImportedProcessOutlastsAKill(t *testing.T) {
	payouts := make(chan string, 9)
	partners := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/xml")
		switch r.Header.Get("SOAPAction") {
		case `"rate"`:
			fmt.Fprint(w, soapEnvelope(`<score xmlns="urn:example:loan">740</score>`))
		case `"reserve"`:
			fmt.Fprint(w, soapEnvelope(`<reservation xmlns="urn:example:loan">R-1</reservation>`))
		case `"payOut"`:
			payouts <- string(body)
		default:
			t.Errorf("an unexpected call: %s", body)
		}
	}))
	defer partners.Close()

	segno := programtest.Build(t, "cmd/segno")
	folder := writeFolder(t, map[string]string{"bindings.yaml": fmt.Sprintf("partners: {bureau: {soap: %q}, treasury: {soap: %[1]q}}", partners.URL)})
	out, err := exec.Command(segno, "import", "../samples/loan-approval/loan-approval.bpel", "-o", filepath.Join(folder, "loan.yaml")).CombinedOutput()
	want(t, "what import says", fmt.Sprint(string(out), err), "<nil>")

	n := newNode(t, "--store", storeFile(t), folder)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	send := func(body string) (status int, answer string) {
		url, err := n.address(ctx)
		must(t, err)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/soap/loanApproval/customer", strings.NewReader(soapEnvelope(body)))
		must(t, err)
		request.Header.Set("Content-Type", "text/xml")
		response, err := client.Do(request)
		must(t, err)
		defer response.Body.Close()
		data, err := io.ReadAll(response.Body)
		must(t, err)
		return response.StatusCode, string(data)
	}

	n.start()
	application, err := os.ReadFile("../samples/loan-approval/application.xml")
	must(t, err)
	if _, offer := send(string(application)); !strings.Contains(offer, "rate>5<") {
		t.Fatalf("the offer is %s", offer)
	}
	n.kill()
	n.start()
	status, _ := send(`<acceptance xmlns="urn:example:loan" number="7"/>`)
	want(t, "the status of the acceptance", status, http.StatusAccepted)
	select {
	case payout := <-payouts:
		want(t, "the payout names the reservation from before the kill", strings.Contains(payout, ">R-1<"), true)
	case <-ctx.Done():
		t.Fatal("nothing was paid out")
	}
}
