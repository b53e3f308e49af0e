package sources

import (
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

func TestNodesAgreeOnAFilesKeyWhereverTheySeeItsFolder(t *testing.T) {
	p, err := segno.Parse("p.yaml", []byte("{segno: 1, process: p, do: [{receive: a, createInstance: true}]}"))
	if err != nil {
		t.Fatal(err)
	}
	names := func(folder string, shared bool) (file, schedule string) {
		read, err := dsl.ParseBindings(folder+"/b.yaml", []byte(`sources: [{file: "in/*", publish: a}, {schedule: "0 6 * * *", to: p}]`), source.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		plan, err := Build(read.Sources, []*dsl.Process{p}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if shared {
			plan.Share()
		}
		return plan.sources[0].storedName, plan.sources[1].storedName
	}
	alone, schedule := names("/srv/app", false)
	one, sharedSchedule := names("/srv/app", true)
	if other, _ := names("/mnt/app", true); one != other || alone == one || schedule != sharedSchedule {
		t.Errorf("files are kept under %q alone, and %q and %q shared; the schedule under %q and %q", alone, one, other, schedule, sharedSchedule)
	}
}
