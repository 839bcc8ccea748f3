package store

import (
	"maps"
	"slices"
)

// Index puts the words of the page from into the search index, under a URL that is its own or its
// canonical, in place of what was there.
func (w *Writer) Index(under, from int64, title, text string) {
	w.exec(`UPDATE url_record SET indexed_from = ? WHERE id = ?`, from, under)
	if w.documents = append(w.documents, document{under, title, text}); len(w.documents) >= maxDocuments {
		w.flushIndex()
	}
}

// A document waits to be indexed with the others of its transaction. FTS5 writes a segment whenever
// another statement opens a savepoint, so indexing between them would make one for every page.
type document struct {
	id          int64
	title, text string
}

const maxDocuments = 256

// flushIndex must come before a commit, and before anything is deleted from the index.
func (w *Writer) flushIndex() {
	for _, d := range w.documents {
		w.exec(`INSERT OR REPLACE INTO search_index (rowid, title, text) VALUES (?, ?, ?)`, d.id, d.title, d.text)
	}
	w.documents = nil
}

// IndexedFrom returns the page whose words are indexed under a URL, or 0.
func (w *Writer) IndexedFrom(under int64) int64 {
	from, _ := first(collect(w, single[int64], `SELECT indexed_from FROM url_record WHERE id = ?`, under))
	return from
}

// unindex takes the words of a page out of the index, whichever URL they are under.
func (w *Writer) unindex(from int64) {
	for _, under := range collect(w, single[int64], `SELECT id FROM url_record WHERE id = ?1 AND indexed_from = ?1
		UNION ALL SELECT id FROM url_record WHERE indexed_from = ?1 AND indexed_from NOT IN (0, id)`, from) {
		w.reindex(under, 0)
	}
}

// reindex is Index for a stored page. The page 0 leaves nothing under the URL.
func (w *Writer) reindex(under, from int64) {
	if p := w.facts(from); p != nil {
		w.Index(under, from, p.Rendered.Title, p.Text)
		return
	}
	w.flushIndex()
	w.exec(`DELETE FROM search_index WHERE rowid = ?`, under)
	w.exec(`UPDATE url_record SET indexed_from = 0 WHERE id = ?`, under)
}

// Variants returns the searchable pages that name another URL as their canonical.
func (w *Writer) Variants() []string {
	return collect(w, single[string], `SELECT url FROM url_record WHERE canonical != '' AND searchable`)
}

// SettleIndex makes the index hold each searchable page under its own URL, and nothing else. The
// exceptions map the id of a URL to the page that is to be indexed under it, or to 0 for none.
func (w *Writer) SettleIndex(exceptions map[int64]int64) {
	for _, row := range collect(w, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
		`SELECT id, id * searchable FROM url_record WHERE indexed_from != id * searchable`) {
		if _, excepted := exceptions[row[0]]; !excepted {
			w.reindex(row[0], row[1])
		}
	}
	for _, under := range slices.Sorted(maps.Keys(exceptions)) {
		if from := exceptions[under]; w.IndexedFrom(under) != from {
			w.reindex(under, from)
		}
	}
}
