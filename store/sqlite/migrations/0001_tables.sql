-- Names and keys are BLOBs, since they may hold any bytes. A time is NULL if it is zero, and otherwise twelve bytes
-- that sort as it does. A column of type ANY holds a small value itself, or the id of the first chunk of a large one.

-- A class is what many rows have in common, so that each carries one small number and needs one index.
--   kind 1: the instances of a process, of version `name`, in a status
--   kind 2: the messages to a process, for operation `name`, whose fate is `status`
--   kind 3: the keys that instances of a process hold
--   kind 4: the keys given up by those of its instances that have not ended
-- Kinds 1 and 2 keep their size. A class is never deleted.
CREATE TABLE classes (
	id      INTEGER PRIMARY KEY,
	kind    INTEGER NOT NULL,
	process BLOB NOT NULL,
	name    BLOB NOT NULL,
	status  BLOB NOT NULL,
	size    INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX classes_by_name ON classes (kind, process, name, status);

-- The chunks of one value have consecutive ids, from a multiple of 65536.
CREATE TABLE chunks (
	id   INTEGER PRIMARY KEY,
	data BLOB NOT NULL
) STRICT;

CREATE TABLE versions (
	hash    BLOB PRIMARY KEY,
	process BLOB NOT NULL,
	files   ANY
) STRICT, WITHOUT ROWID;

CREATE TABLE latest (
	process BLOB PRIMARY KEY,
	hash    BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE marks (
	name  BLOB PRIMARY KEY,
	value BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE instances (
	id             INTEGER PRIMARY KEY,
	class          INTEGER NOT NULL,
	wake           BLOB,
	wake_order     INTEGER NOT NULL,
	started        BLOB,
	ended          BLOB,
	calling        BLOB,
	unreadable     INTEGER NOT NULL,
	whole_bytes    INTEGER NOT NULL,
	appended_bytes INTEGER NOT NULL,
	entries        INTEGER NOT NULL,
	appendices     INTEGER NOT NULL,
	state          ANY,
	trace          BLOB NOT NULL,
	reason         BLOB NOT NULL
) STRICT;
CREATE INDEX instances_by_class ON instances (class);
CREATE INDEX instances_by_wake ON instances (wake, wake_order) WHERE wake IS NOT NULL;

-- What was appended to each state since it was last written whole.
CREATE TABLE appendices (
	instance INTEGER,
	number   INTEGER,
	data     ANY,
	PRIMARY KEY (instance, number)
) STRICT, WITHOUT ROWID;

-- A record has the `count` entries that come before entry number `next`.
CREATE TABLE history (
	instance INTEGER,
	next     INTEGER,
	count    INTEGER NOT NULL,
	time     BLOB,
	data     ANY,
	PRIMARY KEY (instance, next)
) STRICT, WITHOUT ROWID;

-- `class` is that of the instance.
CREATE TABLE calls (
	partner  BLOB,
	class    INTEGER,
	instance INTEGER,
	PRIMARY KEY (partner, class, instance)
) STRICT, WITHOUT ROWID;

-- `class` is of kind 3 or 4, or that of the instance once it has ended and given the key up.
-- A long key is abridged wherever it is indexed, and is then kept in `whole`.
CREATE TABLE keys (
	instance INTEGER,
	key      BLOB,
	class    INTEGER NOT NULL,
	whole    ANY,
	PRIMARY KEY (instance, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX keys_by_key ON keys (key, class, instance);

CREATE TABLE messages (
	id         INTEGER PRIMARY KEY,
	class      INTEGER NOT NULL,
	held       INTEGER NOT NULL,
	expires    BLOB,
	request    INTEGER NOT NULL,
	arrived    BLOB,
	since      BLOB,
	instance   INTEGER NOT NULL,
	original   INTEGER NOT NULL,
	trace      BLOB NOT NULL,
	keying     BLOB NOT NULL,
	address    BLOB NOT NULL,
	outcome    ANY,
	body       ANY,
	keys       BLOB,
	identities BLOB
) STRICT;
CREATE INDEX messages_by_class ON messages (class);
CREATE INDEX messages_by_expiry ON messages (expires) WHERE held AND expires IS NOT NULL;

-- Where each held message is found. `class` is that of the message.
CREATE TABLE mailboxes (
	key     BLOB,
	class   INTEGER,
	message INTEGER,
	PRIMARY KEY (key, class, message)
) STRICT, WITHOUT ROWID;

CREATE TABLE identities (
	process  BLOB,
	identity BLOB,
	message  INTEGER,
	PRIMARY KEY (process, identity, message)
) STRICT, WITHOUT ROWID;

-- A row takes its chunks with it.
CREATE TRIGGER instance_deleted AFTER DELETE ON instances WHEN typeof(old.state) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.state AND old.state + 65535;
END;
CREATE TRIGGER appendix_deleted AFTER DELETE ON appendices WHEN typeof(old.data) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.data AND old.data + 65535;
END;
CREATE TRIGGER history_deleted AFTER DELETE ON history WHEN typeof(old.data) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.data AND old.data + 65535;
END;
CREATE TRIGGER key_deleted AFTER DELETE ON keys WHEN typeof(old.whole) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.whole AND old.whole + 65535;
END;
CREATE TRIGGER body_deleted AFTER DELETE ON messages WHEN typeof(old.body) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.body AND old.body + 65535;
END;
CREATE TRIGGER outcome_deleted AFTER DELETE ON messages WHEN typeof(old.outcome) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.outcome AND old.outcome + 65535;
END;
