package sqlite

import "github.com/segno/segno/store"

func (c *conn) PutMark(name, value string) error {
	c.exec(`INSERT INTO marks (name, value) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2`, name, value)
	return c.err
}

func (c *conn) Mark(name string) (value string, err error) {
	for r := range c.rows(`SELECT value FROM marks WHERE name = ?`, name) {
		value = r.text()
	}
	return value, c.err
}

func (c *conn) Marks() ([]store.Mark, error) {
	var marks []store.Mark
	for r := range c.rows(`SELECT name, value FROM marks WHERE name >= x'' AND value != x'' ORDER BY name`) {
		marks = append(marks, store.Mark{Name: r.text(), Value: r.text()})
	}
	return marks, c.err
}
