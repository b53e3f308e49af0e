package file

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

const (
	pollEvery  = 250 * time.Millisecond
	sweepEvery = time.Minute
	// After a failure the folder is tried again, or one file if the failure is its own.
	retryFolderAfter = time.Second
	retryFileAfter   = 10 * time.Second
	// patience is how many settling times a file that makes no sense is given, as its writer may only have paused.
	patience = 3
	// batchSize files share the syncs of their folders.
	batchSize = 64
)

// Source takes each file that is dropped into a folder, once, and then moves it to done or failed there.
type Source struct {
	Folder string
	// Pattern chooses files by name, as for filepath.Match.
	Pattern string
	// Settle is how long a file must stay unchanged before it is taken.
	Settle time.Duration
}

// reader is a Source at work.
type reader struct {
	*Source
	sink partner.Sink
	log  *slog.Logger
	seen map[string]*sighting
	// sweepAt is when to look next for files that were claimed and not moved aside.
	sweepAt time.Time
}

// Run polls, since no way of being told of changes works on a network's folders.
func (s *Source) Run(ctx context.Context, sink partner.Sink, log *slog.Logger) {
	r := &reader{Source: s, sink: sink, log: log}
	var failure string
	for {
		err := r.poll(ctx)
		pause := min(pollEvery, s.Settle)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			if pause = retryFolderAfter; cause(err).Error() != failure {
				failure = cause(err).Error()
				log.Error("files cannot be taken, and stay where they are until they can", "error", failure)
			}
		case failure != "":
			failure = ""
			log.Info("files can be taken again")
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// poll opens the folder anew each time, as it may have been removed or mounted meanwhile.
func (r *reader) poll(ctx context.Context) error {
	root, err := openFolder(r.Folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if !time.Now().Before(r.sweepAt) {
		if err := r.sweep(ctx, root); err != nil {
			return err
		}
	}
	due, failed := r.settled(root)
	for batch := range slices.Chunk(due, batchSize) {
		if err := r.take(ctx, root, batch); err != nil {
			r.sweepAt = time.Time{}
			return err
		}
	}
	return failed
}

// taking is a file on its way in.
type taking struct {
	ticket
	*sighting
	// refusal is why it goes to failed.
	refusal error
}

// take delivers files in order. It stops at the first that the sink wants later.
func (r *reader) take(ctx context.Context, root *os.Root, files []*sighting) error {
	issued, err := r.issueAll(root, files)
	if err != nil {
		return err
	}
	var claimed []*taking
	for _, t := range issued {
		var delivery *partner.Delivery
		if delivery, err = r.load(root, t.name, t); err != nil {
			r.postpone(t, err)
			err = nil
			continue
		}
		if hopeless := t.since.Add(patience * r.Settle); t.refusal != nil && time.Now().Before(hopeless) {
			t.due = hopeless
			continue
		}
		if err = r.deliver(ctx, delivery, t); err != nil {
			break
		}
		if err := t.claim(root, t.FileInfo); err != nil {
			r.postpone(t, err)
			continue
		}
		claimed = append(claimed, t)
		delete(r.seen, t.name)
	}
	return cmp.Or(r.finish(root, claimed), err)
}

// issueAll returns once the tickets are on disk: a message must never be stored under an id that could be forgotten.
func (r *reader) issueAll(root *os.Root, files []*sighting) ([]*taking, error) {
	if err := root.MkdirAll(openTickets, 0o777); err != nil {
		return nil, err
	}
	var issued []*taking
	for _, file := range files {
		// Another node may have taken it since it was seen, and a ticket would then be left lying.
		if _, err := root.Lstat(file.Name()); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		ticket, err := issue(root, file.Name())
		if t := (&taking{ticket: ticket, sighting: file}); err != nil {
			r.postpone(t, err)
		} else {
			issued = append(issued, t)
		}
	}
	for _, t := range issued {
		if err := unlessGone(syncFolders(root, filepath.Dir(t.open()))); err != nil {
			return nil, err
		}
	}
	return issued, syncFolders(root, openTickets, filepath.Dir(openTickets), ".")
}

// load reads a file's message, or sets its refusal. An error means that the file should be tried again.
func (r *reader) load(root *os.Root, path string, t *taking) (*partner.Delivery, error) {
	if limit := r.sink.MessageLimit(); t.Size() > int64(limit) {
		t.refusal = expr.Faultf(expr.InvalidMessage, "the file has %d bytes, which is more than the limit of %d", t.Size(), limit)
		return nil, nil
	}
	content, err := read(root, path, t.FileInfo)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	var body expr.Value
	if err == nil {
		body, err = parse(t.name, content)
	}
	if err != nil {
		t.refusal = expr.Faultf(expr.InvalidMessage, "the file cannot be read: %v", cause(err))
		return nil, nil
	}
	// The ticket is the name's. The rest tells a file from one that was written over it while the ticket was open.
	key := fmt.Sprintf("%s %d %x", t.id, t.ModTime().UnixNano(), sha256.Sum256(content))
	return &partner.Delivery{Body: body, Key: key}, nil
}

// deliver sets the refusal if there is one. An error means that the sink wants the file later.
func (r *reader) deliver(ctx context.Context, delivery *partner.Delivery, t *taking) error {
	if err := ctx.Err(); err != nil || t.refusal != nil {
		return err
	}
	_, err := r.sink.Deliver(ctx, *delivery)
	if fault, refused := errors.AsType[*expr.Fault](err); refused {
		t.refusal = fault
		return nil
	}
	return err
}

// finish moves claimed files aside. They must be gone from their places for good before their tickets are.
func (r *reader) finish(root *os.Root, claimed []*taking) error {
	if err := syncFolders(root, "."); err != nil {
		return err
	}
	for _, t := range claimed {
		if err := t.spend(root); err != nil {
			r.postpone(t, err)
		} else {
			r.moveAside(root, t)
		}
	}
	return nil
}

func (r *reader) moveAside(root *os.Root, t *taking) {
	switch to, err := t.moveAside(root, t.refusal); {
	case err != nil:
		r.postpone(t, err)
	case t.refusal != nil:
		r.log.Warn("a file was refused", "file", to, "reason", t.refusal.Error())
	default:
		r.log.Debug("a file was taken", "file", to)
	}
}

// sweep finishes what a crash or a failure cut short. It delivers each file again, which does nothing if that was done.
func (r *reader) sweep(ctx context.Context, root *os.Root) error {
	r.sweepAt = time.Now().Add(sweepEvery)
	tickets, err := unfinished(root, r.matches)
	if err != nil {
		r.log.Error("the files that were being taken cannot all be found", "error", cause(err))
	}
	for _, ticket := range tickets {
		t := &taking{ticket: ticket, sighting: &sighting{}}
		var delivery *partner.Delivery
		if t.FileInfo, err = root.Lstat(t.spent()); err == nil {
			delivery, err = r.load(root, t.spent(), t)
		}
		if err != nil {
			r.postpone(t, err)
			continue
		}
		if err := r.deliver(ctx, delivery, t); err != nil {
			r.sweepAt = time.Time{}
			return err
		}
		r.moveAside(root, t)
	}
	return nil
}

// postpone leaves one file for later, so that it holds up no other.
func (r *reader) postpone(t *taking, err error) {
	if errors.Is(err, errChanged) || errors.Is(err, fs.ErrNotExist) {
		return // the next look at the folder shows what has become of it
	}
	if t.due = time.Now().Add(retryFileAfter); t.due.Before(r.sweepAt) {
		r.sweepAt = t.due
	}
	// Another node is most likely at work on the earlier file. If it is stuck, the sweep says why.
	if !errors.Is(err, errClaimed) {
		r.log.Error("a file cannot be taken, and will be tried again", "file", t.name, "error", cause(err))
	}
}
