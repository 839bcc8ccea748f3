package store

import (
	"context"
	"strings"
	"unicode"
)

// A Hit is a page or a PDF that matches a query.
type Hit struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Snippet is a passage of the text. Matches holds the start and end of each match in it, in bytes.
	Snippet string   `json:"snippet"`
	Matches [][2]int `json:"-"`
	// Score is higher for a better match. It compares only the hits of one query.
	Score float64 `json:"score"`
}

// Unicode reserves these two for a program's own use.
const matchStart, matchEnd = '\uFDD0', '\uFDD1'

// Search returns the best hits, at most limit or with 0 all, and how many there are. A hit has every
// word of the query, and words in double quotes side by side. Nothing else in a query is syntax.
func (r *Reader) Search(ctx context.Context, query string, limit int) (hits []Hit, total int, err error) {
	match := matchExpression(query)
	if match == "" {
		return nil, 0, nil
	}
	total, _, err = head(stream(ctx, r, single[int],
		`SELECT count(*) FROM search_index WHERE search_index MATCH ?`, match))
	if err != nil || total == 0 {
		return nil, 0, err
	}
	if limit == 0 {
		limit = -1
	}
	// Ordering by rank lets FTS5 sort, so that only the hits within the limit are given snippets.
	hits, err = all(stream(ctx, r, func(h *Hit) []any { return []any{&h.URL, &h.Title, &h.Snippet, &h.Score} }, `
		SELECT u.url, s.title, s.passage, -s.score FROM (
			SELECT rowid AS id, coalesce(title, '') AS title, coalesce(snippet(search_index, 1, ?, ?, '…', 24), '') AS passage, rank AS score
			FROM search_index WHERE search_index MATCH ? AND rank MATCH 'bm25(10.0, 1.0)' ORDER BY rank LIMIT ?
		) s JOIN url_record u ON u.id = s.id ORDER BY s.score, u.url`,
		string(matchStart), string(matchEnd), match, limit))
	for i := range hits {
		hits[i].Snippet, hits[i].Matches = cutMarks(hits[i].Snippet)
	}
	return hits, total, err
}

// matchExpression puts each word and each phrase of a query in FTS5's quotes, inside which only a
// quote is special. A quote without a partner is a space.
func matchExpression(query string) string {
	query = strings.Map(func(r rune) rune {
		switch {
		case r == '“' || r == '”' || r == '„':
			return '"'
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, query)
	var terms []string
	parts := strings.Split(query, `"`)
	for i, part := range parts {
		words := strings.Fields(part)
		if quoted := i%2 == 1 && i < len(parts)-1; quoted && len(words) > 0 {
			words = []string{part}
		}
		for _, word := range words {
			terms = append(terms, `"`+word+`"`)
		}
	}
	return strings.Join(terms, " ")
}

// cutMarks returns a snippet as one line without its marks, and the spans that they enclosed.
func cutMarks(marked string) (string, [][2]int) {
	var (
		text  strings.Builder
		spans [][2]int
	)
	start := -1
	for _, r := range strings.Join(strings.Fields(marked), " ") {
		switch {
		case r == matchStart:
			start = text.Len()
		case r != matchEnd:
			text.WriteRune(r)
		case start >= 0:
			spans, start = append(spans, [2]int{start, text.Len()}), -1
		}
	}
	return text.String(), spans
}
