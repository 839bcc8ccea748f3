package store

import (
	"strings"

	"github.com/renderscope/renderscope/internal/page"
	"github.com/renderscope/renderscope/internal/visit"
	"github.com/renderscope/renderscope/render"
)

// A Result is the line that sums up a visit.
type Result struct {
	Status int
	// Error names a fault, and Detail describes it.
	Error, Detail string
	// Redirect is the target after rewriting. SetsCookies says that the redirect changed the cookies.
	Redirect    string
	SetsCookies bool
	MIME        string
	Title, H1   string
	Indexed     bool
	// NoIndexRule and NoFollowRule say what about the page itself keeps it out of the index, or its
	// links from being followed.
	NoIndexRule, NoFollowRule string
}

// Result returns the stored result of a URL.
func (w *Writer) Result(id int64) Result {
	r, _ := first(collect(w, func(r *Result) []any {
		return []any{&r.Status, &r.Error, &r.Detail, &r.Redirect, &r.SetsCookies, &r.MIME, &r.Title, &r.H1, &r.Indexed, &r.NoIndexRule, &r.NoFollowRule}
	}, `SELECT status, error, error_detail, redirect, sets_cookies, mime, title, h1, searchable, noindex_rule, nofollow_rule
		FROM url_record WHERE id = ?`, id))
	return r
}

// Finish marks a known URL as done and takes it out of the queue, dropping any earlier page.
func (w *Writer) Finish(url string, r Result) Entry {
	e, _ := w.Lookup(url)
	w.dropPage(e.ID)
	w.setResult(e.ID, Crawled, w.meta.Pass, r)
	w.moved(e.Mark, Idle)
	e.Done, e.Mark, e.Attempts, e.Barred = true, Idle, 0, false
	w.entries.put(e)
	return e
}

// Reopen discards the result of a known URL, and queues it.
func (w *Writer) Reopen(url string) {
	e, _ := w.Lookup(url)
	w.dropPage(e.ID)
	w.exec(`DELETE FROM redirect_record WHERE from_id = ?`, e.ID)
	w.setResult(e.ID, "", 0, Result{})
	e.Done, e.Barred = false, false
	w.entries.put(e)
	w.SetMark(url, Waiting, 0)
}

func (w *Writer) setResult(id int64, state State, pass int, r Result) {
	w.exec(`UPDATE url_record SET queue = 0, attempts = 0, bar_reason = '', bar_rule = '', result = ?, result_pass = ?,
		status = ?, error = ?, error_detail = ?, redirect = ?, sets_cookies = ?, mime = ?, title = ?, h1 = ?, searchable = ?, indexed_from = id * ?,
		noindex_rule = ?, nofollow_rule = ? WHERE id = ?`,
		string(state), pass, r.Status, r.Error, r.Detail, r.Redirect, r.SetsCookies, r.MIME, r.Title, r.H1, r.Indexed, r.Indexed,
		r.NoIndexRule, r.NoFollowRule, id)
}

// SetError names a fault that was found in a URL after its visit.
func (w *Writer) SetError(id int64, name, detail string) {
	w.exec(`UPDATE url_record SET error = ?, error_detail = ? WHERE id = ?`, name, detail, id)
}

func (w *Writer) dropPage(id int64) {
	if n, _ := w.exec(`DELETE FROM page_record WHERE url_id = ?`, id); n == 0 {
		return
	}
	w.exec(`DELETE FROM link_record WHERE from_id = ?`, id)
	w.exec(`DELETE FROM resource_record WHERE page_id = ?`, id)
	w.exec(`DELETE FROM request_record WHERE page_id = ?`, id)
	w.exec(`DELETE FROM console_record WHERE page_id = ?`, id)
}

// An Edge is a link whose target is in the inventory.
type Edge struct {
	page.Link
	// To is the target's id, and Target its URL after rewriting.
	To     int64
	Target string
}

// PutPage stores what a visit found, after Finish.
func (w *Writer) PutPage(id int64, res *visit.Result, content Content, links []Edge) {
	w.putPage(id, res, content)
	insert(w, "link_record", id, links, func(args []any, l Edge) []any {
		if l.URL == l.Target {
			l.URL = ""
		}
		return append(args, l.To, l.URL, l.Text, string(l.SeenIn), string(l.Kind), l.NoFollow, l.NoFollowRule)
	})
	if res.Page != nil {
		insert(w, "resource_record", id, res.Page.Resources, func(args []any, r page.Resource) []any {
			return append(args, r.URL, string(r.Type), string(r.SeenIn))
		})
	}
	if res.Snapshot == nil {
		return
	}
	insert(w, "request_record", id, res.Snapshot.Requests, func(args []any, r render.Request) []any {
		return append(args, r.URL, r.Method, r.Type, r.Status, r.MIME, r.Bytes, r.Size, r.Cached, r.Encoding, r.CacheControl, r.Blocked, r.Rule, r.Error)
	})
	insert(w, "console_record", id, res.Snapshot.Console, func(args []any, m render.Message) []any {
		return append(args, m.Uncaught, m.Text, m.URL, m.Line, m.Column)
	})
}

// insertBatch is how many rows go into one statement.
const insertBatch = 8

// insert adds rows to a table whose first columns are a page and a position. Values appends the rest.
func insert[T any](w *Writer, table string, id int64, rows []T, values func([]any, T) []any) {
	var args []any
	for start := 0; start < len(rows); start += insertBatch {
		batch := rows[start:min(start+insertBatch, len(rows))]
		args = args[:0]
		for i, row := range batch {
			args = values(append(args, id, start+i), row)
		}
		tuple := "(?" + strings.Repeat(",?", len(args)/len(batch)-1) + ")"
		w.exec("INSERT INTO "+table+" VALUES "+tuple+strings.Repeat(","+tuple, len(batch)-1), args...)
	}
}

// Edges returns the stored links of a page, with just their targets and NoFollowRule.
func (w *Writer) Edges(from int64) []Edge {
	return collect(w, func(l *Edge) []any { return []any{&l.To, &l.Target, &l.NoFollowRule} },
		`SELECT to_id, url, l.nofollow_rule FROM link_record l JOIN url_record ON id = to_id WHERE from_id = ? ORDER BY position`, from)
}
