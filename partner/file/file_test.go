package file

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/phrase"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree is the content of files by their slash paths.
type tree map[string]string

func treeOf(t testing.TB, dir string) tree {
	files := tree{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	}))
	return files
}

func wantTree(t *testing.T, dir string, want tree) {
	t.Helper()
	if got := treeOf(t, dir); !maps.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

// writeTo calls a partner, and returns its answer or the name of its fault.
func writeTo(t *testing.T, p *Partner, key string, message expr.Value) string {
	answer, err := p.Call(t.Context(), partner.Call{Key: key, Message: message})
	if err != nil {
		return expr.AsFault(err, "").Name
	}
	return answer.(string)
}

func named(t *testing.T, dir, before, after string) *Partner {
	hole, err := expr.Compile("message", &expr.Context{Declared: func(string) bool { return true }})
	must(t, err)
	return &Partner{Folder: dir, Name: phrase.Phrase{{Text: before}, {Hole: hole}, {Text: after}}}
}

func TestTheValueChoosesTheFormat(t *testing.T) {
	dir := t.TempDir()
	p := &Partner{Folder: filepath.Join(dir, "a", "b")}
	for name, text := range map[string]string{"k1.json": `{"a": 10.50}`, "k2.xml": `<a>é</a>`, "k3.txt": `"one\ntwo"`} {
		message, err := expr.ParseData([]byte(text))
		must(t, err)
		if got := writeTo(t, p, name[:2], message); got != name {
			t.Errorf("got %s, want %s", got, name)
		}
	}
	wantTree(t, dir, tree{"a/b/k1.json": "{\"a\":10.50}\n", "a/b/k2.xml": "<a>é</a>\n", "a/b/k3.txt": "one\ntwo"})
}

func TestAValueStaysOneElement(t *testing.T) {
	dir := t.TempDir()
	p := named(t, filepath.Join(dir, "out"), "sub/", "")
	for _, value := range []any{"../x", "..", ".", ".hidden", "/x", "a/b", `..\x`, "a\nb", "a\x00", "", nil, []any{1}, strings.Repeat("x", 256)} {
		if got := writeTo(t, p, "k", value); got != expr.InvalidMessage {
			t.Errorf("%q: got %s", value, got)
		}
	}
	if got := writeTo(t, named(t, dir, ".", "/x"), "k", "."); got != expr.InvalidMessage {
		t.Errorf("a dot after a dot: got %s", got)
	}
	want := tree{}
	for _, value := range []string{"$(cmd)", "-rf", "a b&c=d", "a..b", "%2e%2e", strings.Repeat("x", 255)} {
		if want["out/sub/"+value] = value; writeTo(t, p, "k", value) != "sub/"+value {
			t.Errorf("%q was not written", value)
		}
	}
	wantTree(t, dir, want)
}

func TestNoLinkLeadsOutside(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(dir, "folder")))
	must(t, os.Symlink(filepath.Join(outside, "x"), filepath.Join(dir, "file")))
	for _, got := range []string{writeTo(t, named(t, dir, "", "/x"), "k", "folder"), writeTo(t, named(t, dir, "", ""), "k", "file")} {
		if got != expr.Rejected {
			t.Errorf("got %s", got)
		}
	}
	wantTree(t, outside, tree{})
	wantTree(t, dir, tree{})
}

func TestOfManyWritersOneWins(t *testing.T) {
	dir := t.TempDir()
	p := &Partner{Folder: dir, Name: phrase.Phrase{{Text: "a"}}}
	var winner atomic.Value
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			content := fmt.Sprint(i)
			if got := writeTo(t, p, content, content); got != expr.Rejected && (got != "a" || winner.Swap(content) != nil) {
				t.Errorf("%d got %s", i, got)
			}
		})
	}
	all.Wait()
	if got := writeTo(t, p, "again", winner.Load()); got != "a" {
		t.Errorf("the same content again: got %s", got)
	}
	wantTree(t, dir, tree{"a": winner.Load().(string)})
}

func TestARepeatClearsAwayTheDraftOfACrash(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, draftOf("k.txt", "k")), []byte("half of something longer"), 0o600))
	writeTo(t, &Partner{Folder: dir}, "k", "whole")
	wantTree(t, dir, tree{"k.txt": "whole"})
}

func TestAFolderThatCannotBeMadeIsUnavailable(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), "private")
	must(t, os.WriteFile(blocker, nil, 0o600))
	_, err := (&Partner{Folder: filepath.Join(blocker, "out")}).Call(t.Context(), partner.Call{Key: "k"})
	if fault := expr.AsFault(err, ""); fault.Name != expr.Unavailable || strings.Contains(fault.Message, "private") {
		t.Errorf("got %v", err)
	}
}

func TestEveryWayOfMovingSparesTheFileThatIsThere(t *testing.T) {
	for _, move := range []func(*os.Root, string, string) error{moveNew, moveByLink, moveIfFree} {
		root, err := os.OpenRoot(t.TempDir())
		must(t, err)
		must(t, errors.Join(root.WriteFile("a", []byte("1"), 0o600), root.WriteFile("b", []byte("2"), 0o600)))
		if err := move(root, "a", "b"); !errors.Is(err, fs.ErrExist) {
			t.Errorf("got %v", err)
		}
		must(t, errors.Join(move(root, "a", "c"), root.Close()))
		wantTree(t, root.Name(), tree{"b": "2", "c": "1"})
	}
}
