package sqlite

import "github.com/segno/segno/store"

func (c *conn) PutVersion(v store.Version) error {
	if c.number(`SELECT 1 FROM versions WHERE hash = ?`, v.Hash) == 0 {
		c.exec(`INSERT INTO versions (hash, process, files) VALUES (?, ?, ?)`, v.Hash, v.Process, c.save(v.Files, roomInIndex))
	}
	c.exec(`INSERT INTO latest (process, hash) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET hash = ?2 WHERE hash != ?2`, v.Process, v.Hash)
	return c.err
}

func (c *conn) Version(hash string) (v store.Version, err error) {
	found := false
	for r := range c.rows(`SELECT process, files FROM versions WHERE hash = ?`, hash) {
		v, found = store.Version{Hash: hash, Process: r.text(), Files: c.load(r.value())}, true
	}
	return v, c.found(found)
}

func (c *conn) Latest(process string) (hash string, err error) {
	for r := range c.rows(`SELECT hash FROM latest WHERE process = ?`, process) {
		hash = r.text()
	}
	return hash, c.err
}

func (c *conn) Versions() ([]store.ListedVersion, error) {
	var versions []store.ListedVersion
	for r := range c.rows(`SELECT v.hash, v.process, v.hash IS latest.hash FROM versions AS v LEFT JOIN latest USING (process)
		WHERE v.hash >= x'' ORDER BY v.hash`) {
		versions = append(versions, store.ListedVersion{Hash: r.text(), Process: r.text(), Latest: r.bool()})
	}
	return versions, c.err
}
