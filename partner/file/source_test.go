package file

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestSettledFilesAreTakenOldestFirst(t *testing.T) {
	inRig(t, func(r *rig) {
		r.drop("a.json", "3", 30)
		r.drop("b.json", "1", 10)
		r.drop("c.json", "2", 20)
		defer r.start("*.json")()
		for size := range 10 {
			r.drop("growing.json", strings.Repeat("4", size+1), 0)
			if pass(900 * time.Millisecond); size == 0 {
				r.wantTaken()
			}
		}
		r.wantTaken("1", "2", "3")
		pass(time.Second)
		wantTree(r.t, r.dir, tree{"done/a.json": "3", "done/b.json": "1", "done/c.json": "2", "done/growing.json": "4444444444"})
		r.wantTaken("1", "2", "3", "4444444444")
	})
}

func TestWhatIsLeftAlone(t *testing.T) {
	inRig(t, func(r *rig) {
		want := tree{}
		for _, name := range []string{".a.json", "~$a.json", "a.json~", "a.json.tmp", "a.json.PART", "a.json/b.json", "a.xml"} {
			want[name] = "1"
			r.drop(name, "1", 0)
		}
		must(r.t, os.Symlink("a.xml", r.path("link.json")))
		defer r.start("*.json*")()
		pass(time.Minute)
		r.wantTaken()
		wantTree(r.t, r.dir, want)
	})
}

func TestEncodingsGiveTheSameMessage(t *testing.T) {
	inRig(t, func(r *rig) {
		const xml = "<a>é€</a>"
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + xml)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(xml)
		files := []string{xml, "\uFEFF" + xml + "\r\n", little, big, "<?xml version='1.0' encoding='windows-1252'?><a>\xe9\x80</a>"}
		for i, content := range files {
			r.drop(strconv.Itoa(i), content, 0)
		}
		r.runFor(2 * time.Second)
		r.wantTaken(slices.Repeat([]string{`"` + xml + `"`}, len(files))...)
	})
}

func TestTextFilesAreTakenAsText(t *testing.T) {
	inRig(t, func(r *rig) {
		const text = "<é>,1\r\n"
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for name, content := range map[string]string{"a.txt": text, "b.CSV": "\uFEFF" + text, "c.csv": wide, "d.txt": "12"} {
			r.drop(name, content, 0)
		}
		r.runFor(2 * time.Second)
		r.wantTaken(`"<é>,1\r\n"`, `"<é>,1\r\n"`, `"<é>,1\r\n"`, `"12"`)
	})
}

func TestRefusedFilesFailWithTheReason(t *testing.T) {
	inRig(t, func(r *rig) {
		for _, c := range []struct{ name, content, reason string }{
			{"broken.xml", "<a>\n<b>", "line 2"},
			{"broken.xml", "", "it is empty"},
			{"blank.txt", "\uFEFF\r\n", "it is empty"},
			{"latin.csv", "caf\xe9", "not text in UTF-8"},
			{"unmarked.txt", "a\x00b\x00", "byte order mark"},
			{"large.json", strings.Repeat("1", 201), "limit of 200"},
			{strings.Repeat("é", 125) + ".json", `"unwanted"`, "noInstance: nobody waits for it"},
		} {
			before := treeOf(r.t, r.dir)
			r.drop(c.name, c.content, 0)
			r.runFor(4 * time.Second)
			after, found := treeOf(r.t, r.dir), false
			for name, content := range after {
				_, old := before[name]
				found = found || !old && strings.HasPrefix(name, "failed/") && content == c.content && strings.Contains(after[name+".error.txt"], c.reason)
			}
			if !found || len(after) != len(before)+2 {
				r.t.Errorf("%s: the folder has %q", c.name, after)
			}
		}
		r.wantTaken()
	})
}

func TestAWriterThatPausesIsWaitedFor(t *testing.T) {
	inRig(t, func(r *rig) {
		defer r.start("*")()
		r.drop("a", "[1,", 0)
		pass(2500 * time.Millisecond)
		r.drop("a", "[1,2]", 0)
		pass(2 * time.Second)
		r.wantTaken("[1,2]")
		r.wantDone(1)
	})
}

func TestTheSameFileAgainIsANewMessage(t *testing.T) {
	inRig(t, func(r *rig) {
		defer r.start("*")()
		r.drop("a.json", "1", 0)
		pass(2 * time.Second)
		must(r.t, os.Rename(r.path("done/a.json"), r.path("a.json")))
		pass(2 * time.Second)
		r.drop("a.json", "1", 0)
		pass(2 * time.Second)
		r.wantTaken("1", "1", "1")
		r.wantDone(2)
	})
}

func TestAStoreFailureLeavesFilesInPlaceAndInOrder(t *testing.T) {
	down := func() error { return errors.New("the store is down") }
	for _, committed := range []bool{false, true} {
		inRig(t, func(r *rig) {
			if r.after = down; !committed {
				r.before = down
			}
			r.drop("a", "1", 1)
			r.drop("b", "2", 2)
			r.runFor(10 * time.Second)
			wantTree(r.t, r.dir, tree{"a": "1", "b": "2"})
			r.before, r.after = nil, nil
			r.runFor(2 * time.Second)
			r.wantTaken("1", "2")
			r.wantDone(2)
		})
	}
}

func TestAFileThatChangesWhileItIsDeliveredIsTakenAgain(t *testing.T) {
	for second, change := range map[string]func(r *rig){
		"12": func(r *rig) { r.drop("a", "12", 0) },
		"1":  func(r *rig) { r.drop("a", "1", 5) },
		"2": func(r *rig) {
			r.drop(".new", "2", 0)
			must(r.t, os.Rename(r.path(".new"), r.path("a")))
		},
	} {
		inRig(t, func(r *rig) {
			r.drop("a", "1", 0)
			r.after = func() error {
				r.after = nil
				change(r)
				return nil
			}
			r.runFor(5 * time.Second)
			r.wantTaken("1", second)
			wantTree(r.t, r.dir, tree{"done/a": second})
		})
	}
}

func TestACrashAfterAnyStep(t *testing.T) {
	const (
		issued = iota
		delivered
		claimed
		spent
		linked
		moved
	)
	for last := range moved + 1 {
		inRig(t, func(r *rig) {
			r.drop("a", "1", 0)
			root, err := os.OpenRoot(r.dir)
			must(r.t, err)
			defer root.Close()
			info, err := root.Lstat("a")
			must(r.t, err)
			reader := &reader{sink: r}
			all, err := reader.issueAll(root, []*sighting{{FileInfo: info}})
			must(r.t, err)
			file := all[0]
			delivery, err := reader.load(root, "a", file)
			must(r.t, err)
			for _, step := range []func() error{
				func() error { return r.commit(*delivery) },
				func() error { return file.claim(root, info) },
				func() error { return file.spend(root) },
				func() error { return errors.Join(root.Mkdir("done", 0o700), root.Link(file.spent(), "done/a")) },
				func() error { return root.Remove(file.spent()) },
			}[:last] {
				must(r.t, step())
			}
			// Its twin comes as soon as the place is free.
			if last < claimed {
				r.runFor(2 * time.Second)
			}
			r.drop("a", "1", 0)
			r.runFor(2 * time.Second)
			r.wantTaken("1", "1")
			r.wantDone(2)
			for _, folder := range []string{draftTickets, openTickets, spentTickets} {
				if left, _ := namesIn(root, folder); len(left) > 0 {
					r.t.Errorf("after step %d, %s still has %s", last, folder, left)
				}
			}
		})
	}
}

func TestAFileThatCannotBeMovedAsideHoldsUpNoOther(t *testing.T) {
	inRig(t, func(r *rig) {
		r.drop("done", "in the way", 0)
		r.drop("a.json", "1", 1)
		defer r.start("*.json")()
		pass(2 * time.Second)
		r.drop("a.json", "2", 2)
		pass(30 * time.Second)
		r.wantTaken("1", "2")
		must(r.t, os.Remove(r.path("done")))
		pass(30 * time.Second)
		r.wantTaken("1", "2")
		r.wantDone(2)
	})
}

func TestTheFolderIsMadeOrWaitedFor(t *testing.T) {
	inRig(t, func(r *rig) {
		r.drop("blocker", "", 0)
		blocker := r.path("blocker")
		r.dir = r.path("blocker/in")
		defer r.start("*")()
		pass(5 * time.Second)
		for _, content := range []string{"1", "2"} {
			must(r.t, os.RemoveAll(blocker))
			pass(2 * time.Second)
			must(r.t, os.WriteFile(r.path("a"), []byte(content), 0o600))
			pass(2 * time.Second)
		}
		r.wantTaken("1", "2")
	})
}

func TestNodesThatShareAFolderTakeEachFileOnce(t *testing.T) {
	inRig(t, func(r *rig) {
		for range 3 {
			defer r.start("*")()
		}
		const files, rounds = 70, 2
		for range rounds {
			pass(time.Millisecond)
			for i := range files {
				r.drop(strconv.Itoa(i), strconv.Itoa(i), i)
			}
			pass(15 * time.Second)
		}
		if len(r.taken) != files*rounds {
			r.t.Errorf("the sink took %d messages, want %d", len(r.taken), files*rounds)
		}
		r.wantDone(files * rounds)
	})
}

func BenchmarkManyFilesAtOnce(b *testing.B) {
	for _, files := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				sink := &rig{dir: b.TempDir(), keys: map[string]bool{}}
				for i := range files {
					must(b, os.WriteFile(sink.path(strconv.Itoa(i)), []byte("1"), 0o600))
				}
				r := &reader{Source: &Source{Folder: sink.dir, Pattern: "*"}, sink: sink, log: slog.New(slog.DiscardHandler)}
				b.StartTimer()
				for len(sink.taken) < files {
					must(b, r.poll(b.Context()))
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*files), "µs/file")
		})
	}
}
