package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/renderscope/renderscope/internal/safetext"
	"github.com/renderscope/renderscope/internal/store"
)

// Hits shows the results of a search, best first.
func (s *Screen) Hits(hits []store.Hit) {
	for i, hit := range hits {
		if i > 0 {
			fmt.Fprintln(s.out)
		}
		s.line(bold, cmp.Or(hit.Title, "(no title)"))
		s.line(green, hit.URL)
		if hit.Snippet != "" {
			fmt.Fprintln(s.out, s.snippet(hit))
		}
	}
}

// snippet marks the matches, and on a terminal breaks the text between words.
func (s *Screen) snippet(hit store.Hit) string {
	var out strings.Builder
	offset, column := 0, 0
	for word := range strings.SplitSeq(hit.Snippet, " ") {
		with := plain
		for _, span := range hit.Matches {
			if span[0] < offset+len(word) && offset < span[1] {
				with = yellow
			}
		}
		shown := safetext.Line(word)
		width := runewidth.StringWidth(shown)
		switch {
		case offset == 0:
		case s.width > 0 && column+1+width > s.width:
			out.WriteByte('\n')
			column = 0
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(s.paint(with, shown))
		offset, column = offset+len(word)+1, column+width
	}
	return out.String()
}
