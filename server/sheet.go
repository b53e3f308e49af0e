package server

import (
	"encoding/csv"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
)

// mostColumns bounds the columns that the data of milestones spread over. Past it they stay JSON, in one.
const mostColumns = 256

// formulaStarts are the characters with which a spreadsheet takes a cell for a formula, the full-width forms too.
const formulaStarts = "=+-@＝＋－＠"

// cell writes a value for a spreadsheet. An apostrophe keeps text from being computed.
func cell(value expr.Value) string {
	if value == nil {
		return ""
	}
	text := expr.Text(value)
	if _, isNumber := expr.ParseNumber(text); isNumber && value != text {
		return text
	}
	first, _ := utf8.DecodeRuneInString(text)
	visible, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	if unicode.IsControl(first) || strings.ContainsRune(formulaStarts, visible) {
		return "'" + text
	}
	return text
}

func secondsIf(known bool, d time.Duration) expr.Value {
	if !known {
		return nil
	}
	seconds, _ := expr.ParseNumber(strconv.FormatFloat(d.Seconds(), 'f', -1, 64))
	return seconds
}

func (x *exchange) beginSheet() *csv.Writer {
	x.Header().Set("Content-Type", "text/csv; charset=utf-8")
	x.WriteHeader(http.StatusOK)
	return csv.NewWriter(x)
}

// writeRow reports whether the client is still there.
func writeRow(w *csv.Writer, row []expr.Value) bool {
	cells := make([]string, len(row))
	for i, value := range row {
		cells[i] = cell(value)
	}
	return w.Write(cells) == nil
}

func (x *exchange) sheet(rows ...[]expr.Value) error {
	w := x.beginSheet()
	for _, row := range rows {
		writeRow(w, row)
	}
	w.Flush()
	return nil
}

// spread gives each value in some maps under its dotted path. It reports false if two have the same.
func spread(path string, value expr.Value, into map[string]expr.Value) bool {
	fields, isMap := value.(map[string]any)
	if _, taken := into[path]; !isMap {
		if value != nil {
			into[path] = value
		}
		return !taken
	}
	for name, field := range fields {
		if !spread(path+"."+name, field, into) {
			return false
		}
	}
	return true
}

// exportMilestones writes all that match, or as many as the query's limit. It reads them twice, first for the columns,
// so that its memory does not grow with their number.
func (s *server) exportMilestones(x *exchange, filter segno.MilestoneFilter) error {
	limit, _ := strconv.Atoi(x.query["limit"]) // 0 if there is none
	paths, whole, count := map[string]bool{}, false, 0
	err := s.eachMilestone(x.request.Context(), filter, func(m segno.Milestone) bool {
		if values := map[string]expr.Value{}; !whole {
			whole = !spread(dataParameter, m.Data.Raw(), values)
			for path := range values {
				paths[path] = true
			}
			whole = whole || len(paths) > mostColumns
		}
		count++
		return count != limit
	})
	if err != nil {
		return err
	}
	columns := slices.Sorted(maps.Keys(paths))
	if whole {
		columns = []string{dataParameter}
	}
	header := []expr.Value{"id", "time", "process", "name", "instance"}
	for _, column := range columns {
		header = append(header, column)
	}
	w := x.beginSheet()
	defer w.Flush()
	if !writeRow(w, header) || count == 0 {
		return nil
	}
	return s.eachMilestone(x.request.Context(), filter, func(m segno.Milestone) bool {
		values := map[string]expr.Value{}
		if whole {
			values[dataParameter] = m.Data.Raw()
		} else {
			spread(dataParameter, m.Data.Raw(), values)
		}
		row := []expr.Value{m.ID, m.Time.UTC(), m.Process, m.Name, m.Instance}
		for _, column := range columns {
			row = append(row, values[column])
		}
		count--
		return writeRow(w, row) && count > 0
	})
}
