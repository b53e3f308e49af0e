package samples_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/segno/segno/partner/nats/natstest"
)

// The dash is in windows-1252 and not in Latin-1, so one cannot pass for the other.
const site = "Malmö–Süd"

// reports returns one report, as different programs would save it.
func reports(t *testing.T) map[string]string {
	report := strings.Replace(read(t, "energy-usage/over-limit.xml"), "south-depot", site, 1)
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + strings.Replace(report, "UTF-8", "UTF-16", 1))) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	return map[string]string{
		"utf-8":        report,
		"bom":          "\uFEFF" + report,
		"utf-16":       string(wide),
		"windows-1252": strings.NewReplacer("UTF-8", "windows-1252", site, "Malm\xf6\x96S\xfcd").Replace(report),
	}
}

func TestEnergyUsageFromAFolder(t *testing.T) {
	t.Parallel()
	_, folder := serve(t, "energy-usage", "folder.bindings.yaml")
	in, saved := filepath.Join(folder, "in"), reports(t)
	await(t, "the folder to be made", func() bool { _, err := os.Stat(in); return err == nil })
	for name, report := range saved {
		// A file that stayed empty for long enough would be taken so.
		draft := filepath.Join(in, name+".tmp")
		must(t, os.WriteFile(draft, []byte(report), 0o600))
		must(t, os.Rename(draft, filepath.Join(in, name+".xml")))
	}
	awaitFiles(t, filepath.Join(in, "done"), len(saved))
	wantVerdicts(t, folder, len(saved))
}

func TestEnergyUsageFromAQueue(t *testing.T) {
	t.Parallel()
	queue, saved := natstest.Start(t), reports(t)
	queue.AddStream("ENERGY", "energy.reports")
	_, folder := serve(t, "energy-usage", "queue.bindings.yaml", "NATS_URL="+queue.URL)
	for _, report := range saved {
		queue.Publish("energy.reports", report)
	}
	wantVerdicts(t, folder, len(saved))
}

func wantVerdicts(t *testing.T, folder string, count int) {
	want := strings.Replace(outcomes["energy-usage/over-limit.xml"].output, "south-depot", site, 1)
	for _, file := range awaitFiles(t, filepath.Join(folder, "out"), count) {
		if got := strings.TrimSpace(read(t, file)); got != want {
			t.Errorf("%s has\n%s\nwant\n%s", file, got, want)
		}
	}
}

func awaitFiles(t *testing.T, folder string, count int) (files []string) {
	await(t, "the files in "+folder, func() bool {
		var err error
		files, err = filepath.Glob(filepath.Join(folder, "*.xml"))
		must(t, err)
		return len(files) == count
	})
	return files
}
