-- There are two more kinds of class, and both keep their size.
--   kind 5: those that owe, among the instances of the class of kind 1 that is otherwise the same. No row carries it.
--   kind 6: the milestones of a process that are called `name`

ALTER TABLE instances ADD COLUMN parent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE instances ADD COLUMN owes INTEGER NOT NULL DEFAULT 0;
CREATE INDEX instances_by_parent ON instances (parent) WHERE parent != 0;

ALTER TABLE messages ADD COLUMN outbound INTEGER NOT NULL DEFAULT 0;

CREATE TABLE tasks (
	instance   INTEGER,
	number     INTEGER,
	process    BLOB NOT NULL,
	name       BLOB NOT NULL,
	status     BLOB NOT NULL,
	assignee   BLOB NOT NULL,
	created    BLOB,
	closed     BLOB,
	candidates ANY,
	data       ANY,
	PRIMARY KEY (instance, number)
) STRICT, WITHOUT ROWID;

-- What each task is found by. A label is a letter, and then an abridged text:
--   p, n, s  its process, name and status
--   o        nothing, if it is open
--   c, a     a candidate and the assignee, if it is open
--   C, A     the same, if it is closed
CREATE TABLE labels (
	label    BLOB,
	instance INTEGER,
	number   INTEGER,
	PRIMARY KEY (label, instance, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE milestones (
	id       INTEGER PRIMARY KEY,
	class    INTEGER NOT NULL,
	instance INTEGER NOT NULL,
	time     BLOB,
	terms    ANY,
	data     ANY
) STRICT;
CREATE INDEX milestones_by_class ON milestones (class);
CREATE INDEX milestones_by_instance ON milestones (instance);

-- A long term is abridged here.
CREATE TABLE terms (
	term      BLOB,
	milestone INTEGER,
	PRIMARY KEY (term, milestone)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER candidates_deleted AFTER DELETE ON tasks WHEN typeof(old.candidates) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.candidates AND old.candidates + 65535;
END;
CREATE TRIGGER task_deleted AFTER DELETE ON tasks WHEN typeof(old.data) = 'integer' BEGIN
	DELETE FROM chunks WHERE id BETWEEN old.data AND old.data + 65535;
END;
