package segno_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno"
)

func TestMilestonesAreFoundByTheirData(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, parse(t, "do: [{milestone: placed, with: '${input}'}, wait: 1s, milestone: paid]"))
		for _, data := range []string{
			`{"id": 7.50, "customer": {"tier": "gold"}, "lines": [{"sku": "A"}, {"sku": "B"}]}`,
			`{"id": "7.5", "customer.tier": "gold", "rush": true}`,
			`{"id": "7.50", "customer": {"tier": null}}`,
			`<order id="9"><customer><tier>gold</tier></customer></order>`,
		} {
			value, err := segno.ParseValue([]byte(data))
			r.must(err)
			r.must(errorOf(r.Run(t.Context(), "p", value)))
		}
		r.must(r.Purge(t.Context(), time.Now().Add(time.Hour)))
		r.wantStatuses()
		r.restart()
		for search, want := range map[string]string{
			"id=7.5": "12", "id=7.50": "13", "id=9": "4", "customer.tier=gold": "124", "customer.tier=null": "3", "tier=gold": "",
			"lines.sku=B": "1", "rush=true customer.tier=gold": "2", "rush=true id=9": "",
		} {
			filter := segno.MilestoneFilter{Name: "placed", Data: map[string]string{}, Limit: 1}
			for pair := range strings.FieldsSeq(search) {
				path, value, _ := strings.Cut(pair, "=")
				filter.Data[path] = value
			}
			var got string
			for more := true; more; {
				page, err := r.Milestones(t.Context(), filter)
				r.must(err)
				if more = len(page) > 0; more {
					got, filter.After = got+page[0].Instance, page[0].ID
				}
			}
			wantSame(t, "the instances with "+search, got, want)
		}
		for want, filter := range map[string]segno.MilestoneFilter{
			"[{p paid 4} {p placed 4}]": {}, "[{p paid 4}]": {Name: "paid"}, "[{p placed 2}]": {Data: map[string]string{"id": "7.5"}},
			"[{p paid 2} {p placed 1}]": {From: time.Now().Add(-time.Second)},
		} {
			counts, err := r.MilestoneCounts(t.Context(), filter)
			r.must(err)
			wantSame(t, "the counts", fmt.Sprint(counts), want)
		}
	})
}

func TestTheTimeBetweenMilestones(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, parse(t, "do: [{milestone: placed, with: {even: '${input % 2 == 0}'}}, {wait: '${input}s'}, milestone: paid]"))
		for seconds := 1; seconds <= 40; seconds++ {
			r.start(seconds)
		}
		r.start(3601)
		time.Sleep(time.Minute)
		all, err := r.MilestoneDurations(t.Context(), "placed", "paid", segno.MilestoneFilter{})
		r.must(err)
		wantSame(t, "all", fmt.Sprint(all), "{40 1 1s 20.5s 20.5s 38s 40s false}")
		even, err := r.MilestoneDurations(t.Context(), "placed", "paid", segno.MilestoneFilter{Data: map[string]string{"even": "true"}})
		r.must(err)
		wantSame(t, "the even ones", fmt.Sprint(even), "{20 0 2s 21s 21s 38s 40s false}")
		backwards, err := r.MilestoneDurations(t.Context(), "paid", "placed", segno.MilestoneFilter{})
		r.must(err)
		wantSame(t, "backwards", backwards, segno.Durations{Pending: 40})

		cramped, err := segno.MeasureInRoom(r.Engine, "placed", "paid", 8)
		r.must(err)
		if all.Median, all.P95, all.Sampled = cramped.Median, cramped.P95, true; cramped != all || cramped.Median < all.Min || cramped.P95 < cramped.Median {
			t.Fatalf("with little room it is %v, want %v", cramped, all)
		}
	})
}
