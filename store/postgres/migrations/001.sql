-- Names and keys are bytea, as they may have any bytes. Where they may also be too long for an index, that has their digest.
-- A time is 12 bytes that sort as it does, or null if it is zero. A list is its items in hexadecimal, each with a comma after it.

create table store (
  -- identity tells this store from others. generation rises whenever a version is put.
  identity int8 not null default (random() * 4e18)::int8,
  generation int8 not null default 1
);
insert into store default values;

create table nodes (
  id int4 generated always as identity primary key,
  -- slot is null once the node is fenced. Its row goes when no instance has it as its owner.
  slot int4 unique,
  lease timestamptz not null,
  -- versions are its own, and lacks those that it cannot load.
  versions text not null default '', lacks text not null default ''
) with (fillfactor = 50);

-- arrivals rises with each node that joins and each transaction that is no node's, so a node can tell that it has been alone.
create table arrivals (arrivals int8 not null);
insert into arrivals values (0);

-- begin_again ends a transaction whose node took for granted what is not so. It is run again, as after a conflict.
create function begin_again() returns void language plpgsql as $$
begin
  raise 'Segno runs this transaction again, as another node or a key in use is in its way' using errcode = 'lock_not_available';
end $$;

create table versions (digest bytea primary key, hash bytea not null, process bytea not null, files bytea);
create table latest (digest bytea primary key, process bytea not null, hash bytea not null);
create table marks (digest bytea primary key, name bytea not null, value bytea not null) with (fillfactor = 50);

-- Each node adds to rows of its own, so none waits for another's.
create table counters (
  kind int4 not null, digest bytea not null, slot int4 not null,
  process bytea not null, name bytea not null, status bytea not null,
  total int8 not null, owing int8 not null,
  primary key (kind, digest, slot)
) with (fillfactor = 20);

-- A step from one call to the next changes no indexed column, and so no index.
create table instances (
  id int8 primary key, parent int8 not null, revision int8 not null,
  wake_order int8 not null, whole_bytes int8 not null, appended_bytes int8 not null, entries int8 not null,
  -- owner is a node, or below zero while the instance is among the offers.
  owner int4 not null, appendices int4 not null, unreadable bool not null, owes bool not null,
  process bytea not null, version bytea not null, status bytea not null,
  started bytea, ended bytea, wake bytea, reason bytea not null, trace bytea not null, calling text not null,
  state bytea
) with (fillfactor = 60, autovacuum_vacuum_scale_factor = 0.05);
create index on instances (status, id);
create index on instances (process, id);
create index on instances (parent, id) where parent <> 0;
create index on instances (wake, wake_order, id) where wake is not null;
create index on instances (owner) where owner > 0;

create table appendices (instance int8, number int4, data bytea, primary key (instance, number));
create table history (instance int8, first int8, count int8 not null, time bytea, data bytea, primary key (instance, first));

create table offers (partner bytea, instance int8, process bytea not null, primary key (partner, instance))
  with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
create table nudges (
  node int4, number int8 generated always as identity, instance int8 not null, abandoned int8[], unwanted int8[],
  primary key (node, number)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
create table staged (id int8 primary key, process bytea not null, operation bytea not null, data bytea not null)
  with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

-- digest is that of the key, and name that of the process and the key.
create table keys (
  instance int8, digest bytea, name bytea not null, key bytea not null,
  -- place is null if the key is no longer held, 0 if nobody else may hold it, and otherwise the instance.
  place int8,
  primary key (instance, digest)
);
create index on keys (digest, instance);
create unique index one_holder on keys (name, place) where place is not null;

create table messages (
  id int8 primary key, instance int8 not null, original int8 not null, request bool not null, outbound bool not null,
  process bytea not null, operation bytea not null, fate bytea not null, arrived bytea, since bytea, expires bytea,
  trace bytea not null, address bytea not null, keying bytea not null, keys text not null, identities text not null,
  outcome bytea, body bytea
) with (fillfactor = 85);
create index on messages (fate, id);
create index on messages (process, id);
create index on messages (expires, id) where expires is not null and fate = 'held';

create table held (name bytea, message int8, operation bytea not null, primary key (name, message))
  with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
create index on held (name, operation, message);
create table identities (name bytea, message int8, primary key (name, message));

create table tasks (
  instance int8, number int8, process bytea not null, name bytea not null, status bytea not null,
  candidates text not null, assignee bytea not null, created bytea, closed bytea, data bytea,
  primary key (instance, number)
);
create index on tasks (instance, number) where closed is null;
create index on tasks (status, instance, number);
create index on tasks (sha256(assignee), instance, number) where assignee <> '';
create index on tasks (sha256(assignee), instance, number) where assignee <> '' and closed is null;
-- inboxes has the candidates of open tasks.
create table inboxes (instance int8, number int8, candidate bytea, primary key (instance, number, candidate));
create index on inboxes (candidate, instance, number);

create table milestones (
  id int8 primary key, instance int8 not null, process bytea not null, name bytea not null, time bytea, terms text not null, data bytea
);
create index on milestones (name, id);
create index on milestones (instance, id);
create table terms (term bytea, milestone int8, primary key (term, milestone));
