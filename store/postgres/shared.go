package postgres

import (
	"slices"
	"time"

	"github.com/segno/segno/store"
)

// nudgePage bounds the nudges that one transaction takes.
const nudgePage = 256

// sharedTx implements store.SharedTx.
type sharedTx struct {
	*tx
	generation int64
	news       store.News
	// carried and lacked are nil unless they are to be written.
	carried, lacked *string

	// solitude is zero unless the node is alone. The transaction is trusting if it has gone on from the last.
	solitude                solitude
	trusting                bool
	mayPresume, hasPresumed bool
	ended                   time.Time

	// These are the needs that other nodes had when it began.
	busyNames                   map[digest]bool
	busyInstances, busyMessages []int64
}

func (t *sharedTx) Generation() int64 { return t.generation }

func (t *sharedTx) PutVersion(v store.Version) error {
	t.generation++
	return t.tx.PutVersion(v)
}

func (t *sharedTx) Exclude() error {
	t.exclude()
	return t.send()
}

func (t *sharedTx) Unused(instanceID, messageID int64) {
	if instanceID != 0 {
		t.instances[instanceID] = &instance{}
	}
	if messageID != 0 {
		t.messages[messageID] = &message{}
	}
}

func (t *sharedTx) PutSoleKey(process string, instance int64, key string) error {
	return t.putKey(process, instance, key, new(int64))
}

func (t *sharedTx) Standing(id int64) (store.Standing, error) {
	in, err := t.existing(id)
	if err != nil {
		return store.Standing{}, err
	}
	if in.owner == store.Owner(t.node) {
		return store.Standing{Revision: in.revision, Owner: store.Self}, nil
	}
	return store.Standing{Revision: in.revision, Owner: in.owner}, nil
}

func (t *sharedTx) SetOwner(id int64, owner store.Owner) error {
	if owner == store.Self {
		owner = store.Owner(t.node)
	}
	in, err := t.existing(id)
	if err == nil && in.owner != owner {
		in.owner = owner
		t.changeInstance(in)
	}
	return err
}

func (t *sharedTx) Offered(partners []string) ([]string, error) {
	found, err := all(&t.reader, itself[int], `select i from unnest($1::bytea[]) with ordinality u (partner, i),
		lateral (select from offers where partner = u.partner limit 1) found`, digests(partners))
	var offered []string
	for _, i := range found {
		offered = append(offered, partners[i-1])
	}
	return offered, err
}

func (t *sharedTx) TakeOffers(q store.InstanceQuery) (ids []int64, err error) {
	// The owner is looked at again once the row is locked, as another node may just have taken it.
	err = t.query(t.keepInstance(&ids), selectInstances+`join (
			select instance from offers where partner = $1 and instance > $2 and ($3 = ''::bytea or process = $3) order by instance
		) offered on id = instance where owner < 0 order by instance limit $4 for update of instances skip locked`,
		digestOf(q.Calling).bytes(), q.After, []byte(q.Process), q.Limit)
	return ids, err
}

func (t *sharedTx) Nudge(owner store.Owner, n store.Nudge) {
	t.queue(`insert into nudges (node, instance, abandoned, unwanted) values ($1, $2, $3, $4)`, int32(owner), n.Instance, n.Abandoned, n.Unwanted)
	t.news.Nudged = true
}

func (t *sharedTx) NudgeSelf() {
	t.queue(`insert into nudges (node, instance) select owner, id from instances where owner > 0 and owner = $1 order by id`, t.node)
}

func (t *sharedTx) TakeNudges() (nudges []store.Nudge, more bool, err error) {
	// Nudges are left under the instance's lock, so those of one instance are committed in the order of their numbers.
	t.each(appendTo(&nudges, func(n *store.Nudge) []any { return []any{&n.Instance, &n.Abandoned, &n.Unwanted} }), `with taken as (
		delete from nudges where node = $1 and number = any(array(
			select number from nudges n where node = $1 and (
				exists (select from instances where id = n.instance for update skip locked) or (select id from instances where id = n.instance) is null
			) order by number limit $2)) returning *
		) select instance, abandoned, unwanted from taken order by number`, t.node, nudgePage)
	t.each(into(&more), `select exists (select from nudges where node = $1)`, t.node)
	err = t.send()
	return nudges, more, err
}

func (t *sharedTx) TakeWakes(due store.Due) (ids []int64, next time.Time, err error) {
	t.flush()
	t.each(t.keepInstance(&ids), selectInstances+`where wake <= $1 and id <> all($2) order by wake, wake_order, id limit $3 for update skip locked`,
		encodeTime(due.Until), append([]int64{}, due.Except...), due.Limit)
	next, err = t.nextAfter(&ids, due, `select id, wake from instances where wake is not null order by wake, wake_order, id limit $1`)
	return ids, next, err
}

func (t *sharedTx) TakeExpiries(due store.Due) (ids []int64, next time.Time, err error) {
	t.flush()
	t.each(appendTo(&ids, itself), `select id from messages where expires <= $1 and fate = 'held' and id <> all($2)
		order by expires, id limit $3 for update skip locked`, encodeTime(due.Until), append([]int64{}, due.Except...), due.Limit)
	next, err = t.nextAfter(&ids, due, `select id, expires from messages where expires is not null and fate = 'held' order by expires, id limit $1`)
	return ids, next, err
}

// nextAfter returns the time of the first in a queue that has not been taken.
func (t *sharedTx) nextAfter(taken *[]int64, due store.Due, sql string) (time.Time, error) {
	type item struct {
		id int64
		at time.Time
	}
	head, err := all(&t.reader, func(i *item) []any { return []any{&i.id, (*moment)(&i.at)} }, sql, due.Limit+1)
	for _, i := range head {
		if !slices.Contains(*taken, i.id) {
			return i.at, err
		}
	}
	return time.Time{}, err
}

func (t *sharedTx) Deployments() ([]store.Deployment, error) {
	return all(&t.reader, func(d *store.Deployment) []any {
		return []any{(*text)(&d.Process), (*text)(&d.Latest), (*list)(&d.Carried)}
	},
		`select l.process, l.hash, coalesce(c.hashes, '') from latest l left join (
			select v.process, string_agg(distinct carried || ',', '') as hashes
			from nodes, unnest(string_to_array(versions, ',')) carried
			join versions v on v.digest = substr(sha256(decode(carried, 'hex')), 1, 16)
			where id <> $1 and slot is not null group by 1
		) c using (process) order by 1`, t.node)
}

// Carry writes the node's row only with the commit, so that a long transaction does not keep the lease from being renewed.
func (t *sharedTx) Carry(versions []string) {
	t.carried, t.news.Deployed = new(encodeList(versions)), true
}

func (t *sharedTx) Lack(versions []string) { t.lacked = new(encodeList(versions)) }

func (t *sharedTx) OthersMayLoad(version string) (may bool, err error) {
	err = t.query(into(&may), `select exists (select from nodes where id <> $1 and slot is not null and strpos(',' || lacks, ',' || $2::text) = 0)`,
		t.node, encodeList([]string{version}))
	return may, err
}

func (t *sharedTx) Tell(news store.News) {
	n := &t.news
	n.Instances, n.Messages = append(n.Instances, news.Instances...), append(n.Messages, news.Messages...)
	n.Offers = append(n.Offers, without(news.Offers, n.Offers)...)
	n.Poll, n.Nudged, n.Deployed, n.Staged = n.Poll || news.Poll, n.Nudged || news.Nudged, n.Deployed || news.Deployed, n.Staged || news.Staged
}

// announce queues what goes with the commit. Transactions that notify commit one at a time, so a node that is alone does not.
func (t *sharedTx) announce() {
	t.flush()
	if t.carried != nil || t.lacked != nil {
		t.queue(`update nodes set versions = coalesce($2, versions), lacks = coalesce($3, lacks) where id = $1`, t.node, t.carried, t.lacked)
	}
	if t.trusting {
		return
	}
	if payload := encodeNews(t.node, t.news); payload != "" {
		t.queue(`select pg_notify($1, $2) where exists (select from nodes where id <> $3)`, t.store.channel(), payload, t.node)
	}
}
