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
	const filesPerKill = 40
	files, kills := 0, scale(8, 100)
	folder := writeFolder(t, map[string]string{
		"copy.yaml": "segno: 1\nprocess: copy\npartners: {archive: }\n" +
			"do: [{receive: take, createInstance: true, into: report}, {invoke: archive.put, with: '${report}'}]",
		"bindings.yaml": "partners: {archive: {file: out, name: '${message.id}.json'}}\n" +
			"sources: [{file: in/*.json, settle: 20ms, to: copy.take}]",
	})
	report := func(i int) (name, content string) { return fmt.Sprint(i, ".json"), fmt.Sprintf("{\"id\":%d}\n", i) }
	must(t, os.Mkdir(filepath.Join(folder, "in"), 0o700))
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

	// There are more kills if none has fallen in the middle of taking a file.
	for kill, cutShort := 0, 0; kill < kills || cutShort == 0; kill++ {
		for range filesPerKill {
			name, content := report(files)
			must(t, os.WriteFile(filepath.Join(folder, "in", name), []byte(content), 0o600))
			files++
		}
		n.start()
		await(func() bool { return count("in/*.json") <= filesPerKill/2 })
		n.kill()
		cutShort += count("in/.segno/*/*/*")
	}
	n.start()
	await(func() bool { return count("in/done/*") >= files && instances("&status=completed") >= files })
	await(func() bool { return count("in/*.json")+count("in/.segno/open/*/*")+count("in/.segno/spent/*") == 0 })

	want(t, "instances", instances(""), files)
	want(t, "files in done", count("in/done/*"), files)
	want(t, "files in out, with drafts", count("out/*"), files)
	for i := range files {
		name, content := report(i)
		written, err := os.ReadFile(filepath.Join(folder, "out", name))
		must(t, err)
		want(t, name, string(written), content)
	}
}
