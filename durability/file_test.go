package durability_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

func TestKillingTheServerTakesAndWritesEachFileOnce(t *testing.T) {
	t.Parallel()
	files, kills := scale(300, 3000), scale(8, 100)
	folder := writeFolder(t, map[string]string{
		"copy.yaml": "segno: 1\nprocess: copy\npartners: {archive: }\n" +
			"do: [{receive: take, createInstance: true, into: report}, {invoke: archive.put, with: '${report}'}]",
		"bindings.yaml": "partners: {archive: {file: out, name: '${message.id}.json'}}\n" +
			"sources: [{file: in/*.json, settle: 20ms, to: copy.take}]",
	})
	report := func(i int) (name, content string) { return fmt.Sprint(i, ".json"), fmt.Sprintf("{\"id\":%d}\n", i) }
	must(t, os.Mkdir(filepath.Join(folder, "in"), 0o700))
	for i := range files {
		name, content := report(i)
		must(t, os.WriteFile(filepath.Join(folder, "in", name), []byte(content), 0o600))
	}
	count := func(pattern string) int {
		found, err := filepath.Glob(filepath.Join(folder, pattern))
		must(t, err)
		return len(found)
	}
	n := newNode(t, "--store", storeFile(t), folder)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	await := func(reached func() bool) {
		for poll := time.Tick(time.Millisecond); !reached(); <-poll {
			if ctx.Err() != nil {
				n.kill()
				t.Fatalf("the work has stalled:\n%s", &n.log)
			}
		}
	}
	instances := func(query string) (total int) {
		for after := ""; ; {
			var page api.Instances
			must(t, n.ask(ctx, "/v1/instances?limit=1000"+query+after, "", nil, &page))
			if total, after = total+len(page.Instances), "&after="+page.Next; page.Next == "" {
				return total
			}
		}
	}

	cutShort := 0
	for kill := 1; kill <= kills; kill++ {
		n.start()
		await(func() bool { return count("in/*.json") <= files-files*kill/(kills+1) })
		n.kill()
		cutShort += count("in/.segno/*/*/*")
	}
	n.start()
	await(func() bool { return count("in/done/*") >= files && instances("&status=running") == 0 })

	want(t, "instances", instances(""), files)
	want(t, "completed instances", instances("&status=completed"), files)
	want(t, "files in done", count("in/done/*"), files)
	want(t, "files in out, with drafts", count("out/*"), files)
	want(t, "files and tickets left", count("in/*.json")+count("in/.segno/open/*/*")+count("in/.segno/spent/*"), 0)
	for i := range files {
		name, content := report(i)
		written, err := os.ReadFile(filepath.Join(folder, "out", name))
		must(t, err)
		want(t, name, string(written), content)
	}
	if cutShort == 0 {
		t.Error("no kill fell in the middle of the work")
	}
}
