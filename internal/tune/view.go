package tune

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/renderscope/renderscope/internal/page"
	"github.com/renderscope/renderscope/internal/visit"
)

// A kind is a sort of content.
type kind int

const (
	word kind = iota
	link
	tag
	// An amount is the number of words or of links. It stands for content that is never the same twice.
	amount
)

// A feature is one piece of a page's content.
type feature struct {
	kind       kind
	name, text string
}

// The names of the amounts.
const (
	allWords = "words"
	allLinks = "links"
)

// A view is what one load of a page showed.
type view struct {
	// failure says why there was no page.
	failure string
	counts  map[feature]int
	// order holds the words and links as they first come.
	order    []feature
	requests []string
}

func viewOf(r *visit.Result) *view {
	v := &view{counts: map[feature]int{}}
	switch {
	case r.Fault != nil:
		v.failure = r.Fault.Error()
	case r.Status/100 != 2:
		v.failure = fmt.Sprintf("the server answered %d", r.Status)
	case r.Page == nil || r.Snapshot == nil:
		v.failure = "it is not an HTML page"
	}
	if v.failure != "" {
		return v
	}
	for _, request := range r.Snapshot.Requests {
		v.requests = append(v.requests, request.URL)
	}
	for _, text := range splitWords(r.Page.Text) {
		v.add(feature{kind: word, text: text}, allWords)
	}
	for _, l := range r.Page.Links {
		if f := (feature{kind: link, text: l.URL}); l.Kind == page.KindAnchor && l.SeenIn != page.InResponse && v.counts[f] == 0 {
			v.add(f, allLinks)
		}
	}
	v.addTags(r)
	return v
}

func (v *view) add(f feature, total string) {
	if v.counts[f]++; v.counts[f] == 1 {
		v.order = append(v.order, f)
	}
	v.counts[feature{kind: amount, name: total}]++
}

// addTags records the single tags even when empty, so that one which blocking leaves in place counts too.
func (v *view) addTags(r *visit.Result) {
	facts := r.Page.Rendered
	add := func(name string, values ...string) {
		for _, value := range values {
			v.counts[feature{tag, name, value}] = 1
		}
	}
	add("title", facts.Title)
	add("description", facts.Description)
	add("canonical", strings.Join(facts.Canonicals, " "))
	add("robots", strings.Join(slices.Concat(facts.Robots.Directives, facts.Googlebot.Directives), " "))
	add("h1", facts.H1...)
	add("structured data", facts.JSONLD...)
	for _, alternate := range facts.Hreflang {
		add("hreflang", alternate.Lang+" "+alternate.URL)
	}
	// Structured data that holds a time stamp differs on each load, but is still there or not.
	if len(facts.JSONLD) > 0 {
		v.counts[feature{kind: tag, name: "structured data"}] = len(facts.JSONLD)
	}
	var to string
	if r.Redirect != nil {
		to = r.Redirect.To
	}
	add("redirect", to)
}

// splitWords cuts at spaces, and around each character of a script that has none.
func splitWords(text string) (words []string) {
	for field := range strings.FieldsSeq(text) {
		start := 0
		for i, r := range field {
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
				words, start = append(words, field[start:i], string(r)), i+len(string(r))
			}
		}
		words = append(words, field[start:])
	}
	return slices.DeleteFunc(words, func(w string) bool { return w == "" })
}

// A need is content that a load must show: each feature at least so many times.
type need map[feature]int

// needOf returns what all the loads agree on. Of the amounts it asks for clearly less than any load had.
func needOf(views []*view) need {
	n := need{}
	for f, count := range views[0].counts {
		least, most := count, count
		for _, v := range views[1:] {
			least, most = min(least, v.counts[f]), max(most, v.counts[f])
		}
		if f.kind == amount {
			least -= max(2*(most-least), least/20, 1)
		} else if least != most {
			continue
		}
		if least > 0 {
			n[f] = least
		}
	}
	return n
}

// unmet returns the part of the need that none of the loads meets.
func (n need) unmet(views ...*view) need {
	rest := maps.Clone(n)
	maps.DeleteFunc(rest, func(f feature, count int) bool {
		return slices.ContainsFunc(views, func(v *view) bool { return v.counts[f] >= count })
	})
	return rest
}

// A Loss is the content that a page lacks.
type Loss struct {
	Words int `json:"words"`
	Links int `json:"links"`
	// Tags names those that are missing or different: title, description, canonical, robots, h1, hreflang,
	// structured data, and redirect for one by script.
	Tags []string `json:"tags"`
	// Example holds the first of the words, or else a link.
	Example string `json:"example"`
}

// exampleWords is the length of Loss.Example.
const exampleWords = 8

// describe measures an unmet need against the load that had it and the load that lacks it.
func (n need) describe(had, lacks *view) Loss {
	loss := Loss{Tags: []string{}}
	var words, links []string
	for _, f := range had.order {
		switch missing := n[f] - lacks.counts[f]; {
		case missing <= 0:
		case f.kind == word:
			words, loss.Words = append(words, f.text), loss.Words+missing
		default:
			links = append(links, f.text)
		}
	}
	loss.Links = len(links)
	for f := range n {
		switch fewer := had.counts[f] - lacks.counts[f]; {
		case f.kind == tag && !slices.Contains(loss.Tags, f.name):
			loss.Tags = append(loss.Tags, f.name)
		case f.name == allWords:
			loss.Words = max(loss.Words, fewer)
		case f.name == allLinks:
			loss.Links = max(loss.Links, fewer)
		}
	}
	slices.Sort(loss.Tags)
	loss.Example = cmp.Or(strings.Join(words[:min(len(words), exampleWords)], " "), strings.Join(links[:min(len(links), 1)], ""))
	return loss
}

// String is such as "120 words, 3 links, title", and empty when nothing is lost.
func (l Loss) String() string {
	var parts []string
	add := func(n int, noun string) {
		if n > 1 {
			noun += "s"
		}
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", noun))
		}
	}
	add(l.Words, "word")
	add(l.Links, "link")
	return strings.Join(append(parts, l.Tags...), ", ")
}
