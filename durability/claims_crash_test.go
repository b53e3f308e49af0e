package durability_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

const annsToken = "a-token-that-only-ann-has"

func TestKillingTheServerLosesNoSendChildTaskOrMilestone(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 1))
	claims, ledger := newClaims(scale(200, 2000))
	kills := scale(25, 300)
	// Each claim ticks six times at least.
	s := &storm{ledger: ledger, pace: newPace(6*len(claims), kills)}
	partners := httptest.NewServer(s)
	defer partners.Close()
	folder := writeFolder(t, map[string]string{
		"bindings.yaml": fmt.Sprintf("partners: {bank: {http: %q}}\npeople: {ann: {token: %s, groups: [managers]}}", partners.URL, annsToken),
	})
	must(t, os.CopyFS(folder, os.DirFS("testdata/claims")))
	s.node = newNode(t, "--store", storeFile(t), folder)
	defer s.kill()
	var cancel func()
	s.ctx, cancel = context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()

	finish := s.pace.drive(len(claims), func(i int) error { return s.playClaim(claims[i]) })
	s.killOften(random, kills)
	must(t, finish())
	expected := tallyOf(claims)
	for patience := time.Now().Add(2 * time.Minute); !maps.Equal(s.tally(), expected) && time.Now().Before(patience); {
		time.Sleep(50 * time.Millisecond)
	}
	want(t, "what the store has", s.tally(), expected)
	ledger.checkClaims(t, claims)
	s.checkRepeats(kills)
}

// playClaim publishes a claim, and completes its task once that is open.
func (s *storm) playClaim(c claim) error {
	var publication api.Publication
	if _, err := s.submit(func() error { return s.ask(s.ctx, "/v1/messages/filed", c.id, c.id, &publication) }); err != nil {
		return err
	}
	if len(publication.Receipts) != 2 {
		return fmt.Errorf("the publication of %s is %+v", c.id, publication)
	}
	var open api.Tasks
	for ; len(open.Tasks) == 0; time.Sleep(10 * time.Millisecond) {
		if _, err := s.insist(func() error {
			return s.ask(s.ctx, "/v1/tasks?instance="+*publication.Receipts[1].Instance, "", nil, &open)
		}); err != nil {
			return err
		}
	}
	var status int
	inDoubt, err := s.submit(func() (err error) {
		status, err = s.complete(open.Tasks[0].ID, c.approved)
		return err
	})
	if err == nil && status != http.StatusOK && (!inDoubt || status != http.StatusConflict) {
		err = fmt.Errorf("completing the task of %s gave %d", c.id, status)
	}
	return err
}

func (s *storm) complete(task string, approved bool) (status int, _ error) {
	url, err := s.address(s.ctx)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(s.ctx, http.MethodPost, url+"/v1/tasks/"+task+"/complete", strings.NewReader(fmt.Sprint(approved)))
	if err != nil {
		return 0, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + annsToken}}
	response, err := client.Do(request)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	return response.StatusCode, response.Body.Close()
}

func (s *storm) tally() tally {
	t := tally{}
	for _, list := range []string{"instances?", "messages?", "milestones?", "tasks?status=all&"} {
		for after, more := "", true; more; {
			var page struct {
				Instances  []api.Instance
				Messages   []api.Message
				Milestones []api.Milestone
				Tasks      []api.Task
				Next       string
			}
			s.get("/v1/"+list+"limit=1000"+after, &page)
			for _, in := range page.Instances {
				if t[in.Process+" "+in.Status]++; in.Owes {
					t["owing"]++
				}
			}
			for _, m := range page.Messages {
				t[m.Operation+" "+m.Fate]++
			}
			for _, m := range page.Milestones {
				t["milestone "+m.Name]++
			}
			for _, task := range page.Tasks {
				t["task "+task.Status]++
			}
			after, more = "&after="+page.Next, page.Next != ""
		}
	}
	return t
}
