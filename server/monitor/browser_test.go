package monitor_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	cdp "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/segno/segno/server"
)

func TestFindingAnInstance(t *testing.T) {
	b := newSite(t, "").browse()
	for id := 1001; id <= 1030; id++ {
		b.send("place", `{"id": %d, "amount": 1}`, id)
	}
	b.send("pay", `{"id": 1002}`)
	b.open("instances")
	b.sees("tbody tr:first-child", "byOrder=1030")
	b.press("Older")
	b.has(5, "tbody tr")
	// One key chooses paid. A select takes a key that comes a second after the last for the start of another word.
	b.write("Milestone", "p")
	b.has(1, "tbody tr")
	b.sees("tbody", "byOrder=1002", "completed")

	b.open("instances")
	b.write("Key or id", "1017\r")
	b.has(1, "tbody tr")
	b.until(`location.hash === "#/instances?key=1017"`)
	b.press("17")
	b.sees("main", "The message pay with the key byOrder=1017")
	b.coloured("stock.reserve", "ran")
	b.coloured("receive pay", "waiting")
	b.until(`document.activeElement.tagName === "H1"`)

	b.open("processes/order")
	b.sees(".pin", "29")
}

func TestRepairingInstances(t *testing.T) {
	b := newSite(t, "").browse()
	retried, skipped, cancelled := b.send("place", `{"id": 1, "amount": 0}`), b.send("place", `{"id": 2, "amount": 0}`), b.send("place", `{"id": 3, "amount": 0}`)
	b.open("instances/" + retried)
	b.coloured("bank.charge", "failed")
	b.press("Retry")
	b.press("Set a variable")
	b.write("Variable", "order.amount")
	b.write("Value", "two")
	b.press("Retry")
	b.sees("dialog [role=alert]", "order.amount is not JSON")
	b.write("Value", "2.50")
	b.press("Retry")
	b.sees("h1", "waiting")
	b.coloured("bank.charge", "ran")
	b.sees(".timeline", "invoke bank.charge → 2.50")

	b.open("instances/" + skipped)
	b.press("Skip")
	b.write("Result", "19.990")
	b.press("Skip the")
	b.sees("[aria-label=Variables]", "19.990")
	b.coloured("bank.charge", "skipped")

	// A second Enter must not be a yes.
	b.open("instances/" + cancelled)
	b.press("Terminate")
	b.do(chromedp.KeyEvent("\r"))
	b.has(0, "dialog")
	b.press("Cancel")
	b.press("Cancel the")
	b.sees("h1", "cancelled")
	b.coloured("stock.reserve", "undone")
	b.coloured("stock.release", "ran")
	b.write("Find", "release")
	b.has(2, ".timeline li")

	stuck := b.send("place", `{"id": 0, "amount": 1}`)
	b.must(b.engine.Cancel(t.Context(), stuck))
	b.settle()
	b.open("instances/" + stuck)
	b.coloured("stock.release", "failed")
	b.coloured("stock.reserve", "ran")

	caller := b.start("family", "1")
	b.must(b.engine.Cancel(t.Context(), caller))
	b.open("instances/" + caller)
	b.sees(".timeline [data-tone=undone]", "call review ← cancelled")
}

func TestSigningInAndCompletingATask(t *testing.T) {
	b := newSite(t, operatorToken).browse(400)
	id := b.start("review", `{"serial": 12345678901234567890123}`)
	b.open("tasks/" + id + "-1")
	b.write("Token", senderToken+"\r")
	b.sees("[role=alert]", "not the token")
	b.write("Token", annToken+"\r")
	b.sees("main", "12345678901234567890123")
	b.has(1, "nav a")
	b.press("Claim")
	b.sees("h1", "claimed")
	b.until(`/Approved.*Amount.*Grade.*Sku.*Quantity.*Comment.*Deliver to.*Extra/.test(document.querySelector("form").textContent)`)

	b.press("Complete")
	b.has(4, "[aria-invalid]")
	b.until(`document.activeElement.value === "Yes"`)
	b.write("No", " ")
	b.write("Amount", "1e40")
	b.write("Grade", "2")
	b.write("Sku", "mug")
	b.press("Add")
	b.write("Sku", "x")
	b.write("Extra", "[0.10]")
	b.press("Complete")
	b.sees(".problem", "Must be at most 1000")
	b.until(`[...document.querySelectorAll("[aria-invalid]")].map((e) => e.value).join() === "1e40,x"`)
	b.write("Amount", "19.990")
	b.write("Sku", "tea")
	b.write("City", "Oslo")
	b.press("Complete")
	b.sees("main", "Nothing to do")
	in, err := b.engine.Wait(t.Context(), id)
	b.must(err)
	if want := `{"amount":19.990,"approved":false,"deliverTo":{"city":"Oslo"},"extra":[0.10],"grade":2.50,"parts":[{"sku":"mug"},{"sku":"tea"}]}`; in.Output.String() != want {
		t.Errorf("got %s, want %s", in.Output, want)
	}

	b.open("instances")
	b.sees("h1", "Your tasks")
	b.press("Sign out")
	b.write("Token", operatorToken+"\r")
	b.press("Instances")
	b.sees("tbody", "review")
	b.open("instances/" + id)
	b.until(`[...document.querySelectorAll(".trace")].some((e) => e.textContent.includes("completed by ann") && e.scrollWidth <= e.clientWidth)`)
	b.press("Sign out")
	b.until(`document.title.startsWith("Sign in") && sessionStorage.length + localStorage.length === 0`)
}

const script = `<script>alert(1)</script><img src=x onerror=alert(1)>`

func TestMarkupStaysTextOnEveryPage(t *testing.T) {
	b := newSite(t, "").browse(404)
	b.send("pay", `{"id": 9, "note": %q}`, script)
	b.send("place", `{"id": %q, "amount": 1}`, script)
	b.send("place", `{"id": 2, "amount": 1}`)
	b.send("pay", `{"id": 2}`)
	b.start("family", fmt.Sprintf(`{%q: %[1]q}`, script))
	for _, visit := range [][2]string{
		{"", "<img src=x"}, {"processes/order", "<img src=x"}, {"instances", "<script>"}, {"instances/1", script}, {"instances/3", "Children"},
		{"instances/4", "Called by"}, {"messages", "Resend"}, {"messages/1", script}, {"tasks", script}, {"tasks/4-1", script},
		{"milestones?process=order", "1 did, 1 have not"}, {"send", "Idempotency key"}, {"compare?left=1&right=2", script},
		{"instances/<script>%", `"<script>%"`}, {"nowhere", "Not found"},
	} {
		b.open(visit[0])
		b.sees("main", visit[1])
		b.has(0, "main script, main img")
		b.do(chromedp.EmulateViewport(360, 700))
		b.until(`document.documentElement.scrollWidth <= 360`)
	}
}

func TestSendingAndResending(t *testing.T) {
	b := newSite(t, "").browse()
	b.send("pay", `{"id": 7}`)
	b.open("send?process=order&operation=place")
	b.write("Body", `{"id":7,"amount":0.50}`)
	b.press("Send")
	b.sees("[aria-label=Answer]", "consumed")
	b.settle()
	b.open("messages")
	b.press("Resend")
	b.sees("main", "No dead messages")
	b.open("instances/1")
	b.sees("[aria-label=Output]", `"amount": 0.50`)

	b.open("send?process=family")
	b.press("Start")
	b.sees("[aria-label=Answer]", "waiting")
}

func TestUpdatesLeaveTheReaderAlone(t *testing.T) {
	b := newSite(t, "").browse(502)
	b.open("instances/" + b.send("place", `{"id": 1, "amount": 1}`))
	b.do(chromedp.EmulateViewport(1280, 400))
	b.press("receive place")
	b.has(1, "details[open] pre")
	b.write("Find", "rece")
	scrolled := b.eval(`(scrollTo(0, 120), scrollY)`)
	b.send("pay", `{"id": 1}`)
	b.sees("h1", "completed")
	b.sees(".timeline", "receive pay")
	if got := b.eval(`[document.activeElement.value, document.querySelectorAll("details[open] pre").length, scrollY]`); got != "rece,1,"+scrolled {
		t.Errorf("the focused text, the open entries and the scroll are %s, want rece,1,%s", got, scrolled)
	}

	// Coming back to a tab brings it up to date at once.
	b.down.Store(true)
	b.eval(`document.dispatchEvent(new Event("visibilitychange"))`)
	b.sees("[role=alert]", "may be out of date")
	b.sees("h1", "completed")
	b.down.Store(false)
	b.eval(`document.dispatchEvent(new Event("visibilitychange"))`)
	b.has(0, "[role=alert] *")
}

func TestWhatIsCutOrGoneSaysSo(t *testing.T) {
	b := newSite(t, "").browse(404)
	b.open("instances/" + b.start("loop", "3"))
	b.has(1, `.activity[aria-label$="started 3 times"]`)
	b.until(`!document.querySelector("main").textContent.includes("dropped")`)
	b.open("instances/" + b.start("loop", "6000"))
	b.sees(".legend", "Part of the history was dropped")
	b.sees(".pin", "+")

	b.start("review", fmt.Sprintf(`{"about": "%0140d", "amount": 1250000}`, 0))
	b.start("review", `{"a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6, "total": 7}`)
	b.open("tasks")
	b.sees("tbody", "amount 1250…", "total 7")

	b.open("instances/99")
	b.sees("main", "may have been purged")
	b.open("tasks/99-1")
	b.sees("main", "may be for somebody else")
}

func TestBehindAProxyOfAnotherOrigin(t *testing.T) {
	var behind atomic.Pointer[url.URL]
	proxy := func() string {
		web := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind.Load()) }})
		t.Cleanup(web.Close)
		return web.URL + subPath
	}
	public, other := proxy(), proxy()
	b := newSite(t, operatorToken, func(c *server.Config) { c.PublicURL = public }).browse(403)
	address, err := url.Parse(strings.TrimSuffix(b.url, subPath))
	b.must(err)
	behind.Store(address)

	b.do(chromedp.Navigate(other + "/"))
	b.until(`document.body.innerText.includes("needs --public-url")`)

	b.do(chromedp.Navigate(public + "/#/send?process=family"))
	b.write("Token", operatorToken+"\r")
	b.press("Start")
	b.sees("[aria-label=Answer]", "waiting")
}

func TestSavingAndComparingRuns(t *testing.T) {
	b := newSite(t, "").browse()
	first, second := b.send("place", `{"id": 1, "amount": 2.50}`), b.send("place", `{"id": 2, "amount": 0}`)
	folder := t.TempDir()
	_, err := chromedp.Call(b.ctx, cdp.SetDownloadBehavior, cdp.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder, EventsEnabled: new(true)})
	b.must(err)
	b.open("instances/" + first)
	b.focus("Save")
	b.do(func(ctx context.Context, target *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.WaitEvent(cdp.DownloadProgress, func(e cdp.EventDownloadProgress) bool { return e.State == "completed" }, chromedp.KeyEvent("\r"))(ctx, target)
		return chromedp.Void{}, err
	})
	file := filepath.Join(folder, "history-"+first+".json")

	b.open("compare?left=" + first)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=rightFile]"), []string{file}))
	b.press("Compare")
	b.sees("main", "The two runs are the same")
	b.write("The id", second+"\r")
	b.sees(".diff", "value.amount: 2.50", "only heresuspended")
}
