package postgres

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/segno/segno/store"
)

// longestPayload is PostgreSQL's limit for a notification.
const longestPayload = 7999

// notice is the payload of a notification. From is the node that sent it, or 0.
type notice struct {
	From int32
	store.News
}

func (s *Store) channel() string { return fmt.Sprint("segno_", s.identity) }

// encodeNews returns "" if there is none. News that is too long becomes a Poll.
func encodeNews(from int32, news store.News) string {
	if reflect.ValueOf(news).IsZero() {
		return ""
	}
	payload, err := json.Marshal(notice{from, news})
	if err != nil || len(payload) > longestPayload {
		return encodeNews(from, store.News{Poll: true})
	}
	return string(payload)
}

// decodeNews takes what it cannot read, which a later release may have sent, for a Poll.
func decodeNews(payload string) (n notice) {
	if json.Unmarshal([]byte(payload), &n) != nil {
		return notice{News: store.News{Poll: true}}
	}
	return n
}
