package nats

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// ackWait is how soon a message comes again after a crash. It can be short, as a message is asked for only
// once the one before is dealt with: a slow commit causes no redelivery.
const ackWait = time.Second

// position is a message's place in NATS. A source's mark is that of its last message.
type position struct {
	stream string
	// created is when the stream was made, and stored when it took the message, in Unix nanoseconds.
	created, stored int64
	sequence        uint64
}

// key tells a message from one with its sequence in a stream made anew, or in one that has lost its end in a
// power cut or a restore. The time of the stream's creation would not tell the last two.
func (p position) key() string { return fmt.Sprintf("%s %d %d", p.stream, p.sequence, p.stored) }

func (p position) mark() string { return fmt.Sprintf("%s %d", p.key(), p.created) }

func parseMark(mark string) (p position) {
	if _, err := fmt.Sscanf(mark, "%s %d %d %d", &p.stream, &p.sequence, &p.stored, &p.created); err != nil {
		return position{}
	}
	return p
}

// attach finds the stream, and sees to it that it has the consumer. last is the last message that was committed.
func (s *Source) attach(ctx context.Context, js jetstream.JetStream, last position) (*jetstream.StreamInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	stream, err := s.findStream(ctx, js)
	if err != nil {
		return nil, err
	}
	consumer, err := stream.Consumer(ctx, s.Durable)
	switch {
	case err == nil:
		err = s.adopt(ctx, stream, consumer.CachedInfo().Config)
	case errors.Is(err, jetstream.ErrConsumerNotFound):
		err = s.create(ctx, stream, last)
	}
	if err != nil {
		return nil, fmt.Errorf("the consumer %s of the stream %s: %w", s.Durable, stream.CachedInfo().Config.Name, err)
	}
	return stream.CachedInfo(), nil
}

func (s *Source) findStream(ctx context.Context, js jetstream.JetStream) (jetstream.Stream, error) {
	name := s.Stream
	if name == "" {
		var names []string
		list := js.StreamNames(ctx, jetstream.WithStreamListSubject(s.Subject))
		for name := range list.Name() {
			names = append(names, name)
		}
		switch {
		case list.Err() != nil:
			return nil, fmt.Errorf("JetStream does not list its streams: %w", list.Err())
		case len(names) == 0:
			return nil, fmt.Errorf("no stream has the subject %s; it is for you to create one", s.Subject)
		case len(names) > 1:
			return nil, fmt.Errorf("the subject %s spans the streams %s; choose one with the key stream", s.Subject, strings.Join(names, ", "))
		}
		name = names[0]
	}
	stream, err := js.Stream(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("the stream %s: %w", name, err)
	}
	return stream, nil
}

// inOrder has the server hold each message back until the one before is acknowledged, however often that has
// to be sent. Only so does a redelivery never come after a later message.
func inOrder(c jetstream.ConsumerConfig) jetstream.ConsumerConfig {
	c.MaxAckPending, c.AckWait, c.MaxDeliver, c.BackOff = 1, ackWait, -1, nil
	return c
}

func (s *Source) create(ctx context.Context, stream jetstream.Stream, last position) error {
	before := stream.CachedInfo()
	config := inOrder(jetstream.ConsumerConfig{Durable: s.Durable, FilterSubject: s.Subject, AckPolicy: jetstream.AckExplicitPolicy})
	// A consumer that was deleted goes on where it was, as the keys of old messages may be forgotten. A work
	// queue has no old messages, and allows no other start than its first.
	if before.Config.Name == last.stream && before.Created.UnixNano() == last.created &&
		before.State.LastSeq >= last.sequence && before.Config.Retention != jetstream.WorkQueuePolicy {
		config.DeliverPolicy, config.OptStartSeq = jetstream.DeliverByStartSequencePolicy, last.sequence+1
	}
	if _, err := stream.CreateConsumer(ctx, config); err != nil || config.OptStartSeq == 0 {
		return err
	}
	after, err := stream.Info(ctx)
	if err == nil && !after.Created.Equal(before.Created) {
		return errors.Join(errors.New("the stream has just been made anew"), stream.DeleteConsumer(ctx, s.Durable))
	}
	return err
}

// adopt takes a consumer that is there already, unless it was made for something else.
func (s *Source) adopt(ctx context.Context, stream jetstream.Stream, c jetstream.ConsumerConfig) error {
	const advice = "delete it, or choose another name with the key durable"
	subjects := c.FilterSubjects
	if c.FilterSubject != "" {
		subjects = []string{c.FilterSubject}
	} else if len(subjects) == 0 {
		subjects = stream.CachedInfo().Config.Subjects
	}
	switch {
	case !slices.Equal(subjects, []string{s.Subject}):
		return fmt.Errorf("it is not for the subject %s alone; %s", s.Subject, advice)
	case c.AckPolicy != jetstream.AckExplicitPolicy || c.HeadersOnly:
		return fmt.Errorf("it must have explicit acknowledgement and whole messages; %s", advice)
	case c.MaxAckPending == 1 && c.AckWait == ackWait && c.MaxDeliver == -1 && len(c.BackOff) == 0:
		return nil
	}
	_, err := stream.UpdateConsumer(ctx, inOrder(c))
	return err
}
