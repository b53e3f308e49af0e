package server

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr"
)

func TestSearchingCountingAndTimingMilestones(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("expense")
		r.start("expense", `{"by": "eve", "cost": {"sum": 12.50}, "note": ""}`)
		r.start("expense", `{"by": "=1+1", "cost": {"sum": -3}}`)
		time.Sleep(88 * time.Second)
		r.post("/v1/tasks/1-1/complete", `{"ok": true}`, ann).has(200)
		r.get("/v1/instances/1?wait=1s")

		r.get("/v1/milestones?data.cost.sum=12.5&name=submitted").has(200, `"instance":"1"`).lacks(`"instance":"2"`)
		r.get("/v1/milestones?data.note=").has(200, `"instance":"1"`).lacks(`"instance":"2"`)
		r.get("/v1/milestones?from=2000-01-01T00:01:00Z").has(200, "approved").lacks("submitted")
		r.get("/v1/milestones?limit=1").has(200, `"next":"`)
		r.get("/v1/milestones?from=soon").fails(400, "badRequest")
		r.get("/v1/milestones?datum.by=eve").fails(400, "badRequest")
		r.get("/v1/milestones/counts").is(200, `{"counts":[{"process":"expense","name":"approved","count":1},{"process":"expense","name":"submitted","count":2}]}`)
		r.get("/v1/milestones/counts?data.by=eve&format=csv").is(200, "process,name,count\nexpense,submitted,1")
		r.get("/v1/milestones/durations?from=submitted&to=approved").has(200, `"count":1,"pending":1,"seconds":{"min":90,"median":90,"mean":90,"p95":90,"max":90}`)
		r.get("/v1/milestones/durations?from=approved&to=submitted").has(200, `"seconds":null`)
		r.get("/v1/milestones/durations?from=submitted&to=approved&format=csv").has(200, "\nsubmitted,approved,1,1,90,90,90,90,90\n")
		r.get("/v1/milestones?format=csv").has(200, "id,time,process,name,instance,data.by,data.cost.sum,data.note\n", ",submitted,1,eve,12.50,\n", ",submitted,2,'=1+1,-3,\n", ",approved,1,,,\n")
		r.get("/v1/milestones?format=csv&limit=1").has(200, "eve").lacks("=1+1")
	}, withPeople)
}

func TestCSVHasAllRowsAndBoundedColumns(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("expense")
		for i := range mostColumns {
			_, err := r.engine.Run(r.Context(), "expense", map[string]any{fmt.Sprint("key", i): i, "other": 1})
			if err == nil {
				r.Fatal("an expense by nobody did not fault")
			}
		}
		rows, err := csv.NewReader(r.get("/v1/milestones?format=csv").Body).ReadAll()
		if r.must(err); len(rows) != mostColumns+1 || !slices.Equal(rows[8][5:], []string{`{"key7":7,"other":1}`}) {
			r.Errorf("got %d rows, such as %q", len(rows), rows[8])
		}
	})
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-5", "@SUM(A1)", "\tx", "\rx", "\n=1", "  =1", "＝1"} {
		if got := cell(text); got != "'"+text {
			t.Errorf("%q is written %q", text, got)
		}
	}
	for _, plain := range []string{`-5`, `-0.10`, `12345678901234567890123`, `true`, `"a=b"`, `"7"`, `""`, `[-1,"=1"]`} {
		value, _ := expr.ParseJSON([]byte(plain))
		if got := cell(value); got != strings.Trim(plain, `"`) {
			t.Errorf("%s is written %q", plain, got)
		}
	}
}
